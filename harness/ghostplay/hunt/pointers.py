"""Moves a pointer's gesture to other places."""

import itertools
import random
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ghostplay.hunt.trial import UNAIMED
from ghostplay.trace.gestures import Gesture
from ghostplay.trace.schema import Event

Point = tuple[float, float]
Box = tuple[float, ...]
_PRESSES = ("down", "start")
_CROSSINGS = tuple(f"{device}{way}" for device in ("mouse", "pointer") for way in ("over", "out", "enter", "leave"))


class Places:
    """Where the recordings pressed and let go, in a viewport."""

    def __init__(self, gestures: Iterable[Gesture], viewport: tuple[int, int]) -> None:
        self._known = sorted({point for gesture in gestures if gesture.kind == "press" for point in ends(gesture)})
        self._viewport = viewport

    def moved(self, gesture: Gesture, rng: random.Random) -> Gesture:
        """The same kind of gesture between other points."""
        if _is_bound(gesture):
            return gesture
        canvas, (first, last) = _canvas_of(gesture), ends(gesture)
        # The same thing is often dragged somewhere else.
        start = first if first != last and rng.random() < 0.25 else self._point(rng, canvas)
        end = self._point(rng, canvas) if rng.random() < (0.9 if first != last else 0.05) else start
        # Some drags make a detour, and some of those come back.
        detour = [self._point(rng, canvas)] if rng.random() < 0.2 else []
        route = [start, *detour, start if detour and rng.random() < 0.5 else end]
        events = [event for event in gesture.events if _position(event) and event.type not in _CROSSINGS]
        return Gesture(gesture.kind, list(_along(events, route))) if events else gesture

    def _point(self, rng: random.Random, canvas: Box | None) -> Point:
        left, top, width, height = canvas or (0, 0, *self._viewport)
        right, bottom = min(left + width, self._viewport[0]) - 1, min(top + height, self._viewport[1]) - 1
        x, y, chance = rng.uniform(left, right), rng.uniform(top, bottom), rng.random()
        if chance < 0.35 and self._known:
            x, y = rng.choice(self._known)
        elif chance < 0.5 and self._known:
            # On a grid, one point's column and another's row make a cell too.
            x, y = rng.choice(self._known)[0], rng.choice(self._known)[1]
        elif chance < 0.6:
            x, y = rng.choice([(left, y), (right, y), (x, top), (x, bottom)])
        return min(max(x, left, 0), right), min(max(y, top, 0), bottom)


def ends(gesture: Gesture) -> list[Point]:
    """Where it begins and ends, if it has a place."""
    held = itertools.dropwhile(lambda event: not event.type.endswith(_PRESSES), gesture.events)
    points = list(filter(None, map(_position, held if gesture.kind == "press" else gesture.events)))
    return [points[0], points[-1]] if points else []


def unaimed(gesture: Gesture) -> Gesture:
    """At another moment another element may lie there, so the page is to find the target. A canvas stays the target."""
    if gesture.kind not in ("press", "hover") or _is_bound(gesture) or _canvas_of(gesture):
        return gesture
    events = [
        replace(event, target=UNAIMED, offset=None, related=None)
        for event in gesture.events
        if _position(event) and event.type not in _CROSSINGS
    ]
    return Gesture(gesture.kind, events) if events else gesture


def _is_bound(gesture: Gesture) -> bool:
    """Several fingers, or a target inside a frame or a shadow root, are left as they were recorded."""
    nested = (len(event.touches or ()) > 1 or "/:" in (event.target or "") for event in gesture.events)
    return any(nested) or not ends(gesture)


def _canvas_of(gesture: Gesture) -> Box | None:
    """Only a canvas has a size in its box."""
    pressed = [event for event in gesture.events if event.type.endswith(_PRESSES)] or gesture.events
    box = (pressed[0].touches[0] if pressed[0].touches else pressed[0]).box
    return box if box and len(box) == 4 else None


def _position(event: Event) -> Point | None:
    point = event.touches[0] if event.touches else event
    return None if point.x is None or point.y is None else (point.x, point.y)


def _along(events: list[Event], route: list[Point]) -> Iterator[Event]:
    """Spread the positions from the press onwards evenly over the route."""
    pressed = next((at for at, event in enumerate(events) if event.type.endswith(_PRESSES)), 0)
    turns = [0] * (pressed + 1)
    for earlier, later in itertools.pairwise(events[pressed:]):
        turns.append(turns[-1] + (_position(earlier) != _position(later)))
    last, is_over = route[0], False
    for event, turn in zip(events, turns, strict=True):
        is_over |= event.type.endswith(("up", "end"))
        way = (len(route) - 1) * (1 if is_over else turn / max(1, turns[-1]))
        leg = min(int(way), len(route) - 2)
        x, y = (round(a + (b - a) * (way - leg)) for a, b in zip(route[leg], route[leg + 1], strict=True))
        if event.touches:
            yield replace(event, touches=(replace(event.touches[0], x=x, y=y),))
        else:
            movement = (round(x - last[0]), round(y - last[1])) if event.type.endswith("move") else None
            yield replace(event, x=x, y=y, offset=None, movement=movement)
        last = last if event.type == "pointermove" else (x, y)
