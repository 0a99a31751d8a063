"""A gesture as the W3C input actions that WebDriver and BiDi share."""

import math
from typing import Any

from ghostplay.browsers.driver import InputAction
from ghostplay.errors import CouldNotRun

# WebDriver names the keys that have no character by private-use code points. Each run here counts up from its key.
_RUNS = {
    0xE001: "Cancel Help Backspace Tab Clear Enter NumpadEnter Shift Control Alt Pause Escape",
    0xE00E: "PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete",
    0xE01A: " ".join(f"Numpad{digit}" for digit in range(10)),
    0xE024: "NumpadMultiply NumpadAdd NumpadComma NumpadSubtract NumpadDecimal NumpadDivide",
    0xE031: " ".join(f"F{number}" for number in range(1, 13)) + " Meta",
    0xE050: "ShiftRight ControlRight AltRight MetaRight",
}
_KEYS = {name: chr(point) for first, names in _RUNS.items() for point, name in enumerate(names.split(), first)}


def sources(gesture: InputAction, at: tuple[float, float] | None) -> list[dict[str, Any]]:
    """`at` is where the gesture's pointer already is, so that a press makes no move of its own."""
    kind = gesture.kind
    if kind in ("keydown", "keyup"):
        press = {"type": "keyDown" if kind == "keydown" else "keyUp", "value": _key(gesture)}
        return [{"type": "key", "id": "keyboard", "actions": [press]}]
    # WebKit takes only whole pixels. A mouse event names the pixel that holds its position, not the nearest.
    place = {"x": math.floor(gesture.x), "y": math.floor(gesture.y), "duration": 0}
    if kind == "wheel":
        scroll = {"type": "scroll", **place, "deltaX": round(gesture.delta[0]), "deltaY": round(gesture.delta[1])}
        return [{"type": "wheel", "id": "wheel", "actions": [scroll]}]
    steps: list[dict[str, Any]] = []
    if kind in ("move", "touchmove", "touchstart") or (kind != "touchend" and at != (gesture.x, gesture.y)):
        steps.append({"type": "pointerMove", **place})
    if kind in ("down", "touchstart"):
        steps.append({"type": "pointerDown", "button": gesture.button})
    if kind in ("up", "touchend"):
        steps.append({"type": "pointerUp", "button": gesture.button})
    device, name = ("touch", f"finger{gesture.finger}") if kind.startswith("touch") else ("mouse", "mouse")
    return [{"type": "pointer", "id": name, "parameters": {"pointerType": device}, "actions": steps}]


def mouse_after(gesture: InputAction, at: tuple[float, float] | None) -> tuple[float, float] | None:
    return (gesture.x, gesture.y) if gesture.kind in ("move", "down", "up") else at


def _key(gesture: InputAction) -> str:
    value = _KEYS.get(gesture.code) or _KEYS.get(gesture.key, gesture.key)
    if len(value) != 1:
        raise CouldNotRun(f'WebDriver has no way to press the key "{gesture.key or gesture.code}".')
    return value
