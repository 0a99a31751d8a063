"""What the player's input_state were doing at each frame of a trace."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ghostplay.trace.schema import Event, Touch, Trace

# These only repeat, or lead up to, an event that is listed.
_MINOR = re.compile(r"^mouse|move$|over$|out$|enter$|leave$|capture$|^(keypress|beforeinput|focusin|reading|drag)$")
_LISTED = 8
_TRAIL_SECONDS = 0.5
_BUCKETS = 240


class Point(NamedTuple):
    x: float
    y: float
    down: bool
    finger: bool


class InputState(NamedTuple):
    frame: int
    points: dict[str, Point]
    keys: dict[str, Event]
    """The `keydown` of each key that is held."""
    pressed: str | None = None
    """The pointer that has just gone down."""


class Inputs:
    def __init__(self, trace: Trace) -> None:
        self._frames = trace.frames
        self._trail = max(1, round(trace.header.fps * _TRAIL_SECONDS))
        self._major = [event for event in trace.events if not _MINOR.search(event.type)]
        self._input_state = [InputState(0, {}, {}), *_changes(trace.events)]

    def at(self, frame: int) -> dict[str, Any]:
        recent = self._input_state[
            self._input_state_index(frame - self._trail) + 1 : self._input_state_index(frame) + 1
        ]
        now = self._input_state[self._input_state_index(frame)]
        listed = bisect_right(self._major, frame, key=_frame_of)
        return {
            "points": [point._asdict() for point in now.points.values()],
            "trail": [
                {"id": name, "age": (frame - input_state.frame) / self._trail, "began": name == input_state.pressed}
                | point._asdict()
                for input_state in recent
                for name, point in input_state.points.items()
            ],
            "keys": [_key_name(event) for event in now.keys.values()],
            "events": [(e.frame, e.type, _detail(e)) for e in self._major[max(0, listed - _LISTED) : listed]],
        }

    def beside(self, frame: int, direction: int) -> int:
        """The frame of the next or the previous input, or else that end of the trace."""
        if direction > 0:
            index = bisect_right(self._major, frame, key=_frame_of)
            return self._major[index].frame if index < len(self._major) else self._frames
        index = bisect_left(self._major, frame, key=_frame_of)
        return self._major[index - 1].frame if index else 0

    def density(self) -> list[int]:
        """How many inputs fall in each equal part of the trace."""
        counts = [0] * min(_BUCKETS, self._frames)
        for event in self._major:
            counts[(event.frame - 1) * len(counts) // self._frames] += 1
        return counts

    def _input_state_index(self, frame: int) -> int:
        return max(0, bisect_right(self._input_state, frame, key=_frame_of) - 1)


def _frame_of(item: Event | InputState) -> int:
    return item.frame


def _changes(events: list[Event]) -> Iterator[InputState]:
    points: dict[str, Point] = {}
    keys: dict[str, Event] = {}
    for event in events:
        name = str(event.pointer or 1)
        # A position inside one of the game's iframes is not one on the page.
        is_placed = event.x is not None and event.y is not None and ":frame" not in (event.target or "")
        if event.type in ("keydown", "keyup"):
            key = event.code or event.key or ""
            keys = keys | {key: event} if event.type == "keydown" else _without(keys, key)
        elif event.device == "touch" and event.type in ("pointerup", "pointercancel"):
            points = _without(points, name)
        elif is_placed and event.type in ("pointerdown", "pointermove", "pointerup", "dragover", "dragend"):
            points = points | {name: Point(event.x or 0, event.y or 0, bool(event.buttons), event.device == "touch")}
        elif event.type in ("reload", "navigate"):
            points, keys = {}, {}
        else:
            continue
        yield InputState(event.frame, points, keys, name if event.type == "pointerdown" else None)


def _without(held: dict[str, Any], name: str) -> dict[str, Any]:
    return {other: value for other, value in held.items() if other != name}


def _key_name(event: Event) -> str:
    return (event.key or "").strip() or event.code or "Space"


def _detail(event: Event) -> str:
    if event.type.startswith("key"):
        return _key_name(event)
    places: Sequence[Touch | Event] = event.touches or [event]
    where = " · ".join(f"{place.x:.0f}, {place.y:.0f}" for place in places if None not in (place.x, place.y))
    hidden = ("hidden" if event.hidden else "visible") if event.type == "visibilitychange" else ""
    size = "×".join(map(str, event.values or ())) if event.type == "resize" else ""
    return (where or hidden or size or event.url or event.value or event.key or event.target or "")[:80]
