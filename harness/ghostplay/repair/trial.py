"""Replays an edited trace, and judges how far it is the old play again."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import structs

from ghostplay.compare.changes import state_changes, state_leaves
from ghostplay.compare.route.effects import Act, acts_of, start_of
from ghostplay.compare.route.ending import Allowance, Ending, ending_changes
from ghostplay.compare.route.loss import find_loss, no_longer_reached, without_scenery
from ghostplay.compare.route.marks import ENOUGH_OWN_CODE, marks_of, within_reach
from ghostplay.goldens.route import Route
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import Fact, Observation
from ghostplay.protocol.options import Options
from ghostplay.protocol.route import Find, Spot, Steering
from ghostplay.repair.edits import Edits
from ghostplay.repair.timeline import Beat, Timeline, beats_of
from ghostplay.replay.cell import Cell
from ghostplay.replay.survey import spots_of, unpainted, working_controls
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Trace

PRESSABLE = "pressable"
"""The key of a beat that stands for a gesture whose target is there for a player."""
LEAST_LIKENESS = 0.25
_PRESS_WEIGHT = 3
# What has only come late shows within this many seconds past the trace's end.
_TAIL_SECONDS = 15
_LEAST_RECALL, _LEAST_BLIND_RECALL = 0.6, 0.9
_PAINTED_FRAMES = 6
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


class Trials:
    """Of one recording on one row. `trace` is the one that the goldens were made from."""

    def __init__(self, worker: BrowserWorker, cell: Cell, goldens: Goldens, route: Route, trace: Trace) -> None:
        self._worker, self._cell, self.route, self.trace = worker, cell, route, trace
        self.acts = acts_of(trace)
        self.spots = dict(spots_of(self.acts))
        self.count = 0
        self._landmarks = {(mark.frame, mark.target): mark for mark in route.landmarks}
        expected = cell.expected(goldens)
        self._ending = Ending(goldens.golden.final_state, expected.facts or {}, route.last_texts)
        states = [
            dict(state_leaves(point.state)) for point in expected.checkpoints().values() if point.state is not None
        ]
        self._constant = (
            {path for path, leaf in states[0].items() if all(s.get(path) == leaf for s in states)} if states else set()
        )
        self._last_drawing = expected.drawings[-1] if expected.drawings else None
        self._read_back: set[str] = set()
        self._has_shortcut = any(entry.shortcut for entry in goldens.golden.row_goldens(cell.name))

    def run(
        self, edits: Edits, steering: Steering | None = None, until: int | None = None, seek: Spot | None = None
    ) -> Trial:
        """One that stops at the old frame `until` is not judged. With `seek`, it searches the canvas there."""
        self.count += 1
        trace = edits.applied(self.trace, [*self.spots.values()])
        last_unpainted = edits.frame_for(seek.frame) - _PAINTED_FRAMES if seek else trace.frames * 2 + 10_000
        options = Options(
            skip={} if seek and not self._has_shortcut else unpainted(last_unpainted, self._read_back),
            checkpoints=tuple(itertools.chain(*_waited(edits))),
            goals=self._cell.goals,
            route=True,
            probes=any(mark.is_code for mark in self.route.marks.values()),
            spots=tuple(self._sought(edits, seek)),
            steering=steering,
        )
        with self._worker.play(trace, options) as playback:
            run = playback.observation
            state = playback.run_to(edits.frame_for(min(until or self.trace.frames, self.trace.frames))).state
            trial = Trial(edits, trace, run, self._timeline(edits, run))
            if not until:
                self._judge(trial, state)
            if not until and not trial.is_back:
                playback.run_to(trace.frames + _TAIL_SECONDS * trace.header.fps)
                trial.timeline = self._timeline(edits, run)
        if "read-skipped-paint" in run.traits and not run.read_back <= self._read_back:
            self._read_back |= run.read_back
            return self.run(edits, steering, until, seek)
        return trial

    def has_patch(self, spot: Spot) -> bool:
        return bool((mark := self._landmarks.get((spot.frame, spot.target))) and mark.patch)

    def _sought(self, edits: Edits, on_canvas: Spot | None) -> Iterator[Spot]:
        for spot in self.spots.values():
            if mark := self._landmarks.get((spot.frame, spot.target)):
                sought = mark if spot == on_canvas else structs.replace(mark, patch="")
                yield structs.replace(spot, frame=edits.frame_for(spot.frame), sought=sought)

    def _timeline(self, edits: Edits, run: Observation) -> Timeline:
        now = marks_of(run)
        marks = within_reach(without_scenery(self.route, self.trace, run)[0].marks, now, run)
        # Any new animation changes the picture at other times, so that counts only where little else does.
        has_code = sum(mark.is_own_code for mark in marks.values()) >= ENOUGH_OWN_CODE
        beats = beats_of({key: mark for key, mark in marks.items() if mark.kind != "change" or not has_code})
        onsets = {key: mark.frames for key, mark in now.items()}
        blocked = {fact.frame for fact in self._new_blocks(edits, run)}
        for act in (act for act in self.acts if act.point or act in self.spots):
            beats.append(beat := Beat(act.frame, f"{PRESSABLE} {act.frame}", 0, _PRESS_WEIGHT))
            is_blocked = any(edits.frame_for(step.frame) in blocked for step in act.steps)
            if not is_blocked and self._is_there(edits, run, act):
                onsets[beat.key] = [edits.frame_for(act.frame)]
        return Timeline(sorted(beats, key=lambda beat: beat.frame), onsets, edits)

    def finds(self, edits: Edits, run: Observation, act: Act) -> list[Find]:
        spot = self.spots.get(act)
        place = spot and (edits.frame_for(spot.frame), spot.target)
        return [find for find in run.finds if (find.frame, find.target) == place]

    def _is_there(self, edits: Edits, run: Observation, act: Act) -> bool:
        """Whether the element that the act goes to is shown, and is much like the old one."""
        spot = self.spots.get(act)
        mark = self._landmarks.get((spot.frame, spot.target)) if spot else None
        if not spot or not mark or not mark.traits:
            return True
        finds = (find for find in self.finds(edits, run, act) if find.shift == (0, 0))
        return any(find.now == edits.target_for(spot) and find.likeness >= LEAST_LIKENESS for find in finds)

    def _new_blocks(self, edits: Edits, run: Observation) -> list[Fact]:
        known = {edits.frame_for(fact.frame) for fact in self._ending.facts.get("presses", ())}
        return [fact for fact in run.facts.get("presses", ()) if fact.frame not in known]

    def _judge(self, trial: Trial, state: object) -> None:
        edits, run, fps = trial.edits, trial.run, self.trace.header.fps
        sums = [0, *itertools.accumulate(wait.frames for wait in edits.waits)]
        points = [[run.checkpoints.get(frame) for frame in pair] for pair in _waited(edits)]
        restless = {c.path for one, other in points if one and other for c in state_changes(one.state, other.state)}
        delays = {later - earlier for earlier, later in itertools.combinations(sums, 2)}
        allowance = Allowance(self._cell.rules.ignores, self._constant | restless, delays, fps)
        trial.changes = ending_changes(self._ending, Ending(state, run.facts, run.last_texts), allowance)
        route = self._retimed(edits)
        route, scenery = without_scenery(route, trial.trace, run)
        trial.changes += filter(None, [no_longer_reached(route, trial.trace, run)])
        # Where the ending shows no result, what is gone may as well have been the scoring.
        trial.changes += [scenery] * bool(scenery and (trial.changes or not self._ending.shows_result))
        trial.dropped = scenery
        trial.changes += self._other_counts(trial)
        trial.astray = next(self._objections(trial, route), "")

    def _other_counts(self, trial: Trial) -> Iterator[str]:
        """Without a state, the score may be only a picture, so what happens must happen as often as it did."""
        ending, run, waited = self._ending, trial.run, _waited(trial.edits)
        if ending.state is not None or run.drawings[-1] == self._last_drawing:
            return

        def is_waited(frame: int) -> bool:
            return any(first <= frame <= last for first, last in waited)

        for key, old, new in trial.timeline.counts(start_of(self.acts), is_waited):
            mark = self.route.marks.get(key)
            if not mark or old == new or not new or old > _COUNTABLE or not mark.is_whole:
                continue
            if mark.kind == "sound" and not self._cell.rules.ignores(mark.name):
                yield f"{mark.name} starts or stops {new} times, not {old}"
            elif mark.kind == "function" and not ending.shows_result and run.blocks[int(key)].copies == mark.copies:
                yield f"{mark.name or 'a function'} runs {new} times, not {old}"

    def _objections(self, trial: Trial, route: Route) -> Iterator[str]:
        run = trial.run
        if loss := find_loss(route, trial.trace, run, {}):
            yield loss.message
        for press in self._new_blocks(trial.edits, run):
            yield f"no player could press {press.subject}, which {press.value}, at frame {press.frame}"
        yield from (goal.message[0].lower() + goal.message[1:-1] for goal in run.violations if goal.kind == "goal")
        start = start_of(self.acts)
        if trial.timeline.recall(start) < (_LEAST_RECALL if self._ending.shows_result else _LEAST_BLIND_RECALL):
            yield f"the play takes another course from frame {trial.timeline.next_misses(start - 1, True)[0].frame} on"

    def _retimed(self, edits: Edits) -> Route:
        # A row that is set up in its own way may run other code.
        is_apart = self._cell.departures() and self._cell.name != self.route.row
        marks = {
            key: structs.replace(mark, frames=[*map(edits.frame_for, mark.frames)])
            for key, mark in self.route.marks.items()
            if not (is_apart and mark.is_code)
        }
        return structs.replace(self.route, marks=marks)

    def check_controls(self, trial: Trial) -> None:
        """It takes a replay for each control, so only the last trial pays for it."""
        if not trial.astray:
            controls = working_controls(self._worker, trial.trace, trial.run)
            idle = (name for name, works in controls.items() if not works and self.route.controls.get(name))
            trial.astray = next((f"{name} no longer does anything" for name in idle), "")


def _waited(edits: Edits) -> list[tuple[int, int]]:
    """Two frames of the new trace for each wait. What changes between them only shows time passing."""
    ends = [(edits.frame_for(wait.frame) - 1, abs(wait.frames)) for wait in edits.waits]
    return [(max(1, end - frames), max(1, end)) for end, frames in ends]
