"""Replays an edited trace, and lays it beside the old route."""

import itertools
from collections.abc import Iterator

from msgspec import structs

from ghostplay.compare.route.effects import Act, acts_of
from ghostplay.compare.route.loss import without_scenery
from ghostplay.compare.route.marks import ENOUGH_OWN_CODE, marks_of, within_reach
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.protocol.route import Find, Spot, Steering
from ghostplay.repair.edits import Edits
from ghostplay.repair.original import Original, Trial
from ghostplay.repair.timeline import Beat, Timeline, beats_of
from ghostplay.replay.controls import working_controls
from ghostplay.replay.survey import spots_of, unpainted
from ghostplay.replay.worker import BrowserWorker

PRESSABLE = "pressable"
"""The key of a beat that stands for a gesture whose target is there for a player."""
LEAST_LIKENESS = 0.25
_PRESS_WEIGHT = 3
# What has only come late shows within this many seconds past the trace's end.
_TAIL_SECONDS = 15
_PAINTED_FRAMES = 6


class Trials:
    """Of one recording on one row."""

    def __init__(self, worker: BrowserWorker, original: Original) -> None:
        self._worker, self._original, self.route, self.trace = worker, original, original.route, original.trace
        self.acts = acts_of(self.trace)
        self.spots = dict(spots_of(self.acts))
        self.count = 0
        self._landmarks = {(mark.frame, mark.target): mark for mark in self.route.landmarks}
        self._read_back: set[str] = set()

    def run(
        self, edits: Edits, steering: Steering | None = None, until: int | None = None, seek: Spot | None = None
    ) -> Trial:
        """One that stops at the old frame `until` is not judged. With `seek`, it searches the canvas there."""
        self.count += 1
        trace = edits.applied(self.trace, [*self.spots.values()])
        end = trace.frames + _TAIL_SECONDS * trace.header.fps
        last_unpainted = edits.frame_for(seek.frame) - _PAINTED_FRAMES if seek else end
        options = Options(
            skip={} if seek and not self._original.has_shortcut else unpainted(last_unpainted, self._read_back),
            checkpoints=tuple(itertools.chain(*edits.waited())),
            goals=self._original.cell.goals,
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
                self._original.judge(trial, state)
            if not until and not trial.is_back:
                playback.run_to(end)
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
        blocked = {fact.frame for fact in self._original.new_blocks(edits, run)}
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

    def check_controls(self, trial: Trial) -> None:
        """It takes several replays, so only the last trial pays for it."""
        if not trial.astray:
            controls = working_controls(self._worker, trial.trace, trial.run)
            idle = (name for name, works in controls.items() if not works and self.route.controls.get(name))
            trial.astray = next((f"{name} no longer does anything" for name in idle), "")
