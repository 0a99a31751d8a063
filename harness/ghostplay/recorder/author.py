"""Plays a game in frames, faster than real time. The same script gives the same trace, however busy the machine is."""

from collections.abc import Sequence
from typing import Self

from ghostplay.browsers.driver import Driver, InputAction
from ghostplay.compare.result import Result
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.protocol.batch import Pause
from ghostplay.protocol.commands import Run
from ghostplay.replay.playback import Playback
from ghostplay.server.session import Session
from ghostplay.trace.schema import Event

Point = tuple[float, float]
_BUTTONS = {"left": 0, "middle": 1, "right": 2}
_PAD_BUTTONS, _PAD_AXES = 17, 4


class Author(Playback):
    """A paused game that is being recorded. Input reaches it at once, and belongs to the frame that runs next."""

    def __init__(self, session: Session, driver: Driver) -> None:
        super().__init__(session, driver)
        self.results: list[Result] = []
        """Those of the proof, once the play has ended."""
        self._events: list[Event] = []
        self._last_input = 0
        """The frame that the latest input belongs to."""
        self._has_mouse = False
        self._is_settled = False
        self._reach(Run(0, screenshot=False, present="nothing"))

    @property
    def frames(self) -> int:
        """The length of the trace, were it to end now."""
        return max(self.frame, self._last_input, 1)

    def run(self, frames: int = 1) -> Self:
        self.run_to(self.frame + _count(frames))
        return self

    def run_until(self, expression: str, limit: int = 600) -> Self:
        """Run up to the first frame at whose end a JavaScript expression is true. It may use `state`."""
        last = self.frame + _count(limit)
        # One more frame tells "true in the last" from "never".
        if self._reach(Run(last + 1, screenshot=False, present="nothing", until=expression)).frame > last:
            self.evaluate(f"((state) => ({expression}\n))({self._session.config.game.state or 'globalThis.state'})")
            raise CouldNotRun(f"`{expression}` did not come true within {limit:,} frames, by frame {last:,}.")
        return self

    def key(self, key: str, frames: int = 1) -> Self:
        """Hold a key through exactly so many frames. Give its character, or a name such as "ArrowLeft" or "Space"."""
        return self.key_down(key).run(frames).key_up(key)

    def key_down(self, key: str) -> Self:
        return self._perform(InputAction("keydown", key=" " if key == "Space" else key))

    def key_up(self, key: str) -> Self:
        return self._perform(InputAction("keyup", key=" " if key == "Space" else key))

    def type(self, text: str) -> Self:
        """One character in each frame."""
        for character in text:
            self.key(character)
        return self

    def move(self, x: float, y: float) -> Self:
        """Positions are CSS pixels in the viewport."""
        return self._perform(InputAction("move", x, y))

    def mouse_down(self, x: float, y: float, button: str = "left") -> Self:
        return self._perform(InputAction("down", x, y, _button(button)))

    def mouse_up(self, x: float, y: float, button: str = "left") -> Self:
        return self._perform(InputAction("up", x, y, _button(button)))

    def click(self, x: float, y: float, frames: int = 1, button: str = "left") -> Self:
        """The button is down through so many frames."""
        return self.mouse_down(x, y, button).run(frames).mouse_up(x, y, button)

    def drag(self, start: Point, end: Point, frames: int = 10) -> Self:
        self.mouse_down(*start)
        for point in _steps(start, end, frames):
            self.run().move(*point)
        return self.mouse_up(*end)

    def wheel(self, x: float, y: float, down: float, across: float = 0) -> Self:
        return self._perform(InputAction("wheel", x, y, delta=(across, down)))

    def touch_down(self, x: float, y: float, finger: int = 0) -> Self:
        return self._perform(InputAction("touchstart", x, y, finger=finger))

    def touch_move(self, x: float, y: float, finger: int = 0) -> Self:
        return self._perform(InputAction("touchmove", x, y, finger=finger))

    def touch_up(self, x: float, y: float, finger: int = 0) -> Self:
        return self._perform(InputAction("touchend", x, y, finger=finger))

    def tap(self, x: float, y: float, frames: int = 1) -> Self:
        return self.touch_down(x, y).run(frames).touch_up(x, y)

    def swipe(self, start: Point, end: Point, frames: int = 10) -> Self:
        self.touch_down(*start)
        for point in _steps(start, end, frames):
            self.run().touch_move(*point)
        return self.touch_up(*end)

    def gamepad(self, buttons: Sequence[int] = (), axes: Sequence[float] = (), frames: int | None = None) -> Self:
        """Hold these buttons and sticks of a standard pad, through `frames` or else until the next call."""
        if not all(0 <= button < _PAD_BUTTONS for button in buttons) or not all(-1 <= axis <= 1 for axis in axes):
            raise BadInput(f"A gamepad has the buttons 0 to {_PAD_BUTTONS - 1}, and axes that go from -1 to 1.")
        values = tuple(float(button in buttons) for button in range(_PAD_BUTTONS))
        sticks = (*axes, *[0] * (_PAD_AXES - len(axes)))
        self._give(Event(self.frame + 1, "gamepad", key="Ghostplay", value="standard", values=values, axes=sticks))
        return self if frames is None else self.run(frames).gamepad()

    def mark(self) -> Self:
        """Have the next frame get a golden screenshot."""
        return self._give(Event(self.frame + 1, "screenshot"))

    def _give(self, event: Event) -> Self:
        self._events.append(event)
        self._last_input = self.frame + 1
        return self

    def _perform(self, action: InputAction) -> Self:
        header, is_touch = self._session.trace.header, action.kind.startswith("touch")
        if is_touch and not header.touch:
            raise BadInput("This recording has no touch screen. Start it with `touch=True`.")
        if not (0 <= action.x < header.viewport[0] and 0 <= action.y < header.viewport[1]):
            raise BadInput(
                f"({action.x}, {action.y}) lies outside the page of {header.viewport[0]}×{header.viewport[1]}."
            )
        is_key = action.kind.startswith("key")
        # The browser must first have seen what the pointer is now over, and where a touch may land.
        if not self._is_settled and (self._has_mouse or not is_key):
            self._settle()
        self._driver.perform(action)
        self._last_input, self._has_mouse = self.frame + 1, self._has_mouse or not (is_key or is_touch)
        # These reach the page, or scroll it, after the driver has returned.
        if is_touch or action.kind == "wheel":
            self.evaluate("__ghostplayPresented()")
        return self

    def _settle(self) -> None:
        self._reach(Run(self.frame, screenshot=False, present="everything"))
        self._is_settled = True

    def _reach(self, run: Run) -> Pause:
        run.events, self._events = self._events, []
        self._is_settled &= run.to == self.frame
        return super()._reach(run)


def _count(frames: int) -> int:
    if not isinstance(frames, int) or frames < 0:
        raise BadInput(f"A number of frames must be whole and not negative, unlike {frames!r}.")
    return frames


def _button(name: str) -> int:
    if name not in _BUTTONS:
        raise BadInput(f"There is no mouse button {name!r}. The buttons are {', '.join(_BUTTONS)}.")
    return _BUTTONS[name]


def _steps(start: Point, end: Point, frames: int) -> list[Point]:
    (x, y), count = start, max(1, _count(frames))
    return [(round(x + (end[0] - x) * at / count), round(y + (end[1] - y) * at / count)) for at in range(1, count + 1)]
