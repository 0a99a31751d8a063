"""The tables of `playwright.config`. `docs/config.md` explains each key."""

import pkgutil
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field

from ghostplay import limits
from ghostplay.browsers.driver import Engine
from ghostplay.config.checks import Chaos, Check, NotBlank, TextGoal
from ghostplay.trace.schema import Arithmetic, Frame, Rate, Scale, Side, Storage, Viewport, check_page

ENGINES: tuple[Engine, ...] = ("chromium", "firefox", "webkit")
Host = Annotated[str, Meta(pattern=r"^(\*\.)?[\w.-]+(:\d+)?\Z")]
Locale = Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*\Z")]
Place = Annotated[int, Meta(ge=0, le=limits.VIEWPORT_SIDE)]


# Each is a module, which is not imported here. `random` is the part of `state` that every game has.
_ORACLES = pkgutil.iter_modules([str(Path(__file__).parent.parent / "compare" / "oracles")])
ORACLE_NAMES = frozenset(["random", *(module.name for module in _ORACLES)])


def check_image_size(viewport: tuple[int, int], scale: float) -> None:
    width, height = (round(side * scale) for side in viewport)
    if width * height > limits.IMAGE_PIXELS:
        raise ValueError(f"A screenshot of {width}×{height} is past the limit of {limits.IMAGE_PIXELS:,} pixels")


class Table(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Game(Table):
    dir: Path | None = None
    url: str | None = None
    wsgi: str | None = None
    build: NotBlank | None = None
    """A shell command that builds the game."""
    start: NotBlank | None = None
    """A shell command that starts the server at `url`."""
    entry: str | None = None
    state: str | None = None
    isolated: bool = False
    """Serve `dir` with the headers that shared memory needs."""
    keep_secrets: bool = False
    """Let passwords, tokens and cookies into new traces."""
    # The rest goes into the first line of each new trace.
    viewport: Viewport = (800, 600)
    scale: Scale = 1
    touch: bool = False
    fps: Rate = 60
    timezone: str = "UTC"
    locale: Locale = "en-US"
    arithmetic: Arithmetic = "portable"
    storage: Storage = field(default_factory=Storage)

    def __post_init__(self) -> None:
        if [self.dir, self.url, self.wsgi].count(None) != 2:
            raise ValueError("Give exactly one of `dir`, `url` and `wsgi`")
        if self.url is not None and not (self.url.startswith(("http://", "https://")) and urlsplit(self.url).hostname):
            raise ValueError('`url` must look like "http://localhost:5173"')
        if self.start and not self.url:
            raise ValueError("`start` needs the `url` at which its server answers")
        check_page("entry", self.first_page)
        check_image_size(self.viewport, self.scale)

    @property
    def first_page(self) -> str:
        return self.entry if self.entry is not None else "index.html" if self.dir else ""


class Row(Table):
    """One browser of the matrix. What it leaves out comes from the trace."""

    engine: Engine
    device: str | None = None
    """One of Playwright's descriptors, which loading spreads over the other keys."""
    channel: str | None = None
    executable: Path | None = None
    remote: str | None = None
    serve_on: str | None = None
    """The address or name by which a remote WebDriver's browser reaches this machine."""
    viewport: Viewport | None = None
    scale: Scale | None = None
    touch: bool | None = None
    user_agent: str | None = None
    locale: Locale | None = None
    timezone: str | None = None
    display_rate: Rate | None = None

    def __post_init__(self) -> None:
        check_image_size(self.viewport or (1, 1), self.scale or 1)


class Network(Table):
    allow: list[Host] = []
    """Outside hosts that the game may contact."""
    record: list[str] = []
    """URL patterns whose answers go into the trace, although they look like files."""
    live: list[str] = []
    """URL patterns that every replay asks the server for, although they look like an API."""


class Compare(Table):
    drawing: Literal["shared", "per-row", "off"] = "shared"
    tolerance: Annotated[int, Meta(ge=0, le=255)] = 2
    """How far a channel may be off before its pixel counts as different."""
    max_pixels: Annotated[int, Meta(ge=0)] = 0
    masks: list[tuple[Place, Place, Side, Side]] = []
    """Rectangles of x, y, width and height, in CSS pixels, that are not compared."""
    allow_blank: bool = False
    ignore: list[str] = []
    """Patterns of the paths, keys, fields and names that are meant to vary."""


class RecordingSettings(Compare):
    description: str = ""
    tags: list[NotBlank] = []
    goals: list[NotBlank | TextGoal] = []
    """What must come true in every replay. A string is a JavaScript expression."""


class Known(Table):
    """A difference that is expected, and must go on being there."""

    row: str
    reason: NotBlank
    recording: str = "*"
    frame: Frame = 1
    oracles: list[str] | None = None

    def __post_init__(self) -> None:
        for name in sorted({*(self.oracles or ())} - ORACLE_NAMES):
            raise ValueError(f"There is no oracle {name!r}. The oracles are {', '.join(sorted(ORACLE_NAMES))}")

    def covers(self, recording: str) -> bool:
        return recording == self.recording or fnmatchcase(recording, self.recording)


class ReplaySettings(Table):
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 30
    """Seconds without a new frame after which a cell is an error."""
    jobs: Annotated[int, Meta(ge=1)] | None = None
    against: str | None = None
    """The folder or URL of the build that made the goldens. A failure is then replayed on both builds."""
    base: NotBlank | None = None
    """A git revision. Replays are compared with its build, and not with the stored goldens."""


class Paths(Table):
    recordings: Path = Path("recordings")
    results: Path = Path("ghostplay-results")


class Config(Table):
    game: Game
    rows: dict[str, Row] = field(default_factory=lambda: {engine: Row(engine=engine) for engine in ENGINES})
    network: Network = field(default_factory=Network)
    compare: Compare = field(default_factory=Compare)
    recordings: dict[str, RecordingSettings] = {}
    """For single recordings. What a table leaves out comes from `compare`."""
    known: list[Known] = []
    invariants: dict[str, str] = {}
    check: Check = field(default_factory=Check)
    chaos: Chaos = field(default_factory=Chaos)
    replay: ReplaySettings = field(default_factory=ReplaySettings)
    paths: Paths = field(default_factory=Paths)
    path: Path = Path()
    """The file itself, which loading fills in."""
    flags: list[str] = []
    """Those that have changed it, for the command that reproduces a failure."""

    def compare_for(self, recording: str) -> Compare:
        return self.recordings.get(recording, self.compare)

    def description_for(self, recording: str) -> str:
        return self.recordings.get(recording, RecordingSettings()).description

    def tags_for(self, recording: str) -> list[str]:
        return self.recordings.get(recording, RecordingSettings()).tags

    def goals_for(self, recording: str) -> list[str | TextGoal]:
        return self.recordings.get(recording, RecordingSettings()).goals

    def known_for(self, recording: str, row: str) -> Known | None:
        return next((known for known in self.known if known.row == row and known.covers(recording)), None)
