"""Tells a slower build from a busy machine, given the time of each frame in several runs of each build.

Other work can only add time. So a stretch of frames is taken to need the least time that it took in any run.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

Runs = Sequence[Sequence[float]]
"""For each run, the milliseconds of each frame."""

SLOWER = 1.4
"""A build is slower if it takes this many times as long, which lies midway between the same and double."""
_CLEARLY_NOT = 1.2
_BEYOND_ANY_NOISE = 6
_LEAST_RUNS, _MOST_RUNS = 6, 24
_HEAVY_SHARE = 0.03
# A stretch is short enough to be left alone by the scheduler in some run, and long enough for the browser's clock.
_STRETCH_MS, _TICKS = 0.5, 4
_LEAST_MS_PER_FRAME = 0.005
_SIGMAS = 3


class Timing:
    def __init__(self, new: Runs, old: Runs) -> None:
        self._new, self._old = new, old
        both = [*new, *old]
        self._tick = min((ms for run in both for ms in run if ms), default=1.0)
        least = fastest(both)
        heavy = sorted(least)[math.ceil((1 - _HEAVY_SHARE) * len(least)) - 1]
        self._heavy = [at for at, ms in enumerate(least) if ms > heavy]
        self._usual = [at for at, ms in enumerate(least) if ms <= heavy]
        usual_ms = min(sum(run[at] for at in self._usual) for run in both)
        count = min(max(1, int(usual_ms / max(_STRETCH_MS, _TICKS * self._tick))), len(self._usual))
        ends = (len(self._usual) * part // count for part in range(count + 1))
        self._stretches = [self._usual[start:end] for start, end in pairwise(ends)]

    def usual_ms(self, runs: Runs) -> float:
        return sum(min(sum(run[at] for at in stretch) for run in runs) for stretch in self._stretches)

    def total_ms(self, runs: Runs) -> float:
        return self.usual_ms(runs) + sum(min(run[at] for run in runs) for at in self._heavy)

    def ms_per_frame(self, runs: Runs) -> float:
        return self.usual_ms(runs) / len(self._usual)

    @property
    def ratio(self) -> float:
        return self._ratio(self._new, self._old) if self._old else 1.0

    @property
    def is_settled(self) -> bool:
        """Whether more runs could not change the answer: the first half of them and the second say the same."""
        count = len(self._new)
        if count >= _MOST_RUNS:
            return True
        halves = [
            self._ratio(self._new[half], self._old[half]) for half in (slice(count // 2), slice(count // 2, None))
        ]
        if count < _LEAST_RUNS:
            return min(halves) >= _BEYOND_ANY_NOISE
        return min(halves) >= SLOWER * SLOWER / _CLEARLY_NOT or max(halves) <= _CLEARLY_NOT

    def _ratio(self, new: Runs, old: Runs) -> float:
        """Of the usual frames or of all, whichever is worse. It is 1 where the clock is too coarse to tell."""
        ratios = []
        for measure in (self.usual_ms, self.total_ms):
            now, before = measure(new), max(measure(old), self._tick)
            # Each reading of the clock is off by up to a tick.
            noise = _SIGMAS * math.sqrt(self._tick * min(before, self._tick * len(self._usual)))
            is_told = abs(now - before) > max(noise, _LEAST_MS_PER_FRAME * len(self._usual))
            ratios.append(now / before if is_told else 1.0)
        return max(ratios)


def fastest(runs: Runs) -> list[float]:
    """For each frame."""
    return [min(times) for times in zip(*runs, strict=True)]
