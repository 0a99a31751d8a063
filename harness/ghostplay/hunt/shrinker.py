"""Cuts a failing trace down to the fewest gestures, events and frames that give the same failure."""

import bisect
import itertools
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from ghostplay.hunt.failure import Failure
from ghostplay.hunt.trial import Trial
from ghostplay.protocol.traits import Trait
from ghostplay.trace.gestures import gestures_of, hoisted, retimed, with_events, without
from ghostplay.trace.schema import Event, Trace

Units = Callable[[Trace], Sequence[list[Event]]]
# With less before it, a failure may come a little later than it did.
_SLACK_FRAMES = 60
_GAP_CAPS = (0, 1, 4, 16, 64)
_FEW_ENOUGH_FOR_PAIRS = 8
# A hang takes seconds and a new browser, so it counts as this many runs.
_HANG_COST = 12
_UNREACHABLE: Trait = "pressed-the-unreachable"


class _OutOfRuns(Exception):
    pass


class Shrinker:
    def __init__(self, look: Callable[[Trace], Trial], failing: Trial, failure: Failure, runs: int) -> None:
        self._look, self._left, self.failure = look, runs, failure
        self.is_complete = False
        self._was_unreachable = _UNREACHABLE in failing.run.traits
        self._tried: set[int] = set()
        self.trace = with_events(failing.trace, hoisted(failing.trace).events, min(failing.trace.frames, failure.frame))

    def shrink(self) -> None:
        """`trace` fails at every moment, so running out of runs loses nothing."""
        # Displays are compared at the end, after input that was timed for both.
        may_retime = self.failure.kind != "frame-rate"
        try:
            before = None
            while before != (before := _size(self.trace)):
                self._remove(_gestures)
                if may_retime:
                    self._cap_gaps()
                self._remove_pairs()
                self._remove(_moves)
                if may_retime:
                    self._close_gaps()
            if self.failure.kind != "engines":
                self._attempt(without(self.trace, (event for event in self.trace.events if event.type == "reading")))
            self.is_complete = True
        except _OutOfRuns:
            pass

    def _attempt(self, trace: Trace) -> bool:
        slack = 0 if self.failure.kind == "frame-rate" else _SLACK_FRAMES
        name = hash(msgspec.json.encode([trace.events, trace.frames]))
        if name in self._tried or _size(trace) >= _size(self.trace):
            return False
        if self._left <= 0:
            raise _OutOfRuns
        self._tried.add(name)
        trial = self._look(replace(trace, frames=trace.frames + slack))
        self._left -= _HANG_COST if trial.hung else 1
        failure = next((failure for failure in trial.failures if failure.key == self.failure.key), None)
        # Without the click that opens a menu, a click inside it would be nothing that a player could do.
        if not failure or (_UNREACHABLE in trial.run.traits and not self._was_unreachable):
            return False
        cut = with_events(trace, trace.events, failure.frame)
        if _size(cut) >= _size(self.trace):
            return False
        self.trace, self.failure = cut, failure
        return True

    def _remove(self, units_of: Units) -> None:
        """Try without all, then without each half, each quarter, and so on down to each one."""
        units = units_of(self.trace)
        chunk = len(units)
        while chunk:
            start = 0
            while start < len(units):
                if self._attempt(without(self.trace, itertools.chain(*units[start : start + chunk]))):
                    units = units_of(self.trace)
                else:
                    start += chunk
            chunk = min(chunk, len(units))
            chunk = -(-chunk // 2) if chunk > 1 else 0

    def _remove_pairs(self) -> None:
        """Two gestures may undo each other, so that neither can go alone."""
        units = _gestures(self.trace)
        pairs = itertools.combinations(units, 2) if len(units) <= _FEW_ENOUGH_FOR_PAIRS else itertools.pairwise(units)
        any(self._attempt(without(self.trace, [*one, *other])) for one, other in pairs)

    def _cap_gaps(self) -> None:
        gaps = _gaps(self.trace)
        any(self._attempt(_with_gaps(self.trace, [min(gap, cap) for gap in gaps])) for cap in _GAP_CAPS)

    def _close_gaps(self) -> None:
        """Bisect each gap, from the last: one that closes leaves those before it where they are."""
        for at in reversed(range(len(_gaps(self.trace)))):
            too_short, is_first = -1, True
            while at < len(gaps := _gaps(self.trace)) and gaps[at] - too_short > 1:
                gaps[at] = 0 if is_first else (too_short + gaps[at]) // 2
                is_first = False
                if not self._attempt(_with_gaps(self.trace, gaps)):
                    too_short = gaps[at]
                elif gaps[at] == 0:
                    break


def _size(trace: Trace) -> tuple[int, int, int]:
    return len(gestures_of(trace)), len(trace.events), trace.frames


def _gestures(trace: Trace) -> list[list[Event]]:
    return [gesture.events for gesture in gestures_of(trace)]


def _moves(trace: Trace) -> list[list[Event]]:
    """What can go from within a gesture and leave it whole: a frame's moves, or a key's repeats."""
    passing = ("move", "over", "out", "enter", "leave", "drag")
    return [
        list(events)
        for gesture in gestures_of(trace)
        for (_, passes), events in itertools.groupby(
            gesture.events, lambda event: (event.frame, bool(event.repeat or event.type.endswith(passing)))
        )
        if passes
    ]


def _busy_frames(trace: Trace) -> list[int]:
    return sorted({1, *(event.frame for event in trace.events)})


def _gaps(trace: Trace) -> list[int]:
    return [later - earlier for earlier, later in itertools.pairwise(_busy_frames(trace))]


def _with_gaps(trace: Trace, gaps: list[int]) -> Trace:
    old, new = _busy_frames(trace), list(itertools.accumulate(gaps, initial=1))

    def frame_for(frame: int) -> int:
        at = bisect.bisect_right(old, frame) - 1
        return new[at] + frame - old[at]

    return retimed(trace, frame_for)
