"""Replays recordings under seeded faults."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import partial

from msgspec.structs import replace

from ghostplay.config.checks import Chaos
from ghostplay.errors import BadInput
from ghostplay.hunt.failure import Kind
from ghostplay.hunt.faults import FAULTS, NetworkConditions, Plan
from ghostplay.hunt.hunter import Hunter
from ghostplay.hunt.live import with_live_server
from ghostplay.hunt.probe import Probe
from ghostplay.hunt.rates import RATES, at_rate
from ghostplay.hunt.trial import Trial
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import insert
from ghostplay.trace.schema import Event, Trace

# How often each other kind joins the one whose turn it is.
_COMPANY = 0.3
_MOST_HANGS = 3


def chaos(
    hunter: Hunter, runs: int, kinds: Sequence[str], conditions: NetworkConditions | None, compare_rates: bool
) -> None:
    """With no `kinds`, all of them; or only the network's, when its `conditions` is given."""
    config = hunter.config
    if unknown := set(kinds) - FAULTS.keys():
        raise BadInput(f"There is no fault {min(unknown)!r}. The faults are {', '.join(FAULTS)}.")
    kinds = [kind for kind in FAULTS if kind in kinds or (kind == "network" if conditions else not kinds)]
    compare_rates = compare_rates or ("rate" in kinds and bool(config.chaos.same_at_any_rate))
    if compare_rates and not config.game.state:
        raise BadInput(f"{config.path}: comparing display rates needs `state` in [game].")
    hangs: list[Trial] = []

    def work(worker: BrowserWorker, probe: Probe, trace: Trace) -> Trial | None:
        # Each hang costs seconds and a browser, and they are all one finding.
        if len(hangs) >= _MOST_HANGS:
            return None
        trial = probe.look(worker, trace)
        hangs.extend([trial] * trial.hung)
        return trial

    baselines = with_live_server(hunter, hunter.baselines())
    jobs = []
    for (recording, row), clean in baselines.items():
        for failure in clean.failures:
            hunter.keep(recording.name, row, clean.trace, failure)
        rng = random.Random(f"{hunter.hunt.seed} {recording.name} {row}")
        tries: list[tuple[Kind, Trace]] = [
            ("error", _with_recovery(trace, config.chaos))
            for trace in _disturbed(clean.trace, runs, kinds, conditions, rng)
        ]
        tries += [("frame-rate", at_rate(clean.trace, rate)) for rate in RATES if compare_rates]
        for kind, trace in [] if clean.hung else tries:
            probe = changed(hunter.probe(recording.name, row), kind=kind)
            jobs.append((recording.name, row, hunter.submit(row, partial(work, probe=probe, trace=trace))))
    injected_faults: Counter[bool] = Counter()
    for name, row, trial in hunter.collect_all("Replaying under faults", jobs):
        if not trial:
            continue
        hunter.hunt.runs += 1
        injected_faults.update(str(injected.key).endswith("lost") for injected in trial.run.injected_faults)
        for failure in trial.failures:
            hunter.keep(name, row, trial.trace, failure)
    if "network" in kinds:
        hunter.note(
            f"The network faults met {injected_faults.total()} requests and messages, and lost {injected_faults[True]}."
        )
    if len(hangs) >= _MOST_HANGS and hunter.hunt.runs < len(jobs):
        hunter.hunt.troubles.append(f"After {len(hangs)} runs that hung, the rest were left out.")


def _disturbed(
    trace: Trace, runs: int, kinds: Sequence[str], conditions: NetworkConditions | None, rng: random.Random
) -> Iterator[Trace]:
    """The first run has every kind. Then each leads in turn, with a few others, since one fault can hide another."""
    turns: Counter[str] = Counter()
    for run in range(runs):
        disturbed, leader = trace, kinds[-run % len(kinds)]
        for kind in kinds:
            if run == 0 or kind == leader or (run > len(kinds) and rng.random() < _COMPANY):
                disturbed = FAULTS[kind](disturbed, Plan(rng, turns[kind], conditions))
                turns[kind] += 1
        yield disturbed


def _with_recovery(trace: Trace, settings: Chaos) -> Trace:
    """Go on without faults or input, for late answers and retries to do their harm."""
    fps, calm = trace.header.fps, trace.frames + 1
    # `runtime/hunt/checks.js` gives `eventually` one more second to answer.
    frames = calm + math.ceil(settings.recovery * fps) + fps
    return replace(insert(trace, Event(calm, "fault", key="calm")), frames=frames)
