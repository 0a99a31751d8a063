"""Compares the final state at a trace's `display-rate` with the final state at the rate that was recorded."""

import json
import math
from dataclasses import replace as changed
from typing import Any

from msgspec.structs import replace

from ghostplay.compare.changes import Change, state_changes
from ghostplay.config.checks import Chaos
from ghostplay.hunt.failure import Failure
from ghostplay.hunt.trial import Trial, TrialOptions, run_trial
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import insert, retimed
from ghostplay.trace.schema import Event, Trace

RATES = (30, 120, 144)
_SHOWN = 3
# Rounding may put a fixed step on the other side of a frame, so a value may be this many frames early or late.
_LEEWAY = 2


def at_rate(trace: Trace, rate: int) -> Trace:
    """Input is moved to moments at which both displays have just painted, so that only the game can part the two."""
    fps = trace.header.fps
    period = fps // math.gcd(fps, rate)
    moved = retimed(trace, lambda frame: 1 + -(-(frame - 1) // period) * period)
    # One more second lets a jump land.
    frames = -(-(moved.frames + fps) // period) * period
    return insert(replace(moved, frames=frames), Event(1, "fault", key="display-rate", values=(rate,)))


def compare_rates(worker: BrowserWorker, trial: Trial, trial_options: TrialOptions) -> list[Failure]:
    trace, fps = trial.trace, trial.trace.header.fps
    fault = next((event for event in trace.events if event.type == "fault" and event.key == "display-rate"), None)
    if not fault or not fault.values:
        return []
    events = [replace(event, values=(fps,)) if event is fault else event for event in trace.events]
    nearby = tuple(range(max(1, trace.frames - _LEEWAY), trace.frames + _LEEWAY + 1))
    trial_options = changed(trial_options, options=replace(trial_options.options, checkpoints=nearby))
    usual = run_trial(worker, Trace(trace.header, events, nearby[-1]), trial_options).run.checkpoints
    differing = {
        frame: {c.path: c for c in state_changes(at.state, trial.run.final_state) if _counts(c, worker.config.chaos)}
        for frame, at in usual.items()
    }
    lasting = [c for path, c in differing.get(trace.frames, {}).items() if all(path in d for d in differing.values())]
    lines = "".join(f"\n{change}" for change in lasting[:_SHOWN])
    message = f"The final state at {fps} Hz is not the one at {fault.values[0]} Hz.{lines}"
    return [Failure("frame-rate", trace.frames, message)] if lines else []


def _counts(change: Change, chaos: Chaos) -> bool:
    paths = chaos.same_at_any_rate
    if isinstance(paths, list) and not any(_is_under(change.path, path) for path in paths):
        return False
    one, other = _number(change.expected), _number(change.actual)
    if one is None or other is None:
        return True
    return not math.isclose(one, other, rel_tol=chaos.tolerance, abs_tol=chaos.tolerance)


def _is_under(path: str, parent: str) -> bool:
    path, parent = (text.removeprefix("state").lstrip(".") for text in (path, parent))
    return path == parent or path.startswith((f"{parent}.", f"{parent}["))


def _number(text: str | None) -> Any:
    return json.loads(text) if text and text[0] in "-0123456789" else None
