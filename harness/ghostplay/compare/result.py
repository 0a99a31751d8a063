"""The one result type, which the terminal, JSON, pytest and the reports all show."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from ghostplay.compare.changes import Change
from ghostplay.protocol.observation import PageError

Outcome = Literal["matched", "diverged", "unrepeatable", "error"]
NextStep = Literal["repair", "update"]
Cause = Literal[
    "regression", "engines", "setup", "itself", "trace", "config", "format", "machine", "native", "trusted", "blank"
]


class Pictures(Struct):
    """The files left for one screenshot that differs."""

    frame: int
    expected: str
    actual: str
    diff: str


class Shot(Struct):
    """One small picture of the film strip."""

    frame: int
    path: str


class Sighting(Struct):
    """What one oracle saw first. `spans` are the first and last frame of each stretch in which it differs."""

    oracle: str
    frame: int
    message: str
    spans: list[tuple[int, int]]
    needs_force: bool = False
    """Whether `--update` accepts it only with `--force`."""


class Changes(Struct):
    """What lies behind two digests that differ at `frame`."""

    frame: int
    shown: list[Change]
    more: int = 0


class Counts(Struct):
    frame: int
    expected: int
    actual: int


class Suspect(Struct, kw_only=True, frozen=True):
    """A place in the game's own source that may explain a failure."""

    file: str
    line: int | None = None
    """A file that is not text, such as an image, has none."""
    function: str = ""
    reason: str
    is_guess: bool = False
    code: list[tuple[int, str]] = []
    """The line and its neighbours, each with its number."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Diagnosis(Struct, kw_only=True):
    """`docs/reports.md` explains each field."""

    cause: Cause
    compared_with: str
    sightings: list[Sighting]
    suspects: list[Suspect] = []
    """The likeliest first."""
    state: Changes | None = None
    step: Changes | None = None
    """Where the other side lacks the very frame: what that frame changed in this run."""
    drawing: Changes | None = None
    calls: Counts | None = None
    draws: Counts | None = None
    inputs: list[tuple[int, str]] = []
    input_frames: list[int] = []
    """A sample of the frames that have input, for the timeline."""
    new_errors: list[PageError] = []
    film: list[Shot] = []
    view_command: str = ""
    agreeing_rows: list[str] = []
    differing_rows: list[str] = []
    """The other rows of the run that did, and did not, play as this one."""


class Setup(Struct, kw_only=True):
    """What the row was for this recording."""

    engine: str
    viewport: tuple[int, int]
    scale: float
    touch: bool
    locale: str
    timezone: str
    display_rate: int
    device: str | None = None
    webgl: bool | None = None
    audio: bool | None = None

    @property
    def settings(self) -> tuple[object, ...]:
        """What the config or the trace chose, beside the browser."""
        return self.viewport, self.scale, self.touch, self.locale, self.timezone, self.display_rate


class Result(Struct, kw_only=True, frozen=True):
    """One recording on one row."""

    recording: str
    browser: str
    """The row's name."""
    game: str = ""
    """The folder, URL or app that was played."""
    outcome: Outcome
    frames: int = 0
    state_digest: str | None = None
    final_state: Any = None
    first_bad_frame: int | None = None
    seconds: float = 0
    build: str = ""
    oracle: str | None = None
    """Which one saw the first bad frame."""
    message: str = ""
    notes: list[str] = []
    """Things to know that did not decide the outcome."""
    diagnosis: Diagnosis | None = None
    command: str = ""
    """Replays this cell alone."""
    lost: str | None = None
    """How the recording has lost its way, if it has."""
    next_step: NextStep | None = None
    """What to do if the change to the game is meant."""
    next_command: str = ""
    known: str | None = None
    """The reason that the config gives for this difference, which then counts as `matched`."""
    wrote_goldens: bool = False
    setup: Setup | None = None
    pictures: list[Pictures] = []
    errors: list[PageError] = []
    untamed: list[str] = []
    frame_ms: list[float] = []


def exit_status(results: Iterable[Result]) -> int:
    """A difference is worth more to know than a row that could not run."""
    outcomes = {result.outcome for result in results}
    return 1 if outcomes & {"diverged", "unrepeatable"} else 3 if "error" in outcomes else 0
