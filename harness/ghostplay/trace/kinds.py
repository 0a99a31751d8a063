"""Which types of event a trace has, and which of `Event`'s fields each uses. The page's types are made from this.

Reading a trace does not hold a line to its kind: a field that its type does not use is kept, and has no effect.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ghostplay.trace.faults import KEYS


@dataclass(frozen=True)
class Kind:
    types: tuple[str, ...]
    optional: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """Those that the page counts on, since Ghostplay writes them wherever they have a meaning."""
    narrower: Mapping[str, Any] = field(default_factory=dict)
    """The type of a field, where this kind allows less than `Event` does."""


def _kind(types: str, optional: str = "", required: str = "", **narrower: Any) -> Kind:
    return Kind(tuple(types.split()), tuple(optional.split()), tuple(required.split()), narrower)


_Numbers = list[float]

KINDS = {
    "Mouse": _kind(
        "mousedown mousemove mouseup mouseover mouseout mouseenter mouseleave "
        "pointerdown pointermove pointerup pointerover pointerout pointerenter pointerleave "
        "pointercancel gotpointercapture lostpointercapture click auxclick dblclick contextmenu "
        "wheel dragstart drag dragenter dragover dragleave drop dragend",
        "target x y box button buttons detail modifiers movement related "
        "pointer device offset secondary pressure delta value",
    ),
    "Touch": _kind("touchstart touchmove touchend touchcancel", "target touches modifiers"),
    "Key": _kind("keydown keypress keyup", "target key code key_code location repeat modifiers input_type"),
    "Field": _kind(
        "beforeinput input change submit paste copy cut compositionstart compositionupdate compositionend",
        "target data input_type value values",
        values=_Numbers,
    ),
    "Selection": _kind("select", "target values hidden", values=_Numbers),
    "Focus": _kind("focus focusin blur focusout", "target related detail"),
    "Cancel": _kind("cancel", "target detail"),
    "Toggle": _kind("close toggle", "target value"),
    "Gamepad": _kind("gamepad gamepaddisconnected", "pointer key value values axes", values=_Numbers),
    "Sensor": _kind("deviceorientation devicemotion", "target values"),
    "Lock": _kind("pointerlockchange pointerlockerror fullscreenchange fullscreenerror", "target related"),
    "Visibility": _kind("visibilitychange", "hidden"),
    "Resize": _kind("resize", required="values", values=tuple[int, int]),
    "Scroll": _kind("scroll", "target x y hidden"),
    "Reload": _kind("reload", "late"),
    "Navigate": _kind("navigate", "late", required="url"),
    "History": _kind("popstate", "data", required="url"),
    "Request": _kind("request", "nth", required="method url"),
    "Response": _kind("response", "nth status value headers cookies related data base64 late", required="method url"),
    "Socket": _kind("socket", "nth status value data base64", required="url key"),
    "Dialog": _kind("dialog", "nth value", required="key"),
    "Reading": _kind("reading", "nth", required="key values", values=_Numbers),
    "Random": _kind("random", required="values", values=_Numbers),
    "Screenshot": _kind("screenshot"),
    "Fault": _kind("fault", "method url", required="key values", key=Literal[*KEYS["fault"]], values=_Numbers),
    "Check": _kind("check", "value data", required="key", key=Literal[*KEYS["check"]]),
}

EVENT_TYPES = frozenset(name for kind in KINDS.values() for name in kind.types)
