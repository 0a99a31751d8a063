"""One replay of a trace that has no goldens, as fast as it can go. A hang is a result here, not an error."""

from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import replace as changed
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from ghostplay.hunt.failure import Failure, failures_in
from ghostplay.protocol.batch import Aim
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.session import Stuck
from ghostplay.trace.schema import Event, Trace

UNAIMED = ":point"
"""The target of an invented event, until `runtime/hunt/aim.js` has found what lies under it."""
_UNPAINTED = {"*": [(1, 2**31)]}
# The surfaces that each worker's game has read back, such as one on which it decodes a level. Only those are painted.
_read_back: WeakKeyDictionary[BrowserWorker, set[str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class TrialOptions:
    options: Options
    timeout: float | None = None
    """Seconds of silence that count as a hang, if fewer than the config's timeout."""
    pauses: int = 1
    """A page that hangs cannot say where, so it is known only to within one of this many parts."""
    paints_all: bool = False
    whole: bool = False
    """Refuse a game whose `state` never gave a value, as `replay` does."""


@dataclass
class Trial:
    trace: Trace
    """With each invented event aimed."""
    run: Observation
    failures: list[Failure]

    @property
    def hung(self) -> bool:
        return any(failure.kind == "hang" for failure in self.failures)


def run_trial(worker: BrowserWorker, trace: Trace, trial_options: TrialOptions) -> Trial:
    painted = _read_back.setdefault(worker, set())
    skip = {} if trial_options.paints_all else _UNPAINTED | {surface: [] for surface in painted}
    options = replace(trial_options.options, hunting=True, skip=skip)
    run, hang, goal = Observation(), [], 0
    try:
        with worker.play(trace, options) as playback:
            run = playback.observation
            if trial_options.timeout:
                playback.suspect_hang_after(trial_options.timeout)
            stride = -(-trace.frames // trial_options.pauses)
            for goal in [*range(stride, trace.frames, stride), trace.frames]:
                playback.run_to(goal)
            run.final_state = playback.finish().final_state if trial_options.whole else playback.state
    except Stuck as stuck:
        hang = [Failure("hang", max(goal, 1), str(stuck))]
    if "read-skipped-paint" in run.traits and not trial_options.paints_all:
        is_news = not run.read_back <= painted
        painted |= run.read_back
        return run_trial(worker, trace, changed(trial_options, paints_all=not is_news))
    aims = iter(run.aimed)
    events = [aimed for event in trace.events if (aimed := _aimed(event, aims))]
    return Trial(replace(trace, events=events), run, failures_in(run) + hang)


def _aimed(event: Event, aims: Iterator[Aim]) -> Event | None:
    if event.target != UNAIMED or not (aim := next(aims, None)):
        return event
    target, box = aim
    if target is None:
        return None
    if event.touches:
        return replace(event, target=target, touches=tuple(replace(t, target=target, box=box) for t in event.touches))
    return replace(event, target=target, box=box)
