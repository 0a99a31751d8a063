"""Draws what the player is doing onto a screenshot: the pointers, and a bar with the frame and what is held."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from ghostplay.trace.schema import Event

_BAR, _RADIUS = 24, 9
_INK, _PRESSED = "#ffffff", "#ff2d6f"
_FONT = ImageFont.load_default(14)

_Point = tuple[float, float]


class Hands:
    """Follows a trace from one picture to the next. A press that is over by then still shows once."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._events = sorted(events, key=lambda event: event.frame)[::-1]
        self._pointers: dict[int, tuple[_Point, bool]] = {}
        self._keys: dict[str, None] = {}
        self._pad: list[str] = []
        self._brief_presses: list[_Point] = []
        self._brief_keys: dict[str, None] = {}

    def move_to(self, frame: int) -> None:
        self._brief_presses, self._brief_keys = [], {}
        while self._events and self._events[-1].frame <= frame:
            self._take(self._events.pop())

    def _take(self, event: Event) -> None:
        name = event.code or event.key or "?"
        if event.type == "keydown":
            self._keys[name] = self._brief_keys[name] = None
        elif event.type == "keyup":
            self._keys.pop(name, None)
        elif event.type == "gamepad":
            self._pad = [f"Pad{at}" for at, value in enumerate(event.values or ()) if value]
            self._pad += [f"Axis{at}={value:.1f}" for at, value in enumerate(event.axes or ()) if abs(value) > 0.1]
        elif event.type.startswith(("pointer", "drag")) and event.x is not None and event.y is not None:
            point, pointer = (event.x, event.y), event.pointer or 1
            self._pointers[pointer] = point, bool(event.buttons)
            self._brief_presses += [point] * (event.type == "pointerdown")
            if event.device == "touch" and not event.buttons:
                del self._pointers[pointer]

    def drawn_on(self, picture: Image.Image, scale: float, caption: str) -> Image.Image:
        canvas = Image.new("RGB", (picture.width, picture.height + _BAR), "#14161c")
        canvas.paste(picture)
        pen = ImageDraw.Draw(canvas)
        for (x, y), is_down in [*self._pointers.values(), *((point, True) for point in self._brief_presses)]:
            pen.circle((x * scale, y * scale), _RADIUS + 2, outline="#000000", width=4)
            pen.circle((x * scale, y * scale), _RADIUS + 1, _PRESSED if is_down else None, _INK, width=2)
        held = "  ".join([*(self._keys | self._brief_keys), *self._pad])
        pen.text((8, picture.height + _BAR / 2), caption, _INK, _FONT, anchor="lm")
        pen.text(
            (picture.width - 8, picture.height + _BAR / 2), " ".join(held.splitlines()), _PRESSED, _FONT, anchor="rm"
        )
        return canvas
