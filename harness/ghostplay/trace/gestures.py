"""Groups a trace's events into gestures: what a player would call one thing done, such as a key press or a drag."""

import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from ghostplay.trace.schema import Event, Trace

GIVEN = frozenset(["reading", "dialog", "request", "response", "random"])
"""Answers that the page looks up when it asks. They belong to no gesture."""
_POINTER = ("pointer", "mouse", "touch", "drag", "drop", "click", "auxclick", "dblclick", "contextmenu", "got", "lost")
_PRESSES = frozenset(["pointerdown", "mousedown", "touchstart", "dragstart"])
_RELEASES = frozenset(["pointerup", "mouseup", "touchend", "pointercancel", "touchcancel", "dragend"])
# What a browser sends after a press or a key, as its result.
_AFTER_RELEASE = frozenset(["click", "auxclick", "dblclick", "contextmenu", "lostpointercapture"])
_EFFECTS = frozenset(["keypress", "beforeinput", "input", "change", "submit", "focus", "focusin", "blur", "focusout"])
_PLAYED = frozenset(["key", "press", "hover", "wheel", "gamepad", "deviceorientation", "devicemotion"])


@dataclass
class Gesture:
    kind: str
    """`key`, `press`, `hover`, `absence`, or the type of its one event."""
    events: list[Event] = field(default_factory=list)

    @property
    def first(self) -> int:
        return self.events[0].frame

    @property
    def last(self) -> int:
        return self.events[-1].frame

    @property
    def is_played(self) -> bool:
        return self.kind in _PLAYED

    @property
    def hand(self) -> str:
        """Two gestures of one hand cannot overlap."""
        return {"key": f"key {_key_of(self.events[0])}", "hover": "press"}.get(self.kind, self.kind)

    def at(self, frame: int) -> "Gesture":
        return Gesture(self.kind, [replace(event, frame=event.frame - self.first + frame) for event in self.events])


def gestures_of(trace: Trace) -> list[Gesture]:
    """In the order in which they begin. They hold the trace's own event objects."""
    grouping = _Grouping()
    for event in trace.events:
        if event.type not in GIVEN and event.type != "screenshot":
            grouping.add(event)
    return [gesture for gesture in grouping.gestures if gesture.events]


def with_events(trace: Trace, events: Iterable[Event], frames: int | None = None) -> Trace:
    """The same start with other events. Those of one frame keep their order, and those past the end are cut."""
    frames = frames or trace.frames
    kept = (event for event in events if event.frame <= frames)
    return Trace(trace.header, sorted(kept, key=lambda event: event.frame), frames)


def hoisted(trace: Trace) -> Trace:
    """With its answers in the first frame, where no cut loses them. One that the game did not wait for is timed."""
    late = {(event.method, event.url, event.nth) for event in trace.events if event.type == "request"}

    def is_timed(event: Event) -> bool:
        return event.type not in GIVEN or (event.type == "response" and (event.method, event.url, event.nth) in late)

    events = (event if is_timed(event) else replace(event, frame=1) for event in trace.events)
    return with_events(trace, (event for event in events if event.type != "screenshot"))


def without(trace: Trace, events: Iterable[Event]) -> Trace:
    dropped = set(map(id, events))
    return replace(trace, events=[event for event in trace.events if id(event) not in dropped])


def retimed(trace: Trace, frame_for: Callable[[int], int]) -> Trace:
    """`frame_for` must keep frames in order."""
    events = [replace(event, frame=frame_for(event.frame)) for event in trace.events]
    return Trace(trace.header, events, frame_for(trace.frames))


def insert(trace: Trace, *events: Event) -> Trace:
    """Each goes before the trace's own events of its frame."""
    return with_events(trace, [*events, *trace.events], max([trace.frames, *(event.frame for event in events)]))


def is_within(gestures: Iterable[Gesture]) -> Callable[[int], bool]:
    """Tells whether one of the gestures is under way just before a frame's events."""
    edges: list[int] = []
    for first, last in sorted((gesture.first + 1, gesture.last + 1) for gesture in gestures):
        if edges and first <= edges[-1]:
            edges[-1] = max(edges[-1], last)
        else:
            edges += [first, last]
    return lambda frame: bisect.bisect_right(edges, frame) % 2 == 1


def _key_of(event: Event) -> str | None:
    return event.code or event.key


class _Grouping:
    def __init__(self) -> None:
        self.gestures: list[Gesture] = []
        self._open: dict[str | None, Gesture] = {}
        """Keys that are down, and the page while it is hidden."""
        self._pointer: Gesture | None = None
        self._down: set[object] = set()
        self._cause: Gesture | None = None

    def add(self, event: Event) -> None:
        cause, kind = self._cause, event.type
        is_effect = kind in _EFFECTS or (kind == "click" and not event.detail)
        if cause and is_effect and event.target != "window" and cause.last == event.frame:
            gesture = cause
        elif kind in ("keydown", "keyup"):
            gesture = self._cause = self._span(f"key {_key_of(event)}", "key", kind == "keyup")
        elif kind == "visibilitychange":
            gesture = self._span(kind, "absence", not event.hidden)
        elif kind.startswith(_POINTER) and not kind.startswith("pointerlock"):
            gesture = self._cause = self._pointer = self._pointing(event)
        else:
            gesture = self._new(kind)
        gesture.events.append(event)

    def _new(self, kind: str) -> Gesture:
        self.gestures.append(Gesture(kind))
        return self.gestures[-1]

    def _span(self, name: str, kind: str, ends: bool) -> Gesture:
        gesture = self._open.pop(name, None) or self._new(kind)
        if not ends:
            self._open[name] = gesture
        return gesture

    def _pointing(self, event: Event) -> Gesture:
        last, was_down = self._pointer, bool(self._down)
        finger = event.pointer if event.type.startswith("pointer") else event.type[:4]
        if event.type in _PRESSES:
            self._down.add(finger)
        elif event.type in _RELEASES and not event.buttons and not any(touch.still for touch in event.touches or ()):
            # A drag of an element ends without a release of the mouse.
            self._down -= set(self._down) if event.type == "dragend" else {finger}
        is_press = last is not None and last.kind == "press"
        if last and is_press and (was_down or self._follows(last, event)):
            return last
        if event.type not in _PRESSES and event.type not in _AFTER_RELEASE:
            return last if last and not is_press else self._new("hover")
        press = self._new("press")
        # A press begins with the move that brought the pointer there.
        arrival = last.last if last and not is_press else None
        while last and last.events and last.last == arrival:
            press.events.insert(0, last.events.pop())
        return press

    @staticmethod
    def _follows(press: Gesture, event: Event) -> bool:
        if event.type in _AFTER_RELEASE or event.type in _RELEASES:
            return event.type != "click" or all(earlier.type != "click" for earlier in press.events)
        # After a tap, a browser acts out a click of the mouse.
        touched = any(earlier.device == "touch" or earlier.touches for earlier in press.events)
        is_echo = event.type.startswith("mouse") or event.type in ("pointerout", "pointerleave")
        return touched and is_echo
