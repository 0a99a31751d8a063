"""What a run can be asked about the game's own code. The server then puts a probe at each of its *sites*."""

from typing import Any, Literal

from msgspec import Struct

from ghostplay.source.files import Position


class Inspection(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    tally_frame: int
    """At its end the page reports its tallies."""
    effect_frames: tuple[int, ...] = ()
    """Frames whose effects are reported, each with its stack."""
    write_frame: int | None = None
    """The frame in which each change of the state is laid to a site."""
    compared: tuple[int, ...] = ()
    """Sites that the other side has too. Each frame gets a digest of their steps."""
    step_frames: tuple[int, ...] = ()
    """Frames in which those steps are reported one by one."""
    timed: bool = False
    weigh_frames: tuple[int, ...] = ()
    """Frames after which all that the sites' values hold is weighed."""

    @property
    def is_sparse(self) -> bool:
        """Whether loops are left without probes, which would take far longer than what they are to measure."""
        return self.timed or bool(self.weigh_frames)

    @property
    def last_frame(self) -> int:
        return max(self.tally_frame, self.write_frame or 0, *self.effect_frames, *self.step_frames, *self.weigh_frames)


class Tally(Struct, forbid_unknown_fields=True, frozen=True):
    """How one site ran."""

    site: int
    count: int
    frames: int
    """In how many frames it ran."""
    first: int
    last: int
    ms: float
    """The time from it to the next probe, in a `timed` run."""


class Effect(Struct, forbid_unknown_fields=True, frozen=True):
    """Something that the game did, and that the oracle of this name sees."""

    frame: int
    oracle: str
    subject: str
    stack: str


class Weight(Struct, forbid_unknown_fields=True, frozen=True):
    """The estimated size of what a site's last value holds."""

    frame: int
    site: int
    bytes: int
    path: str
    """From the value to its largest part."""


Step = tuple[int, int, str | None]
"""A frame, a site that ran in it, and the value that it gave."""
Write = tuple[int, Any]
"""A site, and the state as it left it."""


class Site(Struct, frozen=True):
    kind: Literal["script", "function", "statement", "branch", "value"]
    position: Position
    """For a branch, that of its condition."""
    function: str
    """The name of the function that holds it, or of the nearest one that has a name."""
    is_anonymous: bool = False
    lines: tuple[Position, ...] = ()
    """Those that run as often as it does."""
