"""What the page reports, and what one run adds up to."""

import hashlib
from array import array
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ghostplay.browsers.driver import InputAction
from ghostplay.trace.schema import Event


class Checkpoint(Struct):
    """What lies behind one frame's digests."""

    frame: int
    state: Any
    calls: list[str]
    text: str
    styles: int = 0
    """A digest of the page's style sheets and `style` attributes."""


class PageError(Struct):
    frame: int
    kind: Literal["error", "rejection"]
    name: str
    message: str
    stack: str


class FailedLoad(Struct):
    """One of the game's own files that did not load. A page reports each path once."""

    frame: int
    path: str
    imported: bool = False
    """It was asked for by `import()`."""


class Fact(Struct, frozen=True):
    """Something that an oracle saw in one frame. What its subject and value mean is the oracle's own affair."""

    oracle: str
    frame: int
    subject: str
    value: str = ""


class Violation(Struct):
    """A rule of the config that did not hold. An `unchecked` invariant threw in every frame."""

    frame: int
    kind: Literal["invariant", "unchecked", "eventually"]
    name: str
    message: str


class Checked(Struct):
    """What came of a trace's `check` line. It has no states where the config's `when` did not hold."""

    frame: int
    key: str
    name: str
    states: list[Any] = []
    data: str | None = None
    thrown: str | None = None


Feature = tuple[int, int, int]
"""A place in the state, a value there, and the frame that first had it."""
Aim = tuple[str | None, tuple[float, ...] | None]
"""The target that an invented event hit, and its box. It has none if no browser would have sent it."""


class Pause(Struct):
    """Where the run stands after a command to run."""

    frame: int
    state: Any
    complaint: str
    """Why `state` gave no value."""
    painted: dict[str, int]
    """For each busy surface, the frame from which it must be drawn for a screenshot taken now."""


class Evaluated(Struct):
    value: Any = None
    thrown: str | None = None


class Batch(Struct):
    """One message from the page. The first four lists have an item for each frame."""

    number: int
    states: list[int] = []
    drawings: list[int] = []
    random_calls: list[int] = []
    calls: list[int] = []
    digests: dict[str, list[int]] = {}
    """Each oracle's own series, with an item for each frame."""
    frame_ms: list[float] = []
    checkpoints: list[Checkpoint] = []
    errors: list[PageError] = []
    failed_loads: list[FailedLoad] = []
    oracles: list[str] = []
    """Those that look for facts in this run."""
    facts: list[Fact] = []
    untamed: list[str] = []
    blocked: list[str] = []
    notes: list[str] = []
    traits: list[str] = []
    read_back: list[str] = []
    violations: list[Violation] = []
    # While hunting
    checked: list[Checked] = []
    injected_faults: list[Event] = []
    features: list[Feature] = []
    aimed: list[Aim] = []
    # While recording
    events: list[Event] = []
    secrets: list[str] = []
    named_values: list[tuple[str, str]] = []
    """What the game sent or asked for under a name, which may show it to be a secret."""
    ended: bool = False
    # With `paused`, the page waits for the answer.
    paused: bool = False
    reached: Pause | None = None
    evaluated: Evaluated | None = None
    resize: tuple[int, int] | None = None
    gesture: InputAction | None = None
    # Trouble
    waiting: str | None = None
    failure: str | None = None


QUICK_SERIES = ("sources", "markup")
"""Digests of what canvases are drawn from, and of the page's markup. A frame with the golden's looks the same."""
PICTURE_SERIES = ("canvases", "elements")
"""Digests of what a frame shows. Only a run with the option `pictures` has them."""


def _words() -> "array[int]":
    return array("I")


@dataclass
class Observation:
    """One run. In the arrays, frame 1 is at index 0."""

    states: "array[int]" = field(default_factory=_words)
    drawings: "array[int]" = field(default_factory=_words)
    random_calls: "array[int]" = field(default_factory=_words)
    """How many random numbers had been drawn by the end of each frame."""
    calls: "array[int]" = field(default_factory=_words)
    """How many drawing calls each frame made."""
    digests: "dict[str, array[int]]" = field(default_factory=dict)
    frame_ms: list[float] = field(default_factory=list)
    """The game's own time for a frame, as a mean over every 30."""
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    errors: list[PageError] = field(default_factory=list)
    failed_loads: list[FailedLoad] = field(default_factory=list)
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    """By oracle. One that looked and saw nothing has an empty list."""
    untamed: set[str] = field(default_factory=set)
    blocked: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    traits: set[str] = field(default_factory=set)
    """`state`: it gave a value. `engine-bound`: the drawing may depend on the engine. `webgl`, `webgl-refused`.
    `read-skipped-paint`: the game read pixels that the shortcut had left out."""
    read_back: set[str] = field(default_factory=set)
    """Surfaces whose pixels the game may have read."""
    assets: set[str] = field(default_factory=set)
    """Digests of the images and fonts that were served, each with its path."""
    files: dict[str, int] = field(default_factory=dict)
    """A checksum of each file that was served whole, by its path."""
    screenshots: dict[int, bytes] = field(default_factory=dict)
    painted: dict[int, dict[str, int]] = field(default_factory=dict)
    violations: list[Violation] = field(default_factory=list)
    checked: list[Checked] = field(default_factory=list)
    injected_faults: list[Event] = field(default_factory=list)
    """What a `network` fault did to each request and message."""
    features: list[Feature] = field(default_factory=list)
    aimed: list[Aim] = field(default_factory=list)
    final_state: Any = None
    build: str = ""
    seconds: float = 0

    @property
    def frames(self) -> int:
        return len(self.states)

    @property
    def has_pictures(self) -> bool:
        return all(name in self.digests for name in PICTURE_SERIES)

    @property
    def has_state(self) -> bool:
        return "state" in self.traits or self.final_state is not None

    @property
    def state_digest(self) -> str:
        """Stands for the state and the count of random draws in every frame."""
        return hashlib.sha256(self.states.tobytes() + msgspec.json.encode(self.final_state)).hexdigest()[:16]

    def add(self, batch: Batch) -> None:
        for name in ("states", "drawings", "random_calls", "calls", "frame_ms", "errors"):
            getattr(self, name).extend(getattr(batch, name))
        for name in ("untamed", "blocked", "notes", "traits", "read_back"):
            getattr(self, name).update(getattr(batch, name))
        for name in ("failed_loads", "violations", "checked", "injected_faults", "features", "aimed"):
            getattr(self, name).extend(getattr(batch, name))
        for name, series in batch.digests.items():
            self.digests.setdefault(name, _words()).extend(series)
        for oracle in batch.oracles:
            self.facts.setdefault(oracle, [])
        for fact in batch.facts:
            self.facts.setdefault(fact.oracle, []).append(fact)
        self.checkpoints.update((checkpoint.frame, checkpoint) for checkpoint in batch.checkpoints)
