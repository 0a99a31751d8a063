"""How a trace is examined for one kind of failure. Most show in one run; the others need two to compare."""

from dataclasses import dataclass, field
from dataclasses import replace as changed

from msgspec.structs import replace

from ghostplay.config.schema import Config
from ghostplay.hunt.failure import Failure, Kind, changes
from ghostplay.hunt.rates import compare_rates
from ghostplay.hunt.round_trip import round_trip
from ghostplay.hunt.trial import Manner, Trial, run_trial
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options
from ghostplay.runs.lane import Lane
from ghostplay.runs.pool import Pool
from ghostplay.trace.schema import Trace
from ghostplay.verdicts.differences import first_difference

_REPEATS = 4
_PAUSES, _CAREFUL_PAUSES = 50, 600


@dataclass(frozen=True)
class Probe:
    pool: Pool
    kind: Kind = "error"
    against: str | None = None
    """The row to compare with, for `engines`."""
    known: frozenset[str] = frozenset()
    """Names of the errors that the goldens accept."""
    patience: float | None = None
    careful: bool = False
    """Find the very frame and say what differs, whatever it costs."""
    options: Options = field(default_factory=Options)

    def look(self, lane: Lane, trace: Trace, whole: bool = False) -> Trial:
        pauses = 1 if self.kind != "hang" else _CAREFUL_PAUSES if self.careful else _PAUSES
        manner = Manner(replace(self.options, exact=self.careful or self.kind == "rejection"), self.patience, pauses)
        # A page that hangs cannot say that it read pixels which were left out.
        trial = run_trial(lane, trace, changed(manner, whole=whole, paints_all=self.careful and self.kind == "hang"))
        if not trial.hung:
            trial.failures += self._compare(lane, trial, manner)
        trial.failures = [failure for failure in trial.failures if not self._is_known(failure)]
        return trial

    def _is_known(self, failure: Failure) -> bool:
        return failure.kind in ("error", "rejection") and failure.name in self.known

    def _compare(self, lane: Lane, trial: Trial, manner: Manner) -> list[Failure]:
        if self.kind == "round-trip":
            return round_trip(lane, trial, manner, self.careful)
        if self.kind == "frame-rate":
            return compare_rates(lane, trial, manner)
        if self.kind == "unrepeatable":
            return self._repeat(lane, trial, manner, _REPEATS)
        if self.kind != "engines" or not self.against:
            return []
        with self.pool.lane(self.against) as other:
            frame = engines_part_at(lane.config, run_trial(other, trial.trace, manner).run, trial.run)
            # A game that differs from itself differs from every other engine too, and that says nothing of them.
            if frame and self.careful and (unsteady := self._repeat(lane, trial, manner, 1)):
                return unsteady
            detail = self._detail([other, lane], trial.trace, manner, frame) if frame else ""
        return [Failure("engines", frame, f"{self.against} and {lane.name} disagree.{detail}")] if frame else []

    def _repeat(self, lane: Lane, trial: Trial, manner: Manner, times: int) -> list[Failure]:
        for _ in range(times):
            if failure := differs_from_itself(lane.config, trial.run, run_trial(lane, trial.trace, manner).run):
                detail = self._detail([lane, lane], trial.trace, manner, failure.frame)
                return [replace(failure, message=failure.message + detail)]
        return []

    def _detail(self, lanes: list[Lane], trace: Trace, manner: Manner, frame: int) -> str:
        if not self.careful:
            return ""
        manner = changed(manner, options=replace(manner.options, checkpoints=(frame,)))
        runs = [run_trial(lane, replace(trace, frames=frame), manner).run for lane in lanes]
        one, other = (run.checkpoints.get(frame) for run in runs)
        if not one or not other:
            return ""
        drawn = [{"drawing": checkpoint.calls, "text": checkpoint.text} for checkpoint in (one, other)]
        return changes(one.state, other.state) or changes(*drawn)


def differs_from_itself(config: Config, one: Observation, other: Observation) -> Failure | None:
    frame = _first_of(one, other, config.compare.drawing != "off")
    untamed = "; ".join(sorted(one.untamed | other.untamed))
    cause = f" The page used what Ghostplay does not tame: {untamed}." if untamed else ""
    return Failure("unrepeatable", frame, f"Two replays of the same trace differ.{cause}") if frame else None


def engines_part_at(config: Config, one: Observation, other: Observation) -> int | None:
    """Without a state the drawing stands in for it, unless it may rightly depend on the engine."""
    is_shared = config.compare.drawing == "shared" and "engine-bound" not in one.traits | other.traits
    return _first_of(one, other, is_shared and not config.game.state)


def _first_of(one: Observation, other: Observation, drawings: bool) -> int | None:
    frames = [first_difference(one.states, other.states), drawings and first_difference(one.drawings, other.drawings)]
    return min(filter(None, frames), default=None)
