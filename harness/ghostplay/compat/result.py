"""What `compat` gives for one recording on one row."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ghostplay.compare.result import Suspect

Kind = Literal["text", "missing", "extra", "misplaced", "colour", "silent", "extra sound"]
Box = tuple[int, int, int, int]
"""Left, top, width and height, in CSS pixels."""


class Contrast(Struct, kw_only=True, frozen=True):
    """One thing that a player on this row would notice, where it first shows."""

    kind: Kind
    frame: int
    message: str
    box: Box | None = None
    pictures: dict[str, str] = {}
    """The path of a screenshot for each of the two rows."""

    @property
    def is_heard(self) -> bool:
        return self.kind in ("silent", "extra sound")


class Compatibility(Struct, kw_only=True, frozen=True):
    recording: str
    browser: str
    """The row's name."""
    outcome: Literal["alike", "differs", "not compared", "error"]
    message: str = ""
    compared_with: str = ""
    differences: list[Contrast] = []
    causes: list[str] = []
    """The likeliest first."""
    suspects: list[Suspect] = []
    build: str = ""
    viewport: tuple[int, int] | None = None


def compat_status(results: Iterable[Compatibility]) -> int:
    outcomes = {result.outcome for result in results}
    return 1 if "differs" in outcomes else 3 if "error" in outcomes or "alike" not in outcomes else 0
