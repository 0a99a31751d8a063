"""Looks for the least edits that bring a play back. It follows the old route, and mends each first miss."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ghostplay.compare.route.effects import Act, effects_of
from ghostplay.protocol.route import Find, Spot
from ghostplay.repair.edits import Aim, Edits, Move, Wait
from ghostplay.repair.steering import Callers, jumps_in
from ghostplay.repair.timeline import Beat
from ghostplay.repair.trial import PRESSABLE, Trial, Trials

# The search is bounded by counts and not by time, so that it ends alike on every machine.
_MOST_TRIALS, _MOST_FRUITLESS, _MOST_STEERINGS = 150, 3, 6
_GOOD_ENOUGH = 0.98
_SOON_FRAMES = 120
_BLIND_DELAYS = (30, 120, 600, -15)
_SURE_LIKENESS = 0.6
_NEAR_PIXELS = 40
_SLIGHT = 1e-6


class Search:
    def __init__(self, trials: Trials, callers: Callers | None) -> None:
        """Without `callers`, the random numbers are left alone."""
        self._trials, self._callers, self._acts = trials, callers, trials.acts
        effects = effects_of(trials.route.marks, self._acts, trials.trace.frames)
        self._effects = {
            (frame, key) for act, keys in zip(self._acts, effects, strict=True) for key in keys for frame in act.moments
        }
        self._suspected: set[tuple[Act, int]] = set()

    def run(self) -> Trial:
        """The best trial. Its edits are plain data, with the random numbers written out."""
        best, settled, fruitless = self._try(Edits()), 0, 0
        while self._trials.count < _MOST_TRIALS and fruitless < _MOST_FRUITLESS:
            misses = best.timeline.next_misses(settled)
            if not misses or (best.is_back and best.timeline.recall(misses[0].frame) > _GOOD_ENOUGH):
                break
            before = self._trials.count
            if better := self._mend(best, misses):
                best, fruitless = better, 0
            else:
                settled, fruitless = misses[0].frame, fruitless + (self._trials.count > before)
        # Typing into a field that was renamed may show in nothing but the ending.
        if not best.is_back and (aims := self._aims(best, 0)):
            best = max(best, self._try(best.edits.adding(*aims)), key=merit)
        return self._written_out(self._least(best) if not best.astray else best)

    def _try(self, edits: Edits) -> Trial:
        """Each run may show callers of random numbers that no earlier one reached."""
        for _ in range(_MOST_STEERINGS):
            trial = self._trials.run(edits, self._callers.steering if self._callers else None)
            if not self._callers or not self._callers.learn(trial.run):
                break
        return trial

    def _peek(self, edits: Edits, until: int, seek: Spot | None = None) -> Trial:
        return self._trials.run(edits, self._callers.steering if self._callers else None, until, seek)

    def _mend(self, best: Trial, misses: list[Beat]) -> Trial | None:
        frame = misses[0].frame
        act = next((act for act in reversed(self._acts) if act.frame <= frame), None)
        is_direct = act is not None and frame <= max(act.moments)
        ways = [self._waits(best, misses)]
        if (
            act
            and (act, len(best.edits.all)) not in self._suspected
            and (is_direct or not best.timeline.has_any(misses))
        ):
            self._suspected.add((act, len(best.edits.all)))
            blind = [
                self._other_elements(best, act, misses),
                self._moves(best, act, misses),
                self._delays(best, act, misses),
            ]
            ways = [*blind, *ways] if is_direct else [*ways, *blind]
        for way in ways:
            if better := self._best_of(best, misses, way):
                return better
        return None

    def _best_of(self, best: Trial, misses: list[Beat], candidates: Iterable[Edits]) -> Trial | None:
        """An edit must mend the misses. What follows soon counts most, since more edits may be needed later."""
        frame, found = misses[0].frame, best

        def worth(trial: Trial) -> tuple[bool, float]:
            return trial.is_back, trial.timeline.score(lambda at: 1 + 2 * 0.5 ** (abs(at - frame) / _SOON_FRAMES))

        for edits in candidates:
            trial = self._try(edits)
            is_mended = trial.timeline.share_of(misses) > best.timeline.share_of(misses) + _SLIGHT
            if is_mended and worth(trial) > (worth(found)[0], worth(found)[1] + _SLIGHT):
                found = trial
            if found.is_back and found.timeline.recall(frame) > _GOOD_ENOUGH:
                break
        return None if found is best else found

    def _is_effect(self, beat: Beat) -> bool:
        return (beat.frame, beat.key) in self._effects or beat.key.startswith(PRESSABLE)

    def _waits(self, best: Trial, misses: list[Beat]) -> Iterator[Edits]:
        """The misses came at another time. The cause may lie anywhere since the game last did something by itself."""
        frame, hits = misses[0].frame, best.timeline.hits
        end = min((act.frame for act in self._acts if act.frame > frame), default=frame + _SOON_FRAMES)
        soon = [beat for beat in hits if frame <= beat.frame < end and (beat in misses or not self._is_effect(beat))]
        since = max(
            (b.frame for b, hit in hits.items() if b.frame < frame and hit and not self._is_effect(b)), default=0
        )
        between = [act.gesture.first for act in self._acts if since < act.gesture.first < frame]
        cause = next((act for act in self._acts if frame in act.moments), None)
        for delay in best.timeline.delays(misses, soon)[:2]:
            # An effect that a later gesture brought about was not late.
            if cause and any(
                best.edits.frame_for(frame) + delay - best.edits.frame_for(other.frame) in (0, 1)
                for other in self._acts
            ):
                continue
            for start in dict.fromkeys([frame, *between[-1:], *between[:1]]):
                yield best.edits.adding(Wait(start, delay))

    def _works(self, best: Trial, edits: Edits, misses: list[Beat]) -> bool:
        share = self._peek(edits, misses[0].frame + 2).timeline.share_of(misses)
        return share > (1 + best.timeline.share_of(misses)) / 2 - _SLIGHT

    def _delays(self, best: Trial, act: Act, misses: list[Beat]) -> Iterator[Edits]:
        """No code shows when the game became ready for the gesture, so the least delay that works is looked for."""

        def delayed(frames: int) -> Edits:
            return best.edits.adding(Wait(act.gesture.first, frames))

        known = [wait.frames for wait in best.edits.waits[-1:]]
        works = next((n for n in dict.fromkeys([*known, *_BLIND_DELAYS]) if self._works(best, delayed(n), misses)), 0)
        fails = 0
        while abs(works - fails) > 1:
            middle = works - int(math.copysign(1, works)) if works in known else (works + fails) // 2
            works, fails = (middle, fails) if self._works(best, delayed(middle), misses) else (works, middle)
        yield from [delayed(works)] * bool(works)

    def _finds(self, trial: Trial, act: Act) -> list[Find]:
        spot = self._trials.spots.get(act)
        place = spot and (trial.edits.frame_for(spot.frame), spot.target)
        return [find for find in trial.run.finds if (find.frame, find.target) == place]

    def _aims(self, trial: Trial, start: int) -> list[Aim]:
        """Each later gesture whose element is surely another one now."""
        aimed = {(aim.spot, aim.now) for aim in trial.edits.all if isinstance(aim, Aim)}
        return [
            Aim(act, spot, find.now)
            for act, spot in self._trials.spots.items()
            for find in self._finds(trial, act)[:1]
            if act.frame >= start and find.now != find.target and find.likeness >= _SURE_LIKENESS
            if (spot, find.now) not in aimed
        ]

    def _other_elements(self, best: Trial, act: Act, misses: list[Beat]) -> Iterator[Edits]:
        finds = self._finds(best, act)
        for find in finds if finds and finds[0].now != finds[0].target else ():
            edits = best.edits.adding(Aim(act, self._trials.spots[act], find.now))
            if find.now != find.target and self._works(best, edits, misses):
                yield from [edits.adding(*later) for later in [self._aims(best, act.frame + 1)] if later]
                yield edits
                return

    def _moves(self, best: Trial, act: Act, misses: list[Beat]) -> Iterator[Edits]:
        """One button may have moved, which is perhaps pressed again, or the whole board."""
        spot, point = self._trials.spots.get(act), act.point
        if not spot or not point or not self._trials.has_patch(spot):
            return
        moved = [move.shift for move in best.edits.all if isinstance(move, Move) and act in move.acts]
        x, y = (sum(shift[axis] for shift in moved) for axis in (0, 1))
        later = [other for other in self._acts if other.frame >= act.frame and other.point]
        near = [other for other in later if other.point and math.dist(other.point, point) < _NEAR_PIXELS]
        finds = self._finds(self._peek(best.edits, act.frame, spot), act)
        shifts = [(find.shift[0] - x, find.shift[1] - y) for find in finds if find.shift != (0, 0)]
        for shift in dict.fromkeys([*shifts, *[(-x, -y)] * bool(moved)]):
            if shift != (0, 0) and self._works(best, best.edits.adding(Move((act,), shift)), misses):
                for acts in dict.fromkeys([(act,), tuple(near), tuple(later)]):
                    yield best.edits.adding(Move(acts, shift))
                return

    def _least(self, best: Trial) -> Trial:
        """Without each edit that the play does not need. A wait may have mended nothing but the time of one beat."""
        for edit in reversed(best.edits.all):
            if isinstance(edit, Aim):
                continue
            span = range(0)
            if isinstance(edit, Wait):
                following = (act.frame for act in self._acts if act.frame >= edit.frame)
                span = range(edit.frame, min(following, default=self._trials.trace.frames + 1))
            trial = self._try(best.edits.without(edit))
            scores = [one.timeline.score() - one.timeline.score(span.__contains__) for one in (trial, best)]
            if not trial.astray and len(trial.changes) <= len(best.changes) and scores[0] > scores[1] - _SLIGHT:
                best = trial
        return best

    def _written_out(self, best: Trial) -> Trial:
        if best.astray or not self._callers or not self._callers.steering:
            return best
        frames = best.trace.frames
        plain = self._trials.run(best.edits)
        if all(
            a[:frames] == b[:frames]
            for a, b in [(plain.run.states, best.run.states), (plain.run.drawings, best.run.drawings)]
        ):
            return plain
        draws = best.run.draws[: best.run.random_calls[frames - 1]]
        return self._trials.run(replace(best.edits, jumps=jumps_in(draws)))


def merit(trial: Trial) -> tuple[bool, bool, int, float]:
    return trial.is_back, not trial.astray, -len(trial.changes), trial.timeline.score()
