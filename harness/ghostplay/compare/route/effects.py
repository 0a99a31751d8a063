"""Says which gestures count as acts of the player, and which marks each one brought about."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ghostplay.goldens.route import Marks
from ghostplay.trace.gestures import Gesture, gestures_of
from ghostplay.trace.schema import Event, Trace

_KINDS = {
    "press": "the pointer",
    "wheel": "the wheel",
    "gamepad": "the gamepad",
    **dict.fromkeys(("beforeinput", "input", "change", "submit"), "typing"),
}
_PASSING = ("move", "over", "out", "enter", "leave", "drag")
_DRAG_PIXELS = 10
# How likely it may be that a mark's onsets fell on gestures by chance.
_CHANCE = 0.05
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Act:
    """A gesture that is meant to do something, unlike a hover."""

    gesture: Gesture
    control: str
    """Such as "the key ArrowLeft"."""

    @cached_property
    def steps(self) -> list[Event]:
        return [event for event in self.gesture.events if not event.type.endswith(_PASSING)] or self.gesture.events

    @property
    def frame(self) -> int:
        return self.steps[0].frame

    @cached_property
    def moments(self) -> set[int]:
        """The frames in which its direct effects begin. An engine may queue input for the next one."""
        return {event.frame + late for event in self.steps for late in (0, 1)}

    @property
    def point(self) -> tuple[float, float] | None:
        return _point_of(self.steps[0])

    @property
    def noun(self) -> str:
        if self.gesture.kind != "press":
            return "the typing" if self.control == "typing" else self.control
        start, end = self.point, _point_of(self.steps[-1])
        if start and end and abs(start[0] - end[0]) + abs(start[1] - end[1]) > _DRAG_PIXELS:
            return "the drag"
        return "the tap" if self.steps[0].touches or self.steps[0].device == "touch" else "the click"

    def __str__(self) -> str:
        return f"{self.noun} at frame {self.frame}"


def _point_of(event: Event) -> tuple[float, float] | None:
    place = next((touch for touch in event.touches or () if not touch.still), event)
    return None if place.x is None or place.y is None else (place.x, place.y)


def acts_of(trace: Trace) -> list[Act]:
    return [Act(gesture, control) for gesture in gestures_of(trace) if (control := _control_of(gesture))]


def _control_of(gesture: Gesture) -> str | None:
    if gesture.kind != "key":
        return _KINDS.get(gesture.kind)
    first = gesture.events[0]
    return "typing" if any(e.type == "input" for e in gesture.events) else f"the key {first.code or first.key}"


def start_of(acts: list[Act]) -> int:
    """The frame from which a recording counts as under way."""
    return max(2, min((act.frame for act in acts), default=0))


def effects_of(marks: Marks, acts: list[Act], frames: int) -> list[set[str]]:
    """For each act, the marks that began with it, and that hardly ever begin without an act."""
    at_frame: defaultdict[int, list[int]] = defaultdict(list)
    moments: defaultdict[str, set[int]] = defaultdict(set)
    for index, act in enumerate(acts):
        moments[act.control] |= act.moments
        for frame in act.moments:
            at_frame[frame].append(index)
    effects: list[set[str]] = [set() for _ in acts]
    start = start_of(acts)
    for key, mark in marks.items():
        onsets = mark.frames[bisect_left(mark.frames, start) :] if mark.is_whole else []
        hits = [at_frame[frame] for frame in onsets if frame in at_frame]
        if not hits or len(hits) < _NEARLY_ALL * len(onsets):
            continue
        causes = {index for hit in hits for index in hit}
        share = sum(len(moments[control]) for control in {acts[index].control for index in causes}) / frames
        if mark.kind == "function" or min(share, 1) ** len(hits) < _CHANCE:
            for index in causes:
                effects[index].add(key)
    return effects
