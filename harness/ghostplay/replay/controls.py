"""Finds out which controls a game needs for a play, by replaying it without them.

Where an engine reads the keys, no code shows that. A control without effect costs a whole replay, so they are left out
together, and the one that is missed first is put back.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from ghostplay.compare.route.effects import Act, acts_of
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.survey import seen_up_to, unpainted
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import without
from ghostplay.trace.schema import Trace

_MOST_CONTROLS = 6
_FIRST_LOOK = 15


def working_controls(worker: BrowserWorker, trace: Trace, run: Observation) -> dict[str, bool]:
    """For those that are used most, whether the game plays differently without each."""
    return find_working(acts_of(trace), partial(_missed_at, worker, trace, run))


def find_working(acts: list[Act], missed_at: Callable[[Sequence[Act]], int | None]) -> dict[str, bool]:
    """`missed_at` gives the first frame that is different without some acts."""
    works = dict.fromkeys((name for name, _ in Counter(act.control for act in acts).most_common(_MOST_CONTROLS)), False)
    left_out = [act for act in acts if act.control in works]
    frame = missed_at(left_out) if left_out else None
    while frame is not None:
        suspect = max(left_out, key=partial(_last_use, before=frame)).control
        own = [act for act in left_out if act.control == suspect]
        left_out = [act for act in left_out if act.control != suspect]
        earlier, frame = frame, missed_at(left_out) if left_out else None
        # If putting it back did not help, another was missed first, and this one must be tried by itself.
        works[suspect] = frame is None or frame > earlier or missed_at(own) is not None
    return works


def _last_use(act: Act, before: int) -> int:
    return max((event.frame for event in act.gesture.events if event.frame <= before), default=-act.frame)


def _missed_at(worker: BrowserWorker, trace: Trace, run: Observation, acts: Sequence[Act]) -> int | None:
    """Most controls show it soon, so the replay goes on in growing steps."""
    rest = without(trace, (event for act in acts for event in act.gesture.events))
    with worker.play(rest, Options(skip=unpainted(trace.frames, run.read_back))) as playback:

        def has_parted(frame: int) -> bool:
            return seen_up_to(playback.observation, frame) != seen_up_to(run, frame)

        step = _FIRST_LOOK
        while playback.frame < trace.frames:
            if has_parted(last := playback.run_to(min(acts[0].frame + step, trace.frames)).frame):
                return bisect_left(range(last), True, key=has_parted)
            step *= 2
    return None
