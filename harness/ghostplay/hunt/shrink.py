"""Finds out how each of some recordings fails, so that it can be shrunk."""

from dataclasses import replace as changed

from ghostplay.hunt.finding import read_finding
from ghostplay.hunt.hunter import Hunter
from ghostplay.hunt.judge import probe_for, shown
from ghostplay.hunt.probe import Probe, engines_part_at
from ghostplay.hunt.trial import Trial
from ghostplay.replay.recordings import Recording


def shrink(hunter: Hunter) -> None:
    findings = {recording: read_finding(recording) for recording in hunter.recordings}
    plain = [recording for recording, finding in findings.items() if not finding]
    # An error is shrunk even if the goldens accept it: the user has asked for this recording.
    hunter.forget_known_errors()
    for recording, finding in findings.items():
        if finding:
            row = finding.browser if finding.browser in hunter.rows else hunter.rows[0]
            probe = probe_for(hunter.pool, finding, row)
            if failure := shown(finding, _look(hunter, row, changed(probe, timeout=hunter.timeout), recording)):
                hunter.keep(recording.name, row, recording.trace, failure, probe.against)
    for recording in plain:
        _discover(hunter, recording)
    if not hunter.has_found():
        hunter.note(
            "Nothing fails by itself: no error, broken invariant or hang, and no runs that disagree. "
            "A difference from a golden cannot be shrunk, since less input has no golden."
        )


def _look(hunter: Hunter, row: str, probe: Probe, recording: Recording) -> Trial | None:
    hunter.watcher.begin(f"Replaying {recording.name} on {row}", 1)
    hunter.hunt.runs += 1
    return hunter.collect(row, hunter.submit(row, lambda worker: probe.look(worker, recording.trace)))


def _discover(hunter: Hunter, recording: Recording) -> None:
    """One row after another, so that a failure on the first starts no other browser."""
    trials: dict[str, Trial] = {}
    for row in hunter.rows:
        if not (trial := _look(hunter, row, hunter.probe(recording.name, row), recording)):
            continue
        if trial.failures:
            # An error that every run throws as it loads is seldom the one that is meant.
            failure = next((failure for failure in trial.failures if failure.frame > 1), trial.failures[0])
            return hunter.keep(recording.name, row, recording.trace, failure)
        lead = next(iter(trials), None)
        trials[row] = trial
        parts = lead and engines_part_at(
            hunter.config, hunter.config.compare_for(recording.name), trials[lead].run, trial.run
        )
        if lead and parts and hunter.compare(recording.name, row, recording.trace, lead):
            return None
    for row in list(trials)[:1]:
        trial = _look(hunter, row, changed(hunter.probe(recording.name, row), kind="unrepeatable"), recording)
        for failure in trial.failures[:1] if trial else ():
            hunter.keep(recording.name, row, recording.trace, failure)
    return None
