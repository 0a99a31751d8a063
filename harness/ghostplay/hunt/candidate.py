"""A failure that has been seen once, on its way to being a shrunk and confirmed finding."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as changed

from ghostplay.hunt.failure import Failure
from ghostplay.hunt.faults import describe_faults, with_injected_faults
from ghostplay.hunt.finding import Finding, Size, write_finding
from ghostplay.hunt.probe import Probe
from ghostplay.hunt.shrinker import Shrinker
from ghostplay.hunt.trial import Trial
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Trace

# Shrinking a hang waits for many. A wrong guess costs only the shrinking, since the result is confirmed.
_SHORT_TIMEOUT = 2


@dataclass
class Candidate:
    finding: Finding
    trace: Trace
    probe: Probe

    def settle(self, worker: BrowserWorker, runs: int, on_run: Callable[[], None]) -> bool:
        """Shrink, confirm and save it. Returns False if `runs` ran out before shrinking was done."""

        def look(trace: Trace) -> Trial:
            on_run()
            trial = self.probe.look(worker, trace)
            if self.probe.kind == "hang" and not trial.hung:
                self.probe = changed(self.probe, timeout=_SHORT_TIMEOUT + trial.run.seconds)
            return trial

        finding, shrinker = self.finding, self._shrink(look, runs) if runs else None
        # Only a replay with the config's whole timeout counts. The trace as it was found is the last resort.
        for trace in [shrinker.trace, self.trace] if shrinker else [self.trace]:
            if failure := self._same(changed(self.probe, careful=True, timeout=None).look(worker, trace)):
                finding.failure, finding.confirmed, self.trace = failure, True, trace
                break
        finding.size, finding.faults = Size.of(self.trace), describe_faults(self.trace)
        write_finding(finding, self.trace)
        return not shrinker or shrinker.is_complete

    def _shrink(self, look: Callable[[Trace], Trial], runs: int) -> Shrinker | None:
        trial = look(self.trace)
        if trial.run.injected_faults and self._same(
            itemised := look(with_injected_faults(self.trace, trial.run.injected_faults))
        ):
            trial = itemised
        if not (failure := self._same(trial)):
            return None
        shrinker = Shrinker(look, trial, failure, runs)
        shrinker.shrink()
        return shrinker

    def _same(self, trial: Trial) -> Failure | None:
        return next((failure for failure in trial.failures if failure.key == self.finding.failure.key), None)
