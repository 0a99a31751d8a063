"""Counts the violations of each criterion apart: determinism, the save's round trip, actions and invariants."""

import random
from collections import Counter
from dataclasses import replace as changed
from functools import partial

from ghostplay.config.checks import Check
from ghostplay.errors import BadInput
from ghostplay.hunt.failure import Failure, Kind
from ghostplay.hunt.finding import Criterion
from ghostplay.hunt.hunter import Hunter
from ghostplay.hunt.probe import Probe, differs_from_itself
from ghostplay.hunt.round_trip import with_save
from ghostplay.hunt.trial import Trial
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import gestures_of, insert
from ghostplay.trace.schema import Event, Trace

# Each criterion, and the kind of failure that violates it.
_CRITERIA: dict[str, Kind] = {
    "determinism": "unrepeatable",
    "round-trip": "round-trip",
    "idempotence": "idempotent",
    "cumulative": "cumulative",
    "invariants": "invariant",
}


def check(hunter: Hunter, runs: int) -> None:
    """Each recording on each row has `runs` replays, as many saves, and as many tries of each action."""
    config, declared = hunter.config, hunter.config.check
    if (declared.save or declared.idempotent or declared.cumulative) and not config.game.state:
        raise BadInput(f"{config.path}: the checks in [check] compare states, so they need `state` in [game].")
    jobs = []
    for (recording, row), first in hunter.baselines().items():
        trace, probe = recording.trace, hunter.probe(recording.name, row)
        rng = random.Random(f"{hunter.hunt.seed} {recording.name} {row}")
        for _ in range(1 if first.hung else runs):
            works = [partial(_replay, probe=probe, first=first)]
            if declared.save and not first.hung:
                works.append(partial(_save, probe=changed(probe, kind="round-trip"), trace=with_save(trace, rng)))
            if (declared.idempotent or declared.cumulative) and not first.hung:
                works.append(partial(_act, probe=probe, trace=_with_actions(trace, declared, rng)))
            jobs += [(recording.name, row, hunter.submit(row, work)) for work in works]
    totals: Counter[tuple[str, str]] = Counter()
    violations: Counter[str] = Counter()
    for name, row, counted in hunter.collect_all("Checking", jobs):
        if not counted:
            continue
        hunter.hunt.runs += 1
        totals.update(counted.tried)
        for failure in counted.failures:
            violations[failure.kind] += 1
            hunter.keep(name, row, counted.trace, failure)
    expected = [("round-trip", "")] * bool(declared.save)
    expected += [("idempotent", name) for name in declared.idempotent]
    expected += [("cumulative", name) for name in declared.cumulative]
    for kind, name in expected:
        if not totals[kind, name]:
            what = f'The action "{name}"' if name else "The save"
            hunter.note(f"{what} was never tried: at each frame that was picked, there was no state or no `when`.")
    for criterion, kind in _CRITERIA.items():
        total = sum(count for (tried, _), count in totals.items() if tried == kind)
        hunter.hunt.criteria.append(Criterion(criterion, total, violations[kind]))


class _Counted:
    """What one trial tried, by kind and name, and which of that failed. The run itself is let go."""

    def __init__(self, trial: Trial, tried: list[tuple[str, str]], *failures: Failure | None) -> None:
        kinds = {"hang", *(kind for kind, _ in tried)}
        self.trace, self.tried = trial.trace, tried
        self.failures = [failure for failure in (*trial.failures, *failures) if failure and failure.kind in kinds]


def _replay(worker: BrowserWorker, probe: Probe, first: Trial) -> _Counted:
    if first.hung:
        return _Counted(first, [])
    trial = probe.look(worker, first.trace)
    if trial.hung:
        return _Counted(trial, [])
    tried = [("unrepeatable", ""), *(("invariant", name) for name in worker.config.invariants)]
    return _Counted(trial, tried, differs_from_itself(probe.rules, first.run, trial.run))


def _save(worker: BrowserWorker, probe: Probe, trace: Trace) -> _Counted:
    trial = probe.look(worker, trace)
    return _Counted(trial, [("round-trip", "") for done in trial.run.checked if done.states or done.thrown])


def _act(worker: BrowserWorker, probe: Probe, trace: Trace) -> _Counted:
    trial = probe.look(worker, trace)
    return _Counted(trial, [(done.key, done.name) for done in trial.run.checked if done.states or done.thrown])


def _with_actions(trace: Trace, declared: Check, rng: random.Random) -> Trace:
    """Each action at a frame of its own, once play has begun."""
    begun = next((g.first for g in gestures_of(trace) if g.kind in ("key", "press")), (trace.frames + 1) // 2)
    tables = {"idempotent": declared.idempotent, "cumulative": declared.cumulative}
    asked = [
        Event(rng.randint(begun, trace.frames) + 1, "check", key=key, value=name)
        for key, table in tables.items()
        for name in table
    ]
    return insert(trace, *asked)
