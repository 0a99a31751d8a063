"""Drives WebKitGTK and remote WebDriver servers, which can size only a window and not its page."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlsplit, urlunsplit

from selenium.common.exceptions import JavascriptException, NoSuchFrameException

from ghostplay.browsers import actions, pixels
from ghostplay.browsers.discovery import NAMES, Build
from ghostplay.browsers.display import BESIDE_POINTER
from ghostplay.browsers.driver import Driver, InputAction, Launch, Screen
from ghostplay.browsers.webdriver_session import WebDriverSession
from ghostplay.errors import CouldNotRun

_INNER_SIZE = "return [innerWidth, innerHeight]"
_SIZE_STAGE = """
    const stage = document.getElementById("stage");
    stage.style.width = arguments[0] + "px";
    stage.style.height = arguments[1] + "px";
"""


def stage_url(url: str, screen: Screen) -> str:
    """The server's page that shows `url` in a frame of exactly that size."""
    parts = urlsplit(url)
    source = quote(urlunsplit(("", "", parts.path or "/", parts.query, parts.fragment)), safe="")
    query = f"width={screen.width}&height={screen.height}&src={source}"
    return urlunsplit((parts.scheme, parts.netloc, "/__ghostplay/stage", query, ""))


class SeleniumDriver(Driver):
    from_window = "everything"
    _screen: Screen | None
    _mouse: tuple[float, float] | None
    _performed: bool
    _pressed: bool

    def __init__(self, launch: Launch, build: Build) -> None:
        self._launch = launch
        self._build = build
        self._name = NAMES[launch.engine]
        self._closed = False
        self._lock = threading.Lock()
        self._start(1)
        version = self._session.browser.capabilities.get("browserVersion", "")
        gtk = self._session.browser.capabilities.get("browserName") == "MiniBrowser"
        self.build = f"{'WebKitGTK' if gtk else self._name} {version} ({build.source})"

    def open(self, url: str, screen: Screen) -> None:
        if not self._launch.remote and math.ceil(screen.scale) != self._gtk_scale:
            self._session.close()
            self._start(screen.scale)
        with self._session.doing("open the page"):
            browser = self._session.browser
            if self._performed:
                self._release()
            if self._screen and ("#" in url or screen != self._screen):
                # With a fragment, a navigation may only scroll. And the last page is not to see the next one's size.
                self._blank()
            if screen != self._screen:
                self._staged = self._size_window(screen) != (screen.width, screen.height)
                self._screen = screen
            url = self._session.url_for(url)
            browser.get(stage_url(url, screen) if self._staged else url)

    def resize(self, width: int, height: int) -> None:
        screen = replace(self._shown(), width=width, height=height)
        with self._session.doing("resize the page"):
            inner = self._size_window(screen)
            if self._staged:
                self._script(_SIZE_STAGE, width, height)
            elif inner != (width, height):
                self._screen = replace(screen, width=inner[0], height=inner[1])
                raise CouldNotRun(
                    f"{self._name}'s window cannot shrink to {width}×{height} in mid-play: it stops at "
                    f"{inner[0]}×{inner[1]}. A recording that starts at a size below that can take any size."
                )
        self._screen = screen

    def screenshot(self) -> bytes:
        with self._session.doing("take a screenshot"):
            return pixels.fit(self._session.browser.get_screenshot_as_png(), self._shown(), self._scale)

    def perform(self, gesture: InputAction) -> None:
        if self.build.startswith("WebKitGTK"):
            if gesture.kind.startswith("touch"):
                raise CouldNotRun("WebKitGTK's WebDriver has no trusted touch input.")
            if gesture.kind in ("down", "up") and gesture.button:
                raise CouldNotRun("WebKitGTK's WebDriver can release only the left mouse button.")
        with self._session.doing(f"perform {gesture.kind}"):
            if self._staged and not self._performed:
                self._script('document.getElementById("stage").contentWindow.focus()')
            self._performed = True
            self._session.browser.execute("actions", {"actions": actions.sources(gesture, self._mouse)})
            self._mouse = actions.mouse_after(gesture, self._mouse)
            if gesture.kind in ("down", "up") and not gesture.button:
                self._pressed = gesture.kind == "down"

    def alive(self) -> bool:
        try:
            with self._session.doing("answer"):
                return not self._closed and self._window in self._session.browser.window_handles
        except CouldNotRun:
            return False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._session.close()

    def _start(self, scale: float) -> None:
        with self._lock:
            if self._closed:
                raise CouldNotRun(f"{self._name} has been closed.")
            self._session = WebDriverSession(self._launch, self._build)
        self._gtk_scale = math.ceil(scale)
        self._screen = self._mouse = None
        self._staged = self._performed = self._pressed = False
        try:
            self._session.start(scale)
            with self._session.doing("start"):
                browser = self._session.browser
                self._window = browser.current_window_handle
                if not self._launch.headed and not self._launch.remote:
                    browser.set_window_rect(x=BESIDE_POINTER, y=0)
                self._scale: float = self._script("return devicePixelRatio")
                outer, (width, height) = browser.get_window_rect(), self._script(_INNER_SIZE)
                self._border = outer["width"] - width, outer["height"] - height
        except BaseException:
            self._session.close()
            raise

    def _shown(self) -> Screen:
        if not self._screen:
            raise CouldNotRun(f"{self._name} has no page open.")
        return self._screen

    def _release(self) -> None:
        # WebKit's own release forgets the mouse button.
        if self._pressed and self._mouse:
            self.perform(InputAction("up", *self._mouse))
        self._session.browser.execute("clearActionState")
        self._performed, self._mouse = False, None

    def _blank(self) -> None:
        self._session.browser.get("about:blank")
        self._await("return location.href", "about:blank", "leave the last page")

    def _size_window(self, screen: Screen) -> tuple[int, int]:
        """Size the window as near to the screen as it goes, and return the size of its page."""
        across, down = self._border
        outer = self._session.browser.set_window_rect(width=screen.width + across, height=screen.height + down)
        width, height = outer["width"] - across, outer["height"] - down
        if width < screen.width or height < screen.height:
            raise CouldNotRun(
                f"{self._name}'s window holds at most {width}×{height}, not {screen.width}×{screen.height}. "
                "Give it a larger display."
            )
        self._await(_INNER_SIZE, [width, height], f"resize its page to {width}×{height}")
        return width, height

    def _await(self, script: str, expected: object, what: str) -> None:
        deadline = time.monotonic() + self._launch.timeout
        while True:
            # A script that meets the page as it unloads gets no answer.
            with suppress(NoSuchFrameException, JavascriptException):
                if self._script(script) == expected:
                    return
            if time.monotonic() > deadline:
                raise CouldNotRun(f"{self._name} did not {what} within {self._launch.timeout:g} s.")
            time.sleep(0.002)

    def _script(self, source: str, *arguments: object) -> Any:
        return self._session.browser.execute_script(source, *arguments)
