"""What an oracle is given beside the two sides, and what it gives back."""

from array import array
from dataclasses import dataclass

from ghostplay.config.schema import Compare
from ghostplay.goldens.images import Mismatch


@dataclass(frozen=True)
class Rules:
    """How one recording is compared on one row."""

    config: Compare
    scale: float = 1


@dataclass(frozen=True)
class Difference:
    oracle: str
    frame: int
    message: str
    """A sentence that "at frame N" completes."""
    mismatch: Mismatch | None = None
    is_fault: bool = False
    """No change to a game is meant to bring this about, so `--update` accepts it only with `--force`."""


def first_difference(expected: "array[int] | None", actual: "array[int]") -> int | None:
    """The first frame whose digests differ, or that only one side has."""
    if expected is None or expected == actual:
        return None
    unequal = (frame for frame, (old, new) in enumerate(zip(expected, actual, strict=False), 1) if old != new)
    return next(unequal, min(len(expected), len(actual)) + 1)
