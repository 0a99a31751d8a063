"""What an oracle is given beside the two sides, and what it gives back."""

import re
from array import array
from dataclasses import dataclass

from ghostplay.config.schema import Compare
from ghostplay.goldens.images import Mismatch


@dataclass(frozen=True)
class Rules:
    """How one recording is compared on one row."""

    config: Compare
    scale: float = 1

    @property
    def is_loosened(self) -> bool:
        """Whether screenshots may differ by more than they may by default."""
        return bool(self.config.masks or self.config.max_pixels) or self.config.tolerance > Compare().tolerance

    def ignores(self, name: str) -> bool:
        """Whether the config's `ignore` covers it. Only `*` is special there, and stands for anything."""
        patterns = (".*".join(map(re.escape, pattern.split("*"))) for pattern in self.config.ignore)
        return any(re.fullmatch(pattern, name, re.DOTALL) for pattern in patterns)


@dataclass(frozen=True)
class Difference:
    oracle: str
    frame: int
    message: str
    """A sentence that "at frame N" completes."""
    mismatch: Mismatch | None = None
    is_fault: bool = False
    """No change to a game is meant to bring this about, so `--update` accepts it only with `--force`."""
    is_clue: bool = False
    """It explains other differences, and by itself is none."""
    may_be_machine: bool = False
    """Another machine's fonts or graphics could bring it about in a game that has not changed."""


def first_difference(expected: "array[int] | None", actual: "array[int]") -> int | None:
    """The first frame whose digests differ, or that only one side has."""
    if expected is None or expected == actual:
        return None
    unequal = (frame for frame, (old, new) in enumerate(zip(expected, actual, strict=False), 1) if old != new)
    return next(unequal, min(len(expected), len(actual)) + 1)
