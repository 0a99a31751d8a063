"""What went wrong in a load of the game, in a form that can be compared with another load's."""

import re
from dataclasses import dataclass, field

from ghostplay.protocol.batch import FailedLoad, PageError
from ghostplay.protocol.observation import Observation

_VARYING = re.compile(r"\b(?:blob:|data:|\w+://)[^\s'\"]*|\?[\w=&%.-]+|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")
# The game words these itself. Any other kind is the browser's, which the runtime's stand-ins word in their own way.
_OWN_WORDS = ("Error", "string", "object")
_OPENING = 8
_WORKER = "WorkerError"
# The runtime refuses each request for a permission, which a bare browser may leave open for ever.
_REFUSAL = "NotAllowedError", "Permission denied"

Gist = tuple[str, str]
"""An error's name, and its message without numbers and URLs."""


def gist(name: str, message: str) -> Gist:
    return name, _VARYING.sub("#", message)


@dataclass
class Faults:
    errors: dict[Gist, PageError] = field(default_factory=dict)
    loads: dict[str, FailedLoad] = field(default_factory=dict)

    @classmethod
    def of(cls, run: Observation, frames: int) -> "Faults":
        """The first of each kind, within so many frames."""
        errors = (e for e in run.errors[::-1] if e.frame <= frames and (e.name, e.message) != _REFUSAL)
        return cls(
            {gist(error.name, error.message): error for error in errors},
            {load.path: load for load in run.failed_loads[::-1] if load.frame <= frames},
        )

    def __bool__(self) -> bool:
        return bool(self.errors or self.loads)

    def __and__(self, other: "Faults") -> "Faults":
        return Faults(
            {key: error for key, error in self.errors.items() if key in other.errors},
            {path: load for path, load in self.loads.items() if path in other.loads},
        )

    @property
    def last_frame(self) -> int:
        return max([error.frame for error in self.errors.values()] + [load.frame for load in self.loads.values()])

    def without(self, errors: set[Gist], paths: set[str]) -> "Faults":
        """What another load's errors and failed paths do not explain. Each of its errors explains one."""
        left = {key: error for key, error in self.errors.items() if key not in errors}
        # The runtime starts a worker through a script of its own, so one cause may give several messages.
        if any(name == _WORKER for name, _ in errors):
            left = {key: error for key, error in left.items() if error.name != _WORKER}
        for other in sorted(errors - self.errors.keys()):
            if alike := next((key for key in left if _may_be_one(key, other)), None):
                del left[alike]
        return Faults(left, {path: load for path, load in self.loads.items() if path not in paths})


def _may_be_one(first: Gist, second: Gist) -> bool:
    """A game's own message may go on to quote the browser's."""
    return first[0] == second[0] and (first[0] not in _OWN_WORDS or first[1][:_OPENING] == second[1][:_OPENING])
