"""How `replay` judges a finding: it has diverged for as long as its trace shows a failure."""

import time
from collections.abc import Callable
from dataclasses import replace as changed

from ghostplay.compare.result import Result
from ghostplay.compare.verdict import Evidence, Reproduction
from ghostplay.errors import CouldNotRun
from ghostplay.hunt.failure import Failure
from ghostplay.hunt.finding import Finding, read_finding
from ghostplay.hunt.hunter import known_errors
from ghostplay.hunt.probe import Probe
from ghostplay.hunt.trial import Trial
from ghostplay.replay.cell import Cell
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording
from ghostplay.replay.rows import choose_rows
from ghostplay.replay.worker import BrowserWorker

Judge = Callable[[BrowserWorker], Result]


def probe_for(pool: Pool, finding: Finding, row: str) -> Probe:
    against = finding.browser if row == finding.against else finding.against
    if against:
        choose_rows(pool.config, [against])
    # The name comes from a file, and is only ever matched against the suite's own folders.
    sources = (Recording(path) for path in pool.config.paths.recordings.glob("*") if path.name == finding.recording)
    known = known_errors(pool, sources, row) - {finding.failure.name}
    return Probe(pool, pool.config.compare_for(finding.recording), finding.failure.kind, against, known)


def shown(finding: Finding, trial: Trial | None) -> Failure | None:
    """The same failure if it is there, else any: another engine or a later build may word it differently."""
    failures = trial.failures if trial else []
    return min(failures, key=lambda failure: failure.key != finding.failure.key, default=None)


def judge_for(pool: Pool, recording: Recording, by_goldens: Judge) -> Judge:
    """A finding that has been adopted is held to its goldens as well."""
    if not (finding := read_finding(recording)):
        return by_goldens
    is_adopted = recording.folder.resolve().parent == pool.config.paths.recordings.resolve()

    def judge(worker: BrowserWorker) -> Result:
        began, row = time.perf_counter(), worker.name
        probe = changed(probe_for(pool, finding, row), careful=True)
        cell = Cell(worker.config, recording, row, worker.row)
        try:
            trial = probe.look(worker, recording.trace)
        except CouldNotRun as error:
            return cell.result(Evidence(problem=str(error)))
        if failure := shown(finding, trial):
            reproduction, notes = Reproduction(failure.frame, failure.message, failure.kind == "unrepeatable"), []
        elif is_adopted:
            return by_goldens(worker)
        else:
            advice = (
                f"The failure does not show. To keep it so, move the folder into {pool.config.paths.recordings} "
                "and make its goldens with `ghostplay replay --update`."
            )
            reproduction, notes = Reproduction(), [advice]
        evidence = Evidence(run=trial.run, reproduction=reproduction)
        return cell.result(evidence, seconds=time.perf_counter() - began, notes=notes)

    return judge
