"""The play that the goldens hold, and whether a trial is that play again."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ghostplay.compare.changes import state_changes, state_leaves
from ghostplay.compare.route.effects import acts_of, start_of
from ghostplay.compare.route.ending import Allowance, Ending, ending_changes
from ghostplay.compare.route.loss import find_loss, no_longer_reached, without_scenery
from ghostplay.goldens.route import Route
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import Fact, Observation
from ghostplay.repair.edits import Edits
from ghostplay.repair.timeline import Timeline
from ghostplay.replay.cell import Cell
from ghostplay.trace.schema import Trace

_LEAST_RECALL, _LEAST_BLIND_RECALL = 0.6, 0.9
# Of more onsets than this, two may merge when they move by a frame.
_COUNTABLE = 30


@dataclass
class Trial:
    edits: Edits
    trace: Trace
    run: Observation
    timeline: Timeline
    astray: str = ""
    """Why it is not the old play, if it is not."""
    changes: list[str] = field(default_factory=list)
    """How its ending differs."""
    dropped: str = ""
    """What used to run again and again by itself, and no longer does."""

    @property
    def is_back(self) -> bool:
        return not self.astray and not self.changes


class Original:
    """`trace` is the one that the goldens were made from."""

    def __init__(self, cell: Cell, goldens: Goldens, route: Route, trace: Trace) -> None:
        self.cell, self.route, self.trace = cell, route, trace
        self.has_shortcut = any(entry.shortcut for entry in goldens.golden.row_goldens(cell.name))
        self._start = start_of(acts_of(trace))
        expected = cell.expected(goldens)
        self._ending = Ending(goldens.golden.final_state, expected.facts or {}, route.last_texts)
        self._last_drawing = expected.drawings[-1] if expected.drawings else None
        states = [point.state for point in expected.checkpoints().values() if point.state is not None]
        leaves = [dict(state_leaves(state)) for state in states] or [{}]
        self._constant = {path for path, leaf in leaves[0].items() if all(one.get(path) == leaf for one in leaves)}
        """Such as a version or a speed, which say nothing of the play."""

    def new_blocks(self, edits: Edits, run: Observation) -> list[Fact]:
        """The presses that no player could make now."""
        known = {edits.frame_for(fact.frame) for fact in self._ending.facts.get("presses", ())}
        return [fact for fact in run.facts.get("presses", ()) if fact.frame not in known]

    def judge(self, trial: Trial, state: object) -> None:
        """Fill in how a trial that has just ended, with this state, departs from the original."""
        run = trial.run
        route, trial.dropped = without_scenery(self._retimed(trial.edits), trial.trace, run)
        changes = ending_changes(self._ending, Ending(state, run.facts, run.last_texts), self._allowance(trial))
        changes += filter(None, [no_longer_reached(route, trial.trace, run)])
        # What is gone may have been the scoring. An ending that shows a result tells, and any other leaves it open.
        is_missed = bool(changes) and self._ending.shows_result
        changes += [trial.dropped] * bool(trial.dropped and not self._ending.shows_result)
        trial.changes = [*changes, *self._other_counts(trial)]
        trial.astray = next(self._objections(trial, route), trial.dropped * is_missed)

    def _allowance(self, trial: Trial) -> Allowance:
        """What changes while the trace waits only shows time passing."""
        sums = [0, *itertools.accumulate(wait.frames for wait in trial.edits.waits)]
        points = [[trial.run.checkpoints.get(frame) for frame in pair] for pair in trial.edits.waited()]
        restless = {c.path for one, other in points if one and other for c in state_changes(one.state, other.state)}
        delays = {later - earlier for earlier, later in itertools.combinations(sums, 2)}
        return Allowance(self.cell.rules.ignores, self._constant | restless, delays, self.trace.header.fps)

    def _other_counts(self, trial: Trial) -> Iterator[str]:
        """Without a state, the score may be only a picture, so what happens must happen as often as it did."""
        ending, run, waited = self._ending, trial.run, trial.edits.waited()
        if ending.state is not None or run.drawings[-1] == self._last_drawing:
            return

        def is_waited(frame: int) -> bool:
            return any(first <= frame <= last for first, last in waited)

        for key, old, new in trial.timeline.counts(self._start, is_waited):
            mark = self.route.marks.get(key)
            if not mark or old == new or not new or old > _COUNTABLE or not mark.is_whole:
                continue
            if mark.kind == "sound" and not self.cell.rules.ignores(mark.name):
                # A sound's onsets are also its stops and changes, which a wait may bring together.
                then, now = _starts(ending.facts, mark.name), _starts(run.facts, mark.name)
                if len(then) not in (len(now), sum(not is_waited(frame) for frame in now)):
                    yield f"{mark.name} plays {len(now)} times, not {len(then)}"
            elif mark.kind == "function" and not ending.shows_result and run.blocks[int(key)].copies == mark.copies:
                yield f"{mark.name or 'a function'} runs {new} times, not {old}"

    def _objections(self, trial: Trial, route: Route) -> Iterator[str]:
        run = trial.run
        if loss := find_loss(route, trial.trace, run, {}):
            yield loss.message
        for press in self.new_blocks(trial.edits, run):
            yield f"no player could press {press.subject}, which {press.value}, at frame {press.frame}"
        yield from (goal.message[0].lower() + goal.message[1:-1] for goal in run.violations if goal.kind == "goal")
        if trial.timeline.recall(self._start) < (_LEAST_RECALL if self._ending.shows_result else _LEAST_BLIND_RECALL):
            first, *_ = trial.timeline.next_misses(self._start - 1)
            yield f"the play takes another course from frame {first.frame} on"

    def _retimed(self, edits: Edits) -> Route:
        # A row that is set up in its own way may run other code.
        is_apart = self.cell.departures() and self.cell.name != self.route.row
        marks = {
            key: replace(mark, frames=[*map(edits.frame_for, mark.frames)])
            for key, mark in self.route.marks.items()
            if not (is_apart and mark.is_code)
        }
        return replace(self.route, marks=marks)


def _starts(facts: Mapping[str, Sequence[Fact]], sound: str) -> list[int]:
    return [
        fact.frame for fact in facts.get("sound", ()) if fact.subject == sound and json.loads(fact.value)[0] == "start"
    ]
