"""What a stretch of input leaves held or set, and the events that lead from one such position to another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from ghostplay.trace.schema import Event

_MOUSE_BUTTONS = range(5)
# These outlast the page.
_LASTING = ("visibilitychange", "resize", "gamepad")
_Name = tuple[object, ...]


@dataclass
class _Hold:
    first: Event
    latest: Event

    @property
    def presses(self) -> list[Event]:
        if self.first.type == "touchstart":
            return [self._with_all_fingers("touchstart")]
        moves = [] if self.latest is self.first else [replace(self.latest, movement=None)]
        return [replace(self.first, repeat=None), *moves]

    @property
    def release(self) -> Event | None:
        """Where the pointer last was. No click follows, since the player made none."""
        event = self.latest
        match self.first.type:
            case "keydown":
                return replace(event, type="keyup", repeat=None, modifiers=None)
            case "pointerdown" | "mousedown":
                kind = self.first.type.replace("down", "up")
                return replace(event, type=kind, button=self.first.button, buttons=None, pressure=None, movement=None)
            case "touchstart":
                return self._with_all_fingers("touchend")
            case "dragstart":
                return replace(event, type="dragend", buttons=None, value=None)
            case "visibilitychange":
                return replace(event, hidden=None)
            case "pointerlockchange":
                return replace(event, related=None)
            case "gamepad":
                at_rest = replace(event, values=(0,) * len(event.values or ()), axes=(0,) * len(event.axes or ()))
                return at_rest if any([*(event.values or ()), *(event.axes or ())]) else None
        return None

    def _with_all_fingers(self, kind: str) -> Event:
        are_down = self.latest.type in ("touchstart", "touchmove")
        fingers = (replace(touch, still=False) for touch in self.latest.touches or () if touch.still or are_down)
        return replace(self.latest, type=kind, touches=tuple(fingers))


def releases(events: Iterable[Event], frame: int) -> list[Event]:
    """After these, in `frame`, nothing is held, the page is visible and the pointer is not locked."""
    return transition(events, (), frame)


def transition(played: Iterable[Event], expected: Iterable[Event], frame: int) -> list[Event]:
    """Lets go of what `played` holds and takes hold of what `expected` does. What both hold stays held."""
    now, wanted = _holds(played), _holds(expected)
    kept = {name for name in now.keys() & wanted.keys() if _is_same(now[name].first, wanted[name].first)}
    events = [event for name, hold in now.items() if name not in kept and (event := hold.release)]
    events += [event for name, hold in wanted.items() if name not in kept for event in hold.presses]
    return [replace(event, frame=frame) for event in events]


def _is_same(one: Event, other: Event) -> bool:
    """A key is the same whenever it went down. A pointer may have begun another drag."""
    if one.type in (*_LASTING, "pointerlockchange"):
        return one == replace(other, frame=one.frame)
    return one.type == "keydown" or one == other


def _holds(events: Iterable[Event]) -> dict[_Name, _Hold]:
    holds: dict[_Name, _Hold] = {}
    for event in events:
        if event.type in ("reload", "navigate"):
            holds = {name: hold for name, hold in holds.items() if name[0] in _LASTING}
        for name, change in _changes(event):
            if change == "begins":
                holds[name] = _Hold(event, event)
            elif change == "ends":
                holds.pop(name, None)
            elif name in holds:
                holds[name].latest = event
    return holds


def _changes(event: Event) -> Iterator[tuple[_Name, Literal["begins", "goes on", "ends"]]]:
    match kind := event.type:
        case "keydown" | "keyup":
            yield ("key", event.code or event.key), "begins" if kind == "keydown" else "ends"
        case "visibilitychange" | "pointerlockchange" | "resize":
            yield (kind,), "begins" if event.hidden or event.related or event.values else "ends"
        case "gamepad" | "gamepaddisconnected":
            yield ("gamepad", event.pointer or 0), "begins" if kind == "gamepad" else "ends"
        case "pointerdown" | "pointerup" | "pointercancel":
            yield ("pointer", event.pointer), "begins" if kind == "pointerdown" else "ends"
        case "mousedown" | "mouseup":
            yield ("mouse", event.button or 0), "begins" if kind == "mousedown" else "ends"
        # A page hears of no release that ends a context menu or the drag of an element.
        case "pointermove":
            yield ("pointer", event.pointer), "goes on" if event.buttons else "ends"
        case "mousemove":
            yield from ((("mouse", button), "goes on" if event.buttons else "ends") for button in _MOUSE_BUTTONS)
        case "dragstart":
            yield ("drag",), "begins"
            yield ("mouse", 0), "ends"
        case "drag" | "dragend":
            yield ("drag",), "goes on" if kind == "drag" else "ends"
        case "touchstart" | "touchmove":
            yield ("touch",), "begins" if kind == "touchstart" else "goes on"
        case "touchend" | "touchcancel":
            yield ("touch",), "goes on" if any(touch.still for touch in event.touches or ()) else "ends"
