"""A browser that came by itself. Its page shows what it is told to, the game's frame among it."""

import itertools
import threading
import time
from typing import Any

from ghostplay.browsers.driver import Driver, InputAction, Screen
from ghostplay.config.schema import Config, Row
from ghostplay.errors import CouldNotRun
from ghostplay.replay.worker import BrowserWorker

_LONGEST_WATCH = 10


class ManualBrowser(Driver):
    def __init__(self, build: str, timeout: float) -> None:
        """A page that has not been heard from for `timeout` seconds is gone, as on a phone that went to sleep."""
        self.build, self._timeout = build, timeout
        self._changed = threading.Condition()
        self._parts: dict[str, tuple[int, Any]] = {}
        self._version = 0
        self._runs = itertools.count()
        self._heard = time.monotonic()
        self.dismissed = False
        """Unlike a page that is only silent, it cannot come back."""

    def show(self, **parts: Any) -> None:
        with self._changed:
            self._version += 1
            self._parts |= {name: (self._version, value) for name, value in parts.items()}
            self._changed.notify_all()

    def watch(self, known: int) -> dict[str, Any]:
        """Wait for parts that are newer than the version that the page has."""
        with self._changed:
            self._changed.wait_for(lambda: self._version > known, _LONGEST_WATCH)
            self._heard = time.monotonic()
            parts = {name: value for name, (version, value) in self._parts.items() if version > known}
            return {"version": self._version, "parts": parts}

    def dismiss(self, reason: str) -> None:
        self.dismissed = True
        self.show(stage=None, dismissed=reason)

    def open(self, url: str, screen: Screen) -> None:
        if not self.alive():
            raise CouldNotRun(f"{self.build} has left.")
        self.show(stage={"run": next(self._runs), "url": url, "size": (screen.width, screen.height)})

    def resize(self, width: int, height: int) -> None:
        if stage := self._parts["stage"][1]:
            self.show(stage=stage | {"size": (width, height)})

    def screenshot(self) -> None:
        return None

    def perform(self, gesture: InputAction) -> None:
        raise CouldNotRun(f"{self.build} has no driver to send trusted input.")

    def alive(self) -> bool:
        return not self.dismissed and time.monotonic() - self._heard < _LONGEST_WATCH + self._timeout

    def close(self) -> None:
        """The browser is its owner's. Only the game goes."""
        self.show(stage=None)


class ManualWorker(BrowserWorker):
    """Its game is served on the port through which the browser came."""

    why_silent = "the device may be asleep or off the network, or the game may loop forever"

    def __init__(self, config: Config, name: str, row: Row, browser: ManualBrowser) -> None:
        self.browser = browser
        super().__init__(config, name, row)

    def _listen(self) -> str:
        return ""

    def _start_browser(self) -> Driver:
        return self.browser
