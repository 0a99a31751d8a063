"""Looks for the least edits that bring a play back. It follows the old route, and mends each first miss."""

from collections.abc import Iterable
from dataclasses import replace

from ghostplay.compare.route.effects import start_of
from ghostplay.protocol.route import Spot, Steering
from ghostplay.repair.edits import Aim, Edits, Wait
from ghostplay.repair.original import Trial
from ghostplay.repair.proposals import SOON_FRAMES, Proposals
from ghostplay.repair.steering import Callers, jumps_in
from ghostplay.repair.timeline import Beat
from ghostplay.repair.trial import Trials

# The search is bounded by counts and not by time, so that it ends alike on every machine.
_MOST_TRIALS, _MOST_FRUITLESS, _MOST_STEERINGS = 100, 3, 6
_GOOD_ENOUGH, _AS_GOOD = 0.9, 0.97
_SLIGHT = 1e-6


class Search:
    def __init__(self, trials: Trials, callers: Callers | None) -> None:
        """Without `callers`, the random numbers are left alone."""
        self._trials, self._callers = trials, callers
        self._proposals = Proposals(trials, self._peek)
        self._tried: dict[Edits, Trial] = {}

    def run(self) -> Trial:
        """The best trial. Its edits are plain data, with the random numbers written out."""
        best = self._tuned(self._follow(is_bold=False))
        if best.astray or (best.changes and best.timeline.recall() < _AS_GOOD) or _is_off_by_one(best):
            best = max(best, self._follow(is_bold=True), key=merit)
        return best if best.astray else self._written_out(self._least(best))

    def _follow(self, is_bold: bool) -> Trial:
        """A right edit may make things worse until the next one is made, so a bold search takes any that mends.

        It also mends what is only one frame off, which is mostly rounding.
        """
        best, settled, fruitless = self._try(Edits()), 0, 0
        while self._trials.count < _MOST_TRIALS and fruitless < _MOST_FRUITLESS:
            misses, before = best.timeline.next_misses(settled, is_bold), self._trials.count
            if not misses or _is_done(best, misses):
                break
            groups = self._proposals.groups(best, misses, is_bold)
            found = (self._best_of(best, misses, group, is_bold) for group in groups)
            if better := next(filter(None, found), None):
                best, fruitless = better, 0
            elif self._is_dead_end(best, misses):
                settled, fruitless = misses[0].frame, _MOST_FRUITLESS if is_bold else fruitless + 2
            else:
                settled, fruitless = misses[0].frame, fruitless + (self._trials.count > before)
        # A wrong element may show in nothing but the ending.
        if not best.is_back and (aims := self._proposals.aims(best)):
            best = max(best, self._try(best.edits.adding(*aims)), key=merit)
        return best

    def _tuned(self, best: Trial) -> Trial:
        """A delay is seldom a whole number of frames, and rounding it the other way may decide a close call."""
        waits = best.edits.waits if best.changes and not best.astray else []
        nudged = (best.edits.adding(Wait(wait.frame, step)) for wait in reversed(waits) for step in (1, -1))
        return next((trial for trial in map(self._try, nudged) if trial.is_back), best)

    def _is_dead_end(self, best: Trial, misses: list[Beat]) -> bool:
        """A lost play that cannot be brought to a function of its own is seldom mended by what comes after."""
        marks, is_under_way = self._trials.route.marks, misses[0].frame >= start_of(self._trials.acts)
        firsts = [beat for beat in misses if not beat.nth and beat.key in marks and marks[beat.key].kind == "function"]
        return bool(best.astray) and is_under_way and any(not best.timeline.has_any([beat]) for beat in firsts)

    def _best_of(self, best: Trial, misses: list[Beat], proposals: Iterable[Edits], is_bold: bool) -> Trial | None:
        """An edit must mend the misses. What follows soon counts most, since more edits may be needed later."""

        def worth(trial: Trial) -> tuple[bool, float]:
            near = trial.timeline.score(lambda beat: 1 + 2 * 0.5 ** (abs(beat.frame - misses[0].frame) / SOON_FRAMES))
            return trial.is_back, round(near, 6)

        mending = []
        for edits in proposals:
            trial = self._try(edits)
            # An edit that undoes much of what came before would lead in a circle.
            keeps_the_past = _score_before(trial, misses) >= _GOOD_ENOUGH * _score_before(best, misses) - 1
            if keeps_the_past and trial.timeline.share_of(misses) > best.timeline.share_of(misses) + _SLIGHT:
                mending.append(trial)
                if _is_done(trial, misses):
                    break
        if not (found := max(mending, key=worth, default=None)):
            return None
        is_progress = not any(beat.is_periodic for beat in misses) and found.timeline.share_of(misses) > _GOOD_ENOUGH
        is_progress &= _score_before(found, misses) >= _score_before(best, misses) - _SLIGHT
        return found if worth(found) > worth(best) or (is_bold and is_progress and not best.is_back) else None

    @property
    def _steering(self) -> Steering | None:
        return self._callers.steering if self._callers else None

    def _try(self, edits: Edits) -> Trial:
        """Each run may show callers of random numbers that no earlier one reached."""
        trial = self._tried.get(edits)
        for _ in range(_MOST_STEERINGS):
            self._tried[edits] = trial = trial or self._trials.run(edits, self._steering)
            if not self._callers or not self._callers.learn(trial.run):
                break
            trial = None
        return self._tried[edits]

    def _peek(self, edits: Edits, until: int, seek: Spot | None) -> Trial:
        return self._trials.run(edits, self._steering, until, seek)

    def _least(self, best: Trial) -> Trial:
        """Without each edit that the play does not need."""
        for edit in reversed([edit for edit in best.edits.all if not isinstance(edit, Aim)]):
            trial = self._try(best.edits.without(edit))
            scores = [self._score_beside(one, edit if isinstance(edit, Wait) else None) for one in (trial, best)]
            if not trial.astray and len(trial.changes) <= len(best.changes) and scores[0] >= _AS_GOOD * scores[1]:
                best = trial
        return best

    def _score_beside(self, trial: Trial, wait: Wait | None) -> float:
        """A wait may have mended nothing but the beat of a clock, or the time of what comes before the next gesture."""
        start = wait.frame if wait else 0
        end = min((act.frame for act in self._trials.acts if act.frame >= start), default=self._trials.trace.frames + 1)
        return trial.timeline.score(lambda beat: not wait or not (beat.is_periodic or start <= beat.frame < end))

    def _written_out(self, best: Trial) -> Trial:
        if not self._steering:
            return best
        frames, plain = best.trace.frames, self._trials.run(best.edits)
        pairs = [(plain.run.states, best.run.states), (plain.run.drawings, best.run.drawings)]
        if plain.is_back and all(one[:frames] == other[:frames] for one, other in pairs):
            return plain
        draws = best.run.draws[: best.run.random_calls[frames - 1]]
        return self._trials.run(replace(best.edits, jumps=jumps_in(draws)))


def merit(trial: Trial) -> tuple[bool, bool, float]:
    return trial.is_back, not trial.astray, trial.timeline.score()


def _is_off_by_one(trial: Trial) -> bool:
    return not trial.is_back and any(0 < hit < 1 for hit in trial.timeline.hits.values())


def _is_done(trial: Trial, misses: list[Beat]) -> bool:
    return trial.is_back and trial.timeline.recall(misses[0].frame) > _GOOD_ENOUGH


def _score_before(trial: Trial, misses: list[Beat]) -> float:
    return trial.timeline.score(lambda beat: beat.frame < misses[0].frame)
