"""One run, held to one other side by every oracle."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles import ORACLES
from ghostplay.compare.result import Cause
from ghostplay.config.schema import Compare
from ghostplay.protocol.observation import Observation

Side = Literal["replay", "live run", "row", "old golden", "picture", "golden"]
"""What a run is compared with. Of two sides from which it differs, the earlier one here explains more."""


@dataclass(frozen=True)
class Comparison:
    side: Side
    name: str
    """The side in words, such as "the golden" or a row's name."""
    expected: Expected
    run: Observation
    rules: Rules
    cause: Cause = "regression"
    """What a difference from this side means, as far as the side alone can tell."""
    other_run: Observation | None = None
    """The other side, where it is a replay on the same row."""

    @classmethod
    def of_replays(cls, one: Observation, other: Observation, rules: Rules) -> "Comparison":
        return cls("replay", "another replay", Expected.from_run(one), other, rules, "itself", one)

    @cached_property
    def differences(self) -> list[Difference]:
        """The earliest first."""
        if self.side == "old golden":
            return _faults(self.expected, self.run, self.rules)
        # A golden may have a fault that is gone, but two replays must have the same ones.
        lost = _faults(Expected.from_run(self.run), self.other_run, self.rules) if self.other_run else []
        found = sorted(lost + _find(self.expected, self.run, self.rules), key=lambda difference: difference.frame)
        return [] if all(difference.is_clue for difference in found) else found


def drawing_binds(state: str | None, rules: Compare, runs: Iterable[Observation]) -> bool:
    """Whether rows must draw alike. The drawing stands in for a missing state, unless it depends on the engine."""
    return not state and rules.drawing == "shared" and not any("engine-bound" in run.traits for run in runs)


def _find(expected: Expected, run: Observation, rules: Rules) -> list[Difference]:
    return [difference for oracle in ORACLES for difference in oracle.differences(expected, run, rules)]


def _faults(expected: Expected, run: Observation, rules: Rules) -> list[Difference]:
    found = _find(replace(expected, states=None, drawings=None, screenshots={}), run, rules)
    return sorted((difference for difference in found if difference.is_fault), key=lambda difference: difference.frame)
