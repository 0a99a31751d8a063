"""What the page reports to the server."""

from typing import Any, Literal

from msgspec import Struct

from ghostplay.browsers.driver import InputAction
from ghostplay.protocol.inspection import Effect, Step, Tally, Weight, Write
from ghostplay.protocol.route import Draw, Find, Landmark
from ghostplay.protocol.traits import Trait
from ghostplay.trace.schema import Event


class Checkpoint(Struct, forbid_unknown_fields=True):
    """What lies behind one frame's digests."""

    frame: int
    state: Any
    calls: list[str]
    text: str
    styles: int = 0
    """A digest of the page's style sheets and `style` attributes."""


class PageError(Struct, forbid_unknown_fields=True):
    frame: int
    kind: Literal["error", "rejection"]
    name: str
    message: str
    stack: str


class FailedLoad(Struct, forbid_unknown_fields=True):
    """One of the game's own files that did not load. A page reports each path once."""

    frame: int
    path: str
    imported: bool = False
    """It was asked for by `import()`."""


class Fact(Struct, forbid_unknown_fields=True, frozen=True):
    """Something that an oracle saw in one frame. What its subject and value mean is the oracle's own affair."""

    oracle: str
    frame: int
    subject: str
    value: str = ""


class Violation(Struct, forbid_unknown_fields=True):
    """A rule of the config that did not hold. An `unchecked` invariant threw in every frame."""

    frame: int
    kind: Literal["invariant", "unchecked", "eventually", "goal"]
    name: str
    message: str


class Checked(Struct, forbid_unknown_fields=True):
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


class Pause(Struct, forbid_unknown_fields=True):
    """Where the run stands after a command to run."""

    frame: int
    state: Any
    complaint: str
    """Why `state` gave no value."""
    painted: dict[str, int]
    """For each busy surface, the frame from which it must be drawn for a screenshot taken now."""


class Evaluated(Struct, forbid_unknown_fields=True):
    value: Any = None
    thrown: str | None = None


class Batch(Struct, forbid_unknown_fields=True):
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
    traits: list[Trait] = []
    read_back: list[str] = []
    violations: list[Violation] = []
    # While following the route
    onsets: list[tuple[int, int]] = []
    """A block's key, and a frame in which it runs after a pause."""
    stacks: list[str] = []
    """Those of the callers that are new."""
    draws: list[Draw] = []
    last_texts: list[str] = []
    landmarks: list[Landmark] = []
    finds: list[Find] = []
    # While inspecting
    tallies: list[Tally] = []
    effects: list[Effect] = []
    steps: list[Step] = []
    writes: list[Write] = []
    weights: list[Weight] = []
    # While comparing rows
    lacks: list[str] = []
    """What the game used and this engine does not have, in words."""
    asked: list[str] = []
    """What the game read that tells browsers apart."""
    sizes: list[tuple[str, float]] = []
    """What the game read from the layout, with the first value of each."""
    shown_texts: list[tuple[int, str]] = []
    """Each with the frame of its screenshot."""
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
