"""A recording's route: what it reached, and when. It tells a recording that has lost its way, and steers `repair`."""

from typing import Literal

from msgspec import Struct

from ghostplay.protocol.route import Landmark
from ghostplay.source.fingerprints import Fingerprints


class Mark(Struct, array_like=True, frozen=True):
    """One thing that a run reached: a block of code, a sound, a save, a request, or a change in a series of digests."""

    kind: Literal["function", "branch", "library", "sound", "storage", "requests", "change"]
    name: str
    frames: list[int]
    """Those in which it began after a pause."""
    is_whole: bool = True
    """Of one that flickers, only the first frame is kept."""
    copies: int = 1

    @property
    def is_own_code(self) -> bool:
        return self.kind in ("function", "branch")

    @property
    def is_code(self) -> bool:
        return self.is_own_code or self.kind == "library"


Marks = dict[str, Mark]


class Route(Struct, forbid_unknown_fields=True, kw_only=True):
    row: str
    """The one on which it was followed."""
    marks: Marks
    controls: dict[str, bool] = {}
    """For the keys and other controls that are used most, whether the game plays differently without them."""
    last_texts: list[str] = []
    landmarks: list[Landmark] = []
    callers: list[list[list[int]]] = []
    """The `words` of each caller of random numbers."""
    draws: list[tuple[int, int, int]] = []
    """Each draw's caller, how far it jumps from the end of the last draw, and how many words it takes."""
    fingerprints: Fingerprints = {}
    """Of the source that it ran on. They only explain failures."""
