"""What a page can report to be true of a run as a whole."""

from typing import TYPE_CHECKING, Literal

Trait = Literal[
    "state",  # The config's `state` gave a value.
    "state-changed",  # It gave more than one.
    "newer-state-form",  # The state holds something that the first format of goldens wrote differently.
    "newly-tamed",  # The game uses something that was left to the browser, or hashed otherwise, at that time.
    "newly-painted",  # A screenshot was cleared of what earlier real frames may have left in it at that time.
    "engine-bound",  # The drawing may depend on the engine.
    "webgl",  # The game asked for a WebGL context, and got it.
    "webgl-refused",
    "read-skipped-paint",  # The game read pixels that the shortcut had left out.
    "pressed-the-unreachable",  # A hunt's input pressed something that no player could.
    "started",  # A page of a recording has begun to take input.
    "leaving",  # That page may be about to close, and has sent the whole play.
]


class Traits(set[Trait]):
    """A plain set may be asked about anything, so mypy would let a misspelt trait pass. This one may not."""

    if TYPE_CHECKING:

        def __contains__(self, trait: Trait) -> bool: ...  # type: ignore[override]
