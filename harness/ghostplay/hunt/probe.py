"""How a trace is examined for one kind of failure. Most show in one run; the others need two to compare."""

from dataclasses import dataclass, field
from dataclasses import replace as changed

from msgspec.structs import replace

from ghostplay.compare.comparison import Comparison, Side, drawing_binds
from ghostplay.compare.difference import Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.verdict import Evidence, decide
from ghostplay.config.schema import Compare, Config
from ghostplay.hunt.failure import Failure, Kind, changes
from ghostplay.hunt.rates import compare_rates
from ghostplay.hunt.round_trip import round_trip
from ghostplay.hunt.trial import Trial, TrialOptions, run_trial
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.pool import Pool
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Trace

_REPEATS = 4
_PAUSES, _CAREFUL_PAUSES = 50, 600


@dataclass(frozen=True)
class Probe:
    pool: Pool
    rules: Compare
    """Those of the recording that the trace grew from."""
    kind: Kind = "error"
    against: str | None = None
    """The row to compare with, for `engines`."""
    known: frozenset[str] = frozenset()
    """Names of the errors that the goldens accept."""
    timeout: float | None = None
    careful: bool = False
    """Find the very frame and say what differs, whatever it costs."""
    options: Options = field(default_factory=Options)

    def look(self, worker: BrowserWorker, trace: Trace, whole: bool = False) -> Trial:
        pauses = 1 if self.kind != "hang" else _CAREFUL_PAUSES if self.careful else _PAUSES
        trial_options = TrialOptions(
            replace(self.options, exact=self.careful or self.kind == "rejection"), self.timeout, pauses
        )
        # A page that hangs cannot say that it read pixels which were left out.
        trial = run_trial(
            worker, trace, changed(trial_options, whole=whole, paints_all=self.careful and self.kind == "hang")
        )
        if not trial.hung:
            trial.failures += self._compare(worker, trial, trial_options)
        trial.failures = [failure for failure in trial.failures if not self._is_known(failure)]
        return trial

    def _is_known(self, failure: Failure) -> bool:
        return failure.kind in ("error", "rejection") and failure.name in self.known

    def _compare(self, worker: BrowserWorker, trial: Trial, trial_options: TrialOptions) -> list[Failure]:
        if self.kind == "round-trip":
            return round_trip(worker, trial, trial_options, self.careful)
        if self.kind == "frame-rate":
            return compare_rates(worker, trial, trial_options)
        if self.kind == "unrepeatable":
            return self._repeat(worker, trial, trial_options, _REPEATS)
        if self.kind != "engines" or not self.against:
            return []
        with self.pool.worker(self.against) as other:
            frame = engines_part_at(
                worker.config, self.rules, run_trial(other, trial.trace, trial_options).run, trial.run
            )
            # A game that differs from itself differs from every other engine too, and that says nothing of them.
            if frame and self.careful and (unsteady := self._repeat(worker, trial, trial_options, 1)):
                return unsteady
            detail = self._detail([other, worker], trial.trace, trial_options, frame) if frame else ""
        return [Failure("engines", frame, f"{self.against} and {worker.name} disagree.{detail}")] if frame else []

    def _repeat(self, worker: BrowserWorker, trial: Trial, trial_options: TrialOptions, times: int) -> list[Failure]:
        for _ in range(times):
            if failure := differs_from_itself(self.rules, trial.run, run_trial(worker, trial.trace, trial_options).run):
                detail = self._detail([worker, worker], trial.trace, trial_options, failure.frame)
                return [replace(failure, message=failure.message + detail)]
        return []

    def _detail(self, workers: list[BrowserWorker], trace: Trace, trial_options: TrialOptions, frame: int) -> str:
        if not self.careful:
            return ""
        trial_options = changed(trial_options, options=replace(trial_options.options, checkpoints=(frame,)))
        runs = [run_trial(worker, replace(trace, frames=frame), trial_options).run for worker in workers]
        one, other = (run.checkpoints.get(frame) for run in runs)
        if not one or not other:
            return ""
        drawn = [{"drawing": checkpoint.calls, "text": checkpoint.text} for checkpoint in (one, other)]
        return changes(one.state, other.state) or changes(*drawn)


def differs_from_itself(rules: Compare, one: Observation, other: Observation) -> Failure | None:
    frame = _parting("replay", rules, one, other, True)
    untamed = "; ".join(sorted(one.untamed | other.untamed))
    cause = f" The page used what Ghostplay does not tame: {untamed}." if untamed else ""
    return Failure("unrepeatable", frame, f"Two replays of the same trace differ.{cause}") if frame else None


def engines_part_at(config: Config, rules: Compare, one: Observation, other: Observation) -> int | None:
    return _parting("row", rules, one, other, drawing_binds(config.game.state, rules, [one, other]))


def _parting(side: Side, rules: Compare, one: Observation, other: Observation, with_drawing: bool) -> int | None:
    """Errors and broken rules are failures of their own in a hunt, so only the play is compared."""
    comparison = Comparison(side, side, Expected.from_play(one, with_drawing), other, Rules(rules))
    verdict = decide(Evidence(run=other, comparisons=[comparison]))
    return verdict.frame if verdict.failed else None
