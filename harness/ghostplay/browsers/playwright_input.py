"""Trusted input through Playwright."""

from playwright.async_api import CDPSession, Page

from ghostplay.browsers.driver import InputAction
from ghostplay.errors import CouldNotRun


class PlaywrightInput:
    """The mouse, keyboard and fingers of one page."""

    def __init__(self, page: Page, devtools: CDPSession | None) -> None:
        self._page = page
        self._devtools = devtools
        self._mouse: tuple[float, float] | None = None
        self._fingers: dict[int, dict[str, float]] = {}

    async def perform(self, gesture: InputAction) -> None:
        if gesture.kind.startswith("touch"):
            await self._touch(gesture)
        elif gesture.kind.startswith("key"):
            await self._key(gesture)
        else:
            await self._point(gesture)

    async def _key(self, gesture: InputAction) -> None:
        # Playwright takes either name. A character says its case; a code says which of two like keys it is.
        character = len(gesture.key) == 1 and not gesture.code.startswith("Numpad")
        name = gesture.key if character else gesture.code or gesture.key
        keyboard = self._page.keyboard
        await (keyboard.down(name) if gesture.kind == "keydown" else keyboard.up(name))

    async def _point(self, gesture: InputAction) -> None:
        mouse = self._page.mouse
        if gesture.kind == "move" or self._mouse != (gesture.x, gesture.y):
            await mouse.move(gesture.x, gesture.y)
            self._mouse = (gesture.x, gesture.y)
        if gesture.kind == "wheel":
            await mouse.wheel(*gesture.delta)
        elif gesture.kind != "move":
            if gesture.button not in (0, 1, 2):
                raise CouldNotRun(f"Playwright has no way to press mouse button {gesture.button}.")
            press = mouse.down if gesture.kind == "down" else mouse.up
            await press(button="left" if gesture.button == 0 else "middle" if gesture.button == 1 else "right")

    async def _touch(self, gesture: InputAction) -> None:
        if not self._devtools:
            raise CouldNotRun("Playwright can hold and move a trusted touch only in Chromium.")
        point = {"id": gesture.finger, "x": gesture.x, "y": gesture.y}
        if gesture.kind == "touchend":
            kind, points = "touchEnd", [self._fingers.pop(gesture.finger, point)]
        else:
            self._fingers[gesture.finger] = point
            kind, points = "touchStart" if gesture.kind == "touchstart" else "touchMove", [*self._fingers.values()]
        await self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
