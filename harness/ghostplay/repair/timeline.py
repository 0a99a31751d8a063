"""Lays a run beside the old route, and says which of the route's beats came when they should."""

import itertools
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ghostplay.goldens.route import Marks
from ghostplay.repair.edits import Edits

_LIBRARY_WEIGHT = 0.2
_PERIODS = 4
# A delay that is no whole number of frames puts some beats one frame off.
_NEAR_MISS = 0.7


@dataclass(frozen=True)
class Beat:
    """One onset of a mark, at its frame in the old trace."""

    frame: int
    key: str
    nth: int
    weight: float
    is_periodic: bool = False


def beats_of(marks: Marks) -> list[Beat]:
    """What happens often says less each time."""
    beats = []
    for key, mark in marks.items():
        weight = (_LIBRARY_WEIGHT if mark.kind == "library" else 1) / math.sqrt(len(mark.frames))
        gaps = sorted(later - earlier for earlier, later in itertools.pairwise(mark.frames))
        is_periodic = len(gaps) >= _PERIODS and gaps[-1] - gaps[0] <= 1
        beats += [Beat(frame, key, nth, weight, is_periodic) for nth, frame in enumerate(mark.frames)]
    return sorted(beats, key=lambda beat: beat.frame)


class Timeline:
    def __init__(self, beats: list[Beat], onsets: dict[str, list[int]], edits: Edits) -> None:
        """`onsets` are those of a run with these edits."""
        self._onsets = onsets
        self._due = {frame: edits.frame_for(frame) for frame in {beat.frame for beat in beats}}
        # Within the frame of a wait, a beat may come before the wait or after it.
        waited = {wait.frame: wait.frames for wait in edits.waits}
        self.hits = {beat: max(self._hit(beat, 0), self._hit(beat, -waited.get(beat.frame, 0))) for beat in beats}
        """From 0 to 1, in the order of the beats."""

    def _hit(self, beat: Beat, delay: int) -> float:
        onsets, due = self._onsets.get(beat.key, []), self._due[beat.frame] + delay
        index = bisect_left(onsets, due - 1)
        gap = min((abs(frame - due) for frame in onsets[index : index + 2]), default=2)
        return 1 if gap == 0 else _NEAR_MISS if gap == 1 else 0

    def score(self, weigh: Callable[[Beat], float] = lambda _: 1) -> float:
        """`weigh` says how much each beat counts."""
        return sum(beat.weight * hit * weigh(beat) for beat, hit in self.hits.items())

    def recall(self, start: int = 0) -> float:
        """The share of the beats from `start` on that came, give or take a frame. A clock runs through any wait."""
        beats = [beat for beat in self.hits if beat.frame >= start and not beat.is_periodic]
        return sum(b.weight for b in beats if self.hits[b]) / sum(beat.weight for beat in beats) if beats else 1

    def counts(self, start: int, is_waited: Callable[[int], bool]) -> Iterator[tuple[str, int, int]]:
        """How often each mark began from the old frame `start` on, then and now. Clocks are left out."""
        due = min((due for frame, due in self._due.items() if frame >= start), default=math.inf)
        old = Counter(beat.key for beat in self.hits if beat.frame >= start and not beat.is_periodic)
        hit = {(beat.key, self._due[beat.frame] + off) for beat in self.hits for off in (-1, 0, 1)}
        for key, count in old.items():
            frames = (frame for frame in self._onsets.get(key, ()) if frame >= due - 1)
            yield key, count, sum((key, frame) in hit or not is_waited(frame) for frame in frames)

    def share_of(self, beats: Iterable[Beat]) -> float:
        pairs = [(beat.weight, self.hits.get(beat, 0)) for beat in beats]
        return sum(weight * hit for weight, hit in pairs) / sum(weight for weight, _ in pairs)

    def has_any(self, beats: Iterable[Beat]) -> bool:
        """Whether any of them came at all, at whatever time."""
        return any(len(self._onsets.get(beat.key, ())) > beat.nth for beat in beats)

    def next_misses(self, after: int, exactly: bool = False) -> list[Beat]:
        """Those of the first frame that has any. With `exactly`, a beat that is one frame off is a miss too."""
        misses = [
            beat for beat, hit in self.hits.items() if beat.frame > after and hit < (1 if exactly else _NEAR_MISS)
        ]
        return [beat for beat in misses if beat.frame == misses[0].frame]

    def delays(self, misses: list[Beat], soon: list[Beat]) -> list[int]:
        """By how many frames the misses may have come late or early. Those that suit what follows `soon` come first."""
        found = {delay for beat in misses for delay in self._delays_of(beat)} - {0}
        gains = {delay: sum(b.weight * (self._hit(b, delay) - self.hits[b]) for b in soon) for delay in found}
        return sorted((delay for delay in found if gains[delay] > 0), key=lambda d: (-round(gains[d], 3), abs(d)))

    def _delays_of(self, beat: Beat) -> Iterator[int]:
        """The onset with the same number, and the nearest on each side, but none that an earlier beat accounts for."""
        onsets, due = self._onsets.get(beat.key, []), self._due[beat.frame]
        hit = [self._due[b.frame] for b, hit in self.hits.items() if hit and b.key == beat.key and b.frame < beat.frame]
        free = [frame for frame in onsets if not hit or frame > hit[-1] + 1]
        index = bisect_left(free, due)
        for frame in {*onsets[beat.nth : beat.nth + 1], *free[max(0, index - 1) : index + 1]} & {*free}:
            yield frame - due
