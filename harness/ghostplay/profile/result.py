"""What `profile` gives for one recording on one row."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ghostplay.compare.result import Suspect


class Figures(Struct, kw_only=True, frozen=True):
    """Those of one build."""

    ms_per_frame: float
    """In the usual frame, which leaves out those that are heavy in every run, such as a level's start."""
    total_ms: float
    worst_frames: list[tuple[int, float]]
    """Each with its milliseconds."""
    calls_per_frame: float
    memory: list[int]
    """Bytes in use, at even steps up to the last frame."""
    bytes_per_frame: int
    """How fast that grows over most of the play."""
    pace: list[float]
    """Milliseconds for a frame, evenly over the play."""


class Profile(Struct, kw_only=True, frozen=True):
    recording: str
    browser: str
    """The row's name."""
    outcome: Literal["steady", "slower", "leaks", "slower and leaks", "error"]
    message: str
    build: str = ""
    runs: int = 0
    """Timed replays of each build."""
    new: Figures | None = None
    old: Figures | None = None
    functions: list[Suspect] = []
    """Those that have become slower, or without an old build, those that take the longest."""
    growing: list[Suspect] = []
    notes: list[str] = []

    @property
    def sides(self) -> dict[str, Figures]:
        return {name: side for name, side in {"old": self.old, "new": self.new}.items() if side}


def profile_status(profiles: Iterable[Profile]) -> int:
    outcomes = {profile.outcome for profile in profiles}
    return 1 if outcomes - {"steady", "error"} else 3 if "error" in outcomes else 0
