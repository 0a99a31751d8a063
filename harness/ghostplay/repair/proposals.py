"""Proposes edits that may mend the first misses of a trial, the likeliest first."""

import math
from collections.abc import Callable, Iterator

from ghostplay.compare.route.effects import Act, effects_of
from ghostplay.protocol.route import Spot
from ghostplay.repair.edits import Aim, Edit, Edits, Move, Wait
from ghostplay.repair.original import Trial
from ghostplay.repair.timeline import Beat
from ghostplay.repair.trial import LEAST_LIKENESS, PRESSABLE, Trials

SOON_FRAMES = 120
_BLIND_DELAYS = (30, 120, 600, -15)
_SURE_LIKENESS = 0.6
# A gesture that still has more than this share of its effects is suspected last.
_ALIVE = 0.75
_NEAR_PIXELS = 40
_MOST_SQUEEZED = 2

Peek = Callable[[Edits, int, Spot | None], Trial]
"""Replays as far as an old frame, and may search the canvas at a spot."""


class Proposals:
    def __init__(self, trials: Trials, peek: Peek) -> None:
        self._trials, self._acts, self._peek = trials, trials.acts, peek
        effects = zip(self._acts, effects_of(trials.route.marks, self._acts, trials.trace.frames), strict=True)
        self._effects = {(frame, key) for act, keys in effects for key in keys for frame in act.moments}
        self._made: dict[tuple[Act, Edits], list[Edits]] = {}
        self._worked: set[Aim | Move] = set()

    def groups(self, best: Trial, misses: list[Beat], is_bold: bool) -> Iterator[Iterator[Edits]]:
        """Each group has variants of one idea. Working one out may take replays."""
        frame, marks = misses[0].frame, self._trials.route.marks
        if (aims := self.aims(best)) and aims[0].act.frame <= frame:
            yield iter([best.edits.adding(*aims)])
        yield self._waits(best, misses)
        if not (act := next((act for act in reversed(self._acts) if act.frame <= frame), None)):
            return
        beside = [beat for beat in best.timeline.hits if beat.frame == frame]
        if any(map(self._is_effect, misses)):
            is_suspect = is_bold or best.timeline.share_of(filter(self._is_effect, beside)) <= _ALIVE
        else:
            # What never comes may follow from the last gesture, unless it is only a change of the picture.
            firsts = [beat for beat in misses if not beat.nth and marks[beat.key].kind != "change"]
            is_suspect = bool(firsts) and not best.timeline.has_any(firsts) and frame - act.gesture.last <= SOON_FRAMES
        if is_suspect:
            yield self._for_gesture(best, act, misses)

    def aims(self, trial: Trial) -> list[Aim]:
        """For each gesture whose element is surely another one now."""
        return [
            Aim(act, spot, find.now)
            for act, spot in self._trials.spots.items()
            for find in self._trials.finds(trial.edits, trial.run, act)[:1]
            if find.now != trial.edits.target_for(spot) and find.likeness >= _SURE_LIKENESS
        ]

    def _is_effect(self, beat: Beat) -> bool:
        return (beat.frame, beat.key) in self._effects or beat.key.startswith(PRESSABLE)

    def _waits(self, best: Trial, misses: list[Beat]) -> Iterator[Edits]:
        """The misses came at another time. The cause may lie anywhere since the game last did something by itself."""
        frame, hits, acts = misses[0].frame, best.timeline.hits, self._acts
        end = min((act.frame for act in acts if act.frame > frame), default=frame + SOON_FRAMES)
        soon = [*misses, *(beat for beat in hits if frame < beat.frame < end and not self._is_effect(beat))]
        own = (beat.frame for beat, hit in hits.items() if beat.frame < frame and hit and not self._is_effect(beat))
        since = max(own, default=0)
        between = [act.gesture.first for act in acts if since < act.gesture.first < frame]
        # A wait within a press would hold the button down for that long.
        around = [act.gesture.first for act in acts if act.point and act.gesture.first < frame <= act.gesture.last]
        moments = {best.edits.frame_for(moment) for act in acts for moment in act.moments}
        for delay in best.timeline.delays(misses, soon)[:2]:
            # An effect that another gesture brought about was not late.
            if all(map(self._is_effect, misses)) and best.edits.frame_for(frame) + delay in moments:
                continue
            for start in dict.fromkeys([*around, frame, *between[-1:], *between[:1]]):
                if self._has_room(start, delay):
                    yield best.edits.adding(Wait(start, delay))

    def _has_room(self, frame: int, frames: int) -> bool:
        """Frames that hold a press, or much other input, cannot be taken out."""
        within = [act for act in self._acts if frame + frames <= act.frame < frame]
        return frame + frames >= 1 and len(within) <= _MOST_SQUEEZED and not any(act.point for act in within)

    def _for_gesture(self, best: Trial, act: Act, misses: list[Beat]) -> Iterator[Edits]:
        if (act, best.edits) not in self._made:
            self._made[act, best.edits] = [*self._reviving(best, act, misses)]
        yield from self._made[act, best.edits]

    def _reviving(self, best: Trial, act: Act, misses: list[Beat]) -> Iterator[Edits]:
        """The gesture may need another place, or another time that no code shows, or both."""
        until, spot = max(misses[0].frame, *act.moments) + 2, self._trials.spots.get(act)
        on_canvas = spot if spot and self._trials.has_patch(spot) else None
        missed = [
            beat for beat, hit in best.timeline.hits.items() if misses[0].frame <= beat.frame <= until and not hit
        ]
        # Any element that is aimed at is there, so some effect must come back as well. The rest may be late.
        effects = [beat for beat in missed if not beat.key.startswith(PRESSABLE) and not beat.is_periodic]

        def delayed(frames: int, *place: Edit) -> Edits:
            return best.edits.adding(Wait(act.gesture.first, frames), *place)

        def works(trial: Trial) -> bool:
            has_effect = not effects or trial.timeline.share_of(effects) > 0
            return has_effect and trial.timeline.share_of(misses) > (1 + best.timeline.share_of(misses)) / 2

        def least(enough: int, *place: Edit) -> int:
            """An earlier wait is likely to be needed again, so one frame less is tried first."""
            short = 0
            while abs(enough - short) > 1:
                middle = enough - (1 if enough > 0 else -1) if enough in known else (enough + short) // 2
                is_enough = works(self._peek(delayed(middle, *place), until, None))
                enough, short = (middle, short) if is_enough else (enough, middle)
            return enough

        known = [wait.frames for wait in best.edits.waits[-1:]]
        for delay in dict.fromkeys([0, *known, *_BLIND_DELAYS]):
            if not self._has_room(act.gesture.first, delay):
                continue
            seen = self._peek(delayed(delay), until, on_canvas) if delay or on_canvas else best
            if delay and works(seen):
                yield delayed(least(delay))
                return
            places = sorted(self._places(seen, act), key=lambda place: place not in self._worked)
            for place in places[: 1 if delay else None]:
                if works(self._peek(delayed(delay, place), until, None)):
                    self._worked.add(place)
                    wait = least(delay, place)
                    yield from (delayed(wait, wider) for wider in self._widened(place))
                    return

    def _places(self, seen: Trial, act: Act) -> Iterator[Aim | Move]:
        if not (spot := self._trials.spots.get(act)):
            return
        finds, (x, y) = self._trials.finds(seen.edits, seen.run, act), seen.edits.shift_of(act)
        elements = [find for find in finds if find.shift == (0, 0) and find.likeness >= LEAST_LIKENESS]
        target = seen.edits.target_for(spot)
        if elements and (elements[0].now != target or elements[0].likeness < _SURE_LIKENESS):
            yield from (Aim(act, spot, find.now) for find in elements if find.now != target)
        shifts = [(find.shift[0] - x, find.shift[1] - y) for find in finds if find.shift != (0, 0)]
        yield from (Move((act,), shift) for shift in dict.fromkeys([*shifts, (-x, -y)]) if shift != (0, 0))

    def _widened(self, place: Aim | Move) -> Iterator[Aim | Move]:
        """One button may have moved, which is perhaps pressed again, or the whole board."""
        if isinstance(place, Aim) or not (point := place.acts[0].point):
            yield place
            return
        later = [act for act in self._acts if act.frame >= place.acts[0].frame and act.point]
        near = [act for act in later if act.point and math.dist(act.point, point) < _NEAR_PIXELS]
        yield from (Move(acts, place.shift) for acts in dict.fromkeys([place.acts, tuple(near), tuple(later)]))
