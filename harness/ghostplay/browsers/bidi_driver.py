"""Drives a stock Firefox over plain WebDriver BiDi, which Playwright cannot do with every release."""

import base64
import itertools
import json
import re
import socket
import sys
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from ghostplay.browsers import actions, firefox_profile, forwarder, pixels
from ghostplay.browsers.discovery import Build
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Driver, InputAction, Launch, Screen
from ghostplay.browsers.firefox_prefs import BARE_WINDOW, BARE_WINDOW_STYLE, preferences, proxy_preferences
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.errors import CouldNotRun

_LISTENING = re.compile(r"WebDriver BiDi listening on (ws://\S+)\s")


class BidiDriver(Driver):
    # Firefox draws the page afresh, but takes a WebGL canvas's front buffer, which only a real frame fills.
    from_window = "webgl"

    def __init__(self, launch: Launch, build: Build) -> None:
        self._launch = launch
        self._ids = itertools.count(1)
        self._screen: Screen | None = None
        self._mouse: tuple[float, float] | None = None
        self._performed = False
        assert build.executable
        self._executable = build.executable
        self._process_group = ProcessGroup()
        self._profile = self._process_group.folder / "profile"
        self._connection = ExitStack()
        try:
            self._connect(self._start())
            dialogs = "ignore" if launch.headed else "dismiss"
            wishes = {"unhandledPromptBehavior": {"default": dialogs, "beforeUnload": "accept"}}
            session = self._send("session.new", capabilities={"alwaysMatch": wishes})
            self.build = f"Firefox {session['capabilities']['browserVersion']} ({build.source})"
            # The first tab leaves the focus in the address bar.
            self._tab = self._send("browsingContext.getTree", maxDepth=0)["contexts"][0]["context"]
            self._replace_tab()
            firefox_profile.drop_if_outdated(self._executable, self._profile)
        except BaseException:
            self.close()
            raise

    @classmethod
    def prepare(cls, launch: Launch, build: Build) -> None:
        assert build.executable
        if launch.headed or not firefox_profile.is_wanted(build.executable):
            return
        with closing(cls(launch, build)) as blank, suppress(CouldNotRun):
            # Firefox writes its caches as it quits.
            blank._send("browser.close")
            if blank._process_group.await_end(launch.timeout):
                firefox_profile.keep(build.executable, blank._profile)

    def open(self, url: str, screen: Screen) -> None:
        if self._performed:
            self._send("input.releaseActions", context=self._tab)
            # Firefox waits for the old tab's `visibilitychange`, which the runtime keeps from everyone.
            self._send("browsingContext.navigate", context=self._tab, url="about:blank", wait="complete")
            # Only a new tab forgets where the mouse was.
            self._replace_tab()
        if self._screen and ("#" in url or screen != self._screen):
            # With a fragment, a navigation may only scroll. And the last page is not to see the next one's size.
            self._send("browsingContext.navigate", context=self._tab, url="about:blank", wait="complete")
        if screen != self._screen:
            self._size(screen)
        self._send("browsingContext.navigate", context=self._tab, url=self._process_group.url_for(url), wait="none")

    def fill_window(self, url: str) -> None:
        # Firefox does not fit its window to a viewport, and would cut the page off on a small display.
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="none")

    def resize(self, width: int, height: int) -> None:
        self._size(replace(self._shown(), width=width, height=height))

    def screenshot(self) -> bytes:
        shot = self._send("browsingContext.captureScreenshot", context=self._tab)
        return pixels.fit(base64.b64decode(shot["data"]), self._shown())

    def perform(self, gesture: InputAction) -> None:
        self._performed = True
        self._send("input.performActions", context=self._tab, actions=actions.sources(gesture, self._mouse))
        self._mouse = actions.mouse_after(gesture, self._mouse)

    def alive(self) -> bool:
        try:
            self._send("browsingContext.getTree", root=self._tab, maxDepth=0)
        except CouldNotRun:
            return False
        return True

    def close(self) -> None:
        self._process_group.clear()
        with suppress(IndexError):  # Two threads may empty the stack at once.
            self._connection.close()

    def _start(self) -> str:
        launch, folder, profile = self._launch, self._process_group.folder, self._profile
        firefox_profile.copy_to(profile, self._executable)
        prefs = preferences(launch) | proxy_preferences(launch) | ({} if launch.headed else BARE_WINDOW)
        prefs["network.socket.forcePort"] = f"{forwarder.PORT}={self._process_group.start_forwarder()}"
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in prefs.items()]
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        if not launch.headed:
            (profile / "chrome").mkdir()
            (profile / "chrome/userChrome.css").write_text(BARE_WINDOW_STYLE, encoding="utf-8")
        # Even a headless Firefox has WebGL only with a display.
        env = browser_environment(launch, folder, wants_x=True)
        # BiDi does not tell of a crashed tab, so the whole browser is to end with it.
        env |= {"MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_CRASHREPORTER_SHUTDOWN": "1"}
        # Otherwise its crash reporter would go through the user's own reports, whatever the profile.
        env["MOZ_APP_DATA"] = str(folder / "data")
        options = ["--no-remote", "--allow-downgrade", "--profile", str(profile), "--remote-debugging-port", "0"]
        self._process_group.start([self._executable, *options, *([] if launch.headed else ["--headless"])], env)
        found = self._process_group.await_ready(
            self._executable, lambda: _LISTENING.search(self._process_group.output()), launch.timeout
        )
        return f"{found[1]}/session"

    def _connect(self, url: str) -> None:
        try:
            self._socket = self._connection.enter_context(
                connect(
                    url,
                    proxy=None,
                    compression=None,
                    max_size=None,
                    ping_interval=None,
                    open_timeout=self._launch.timeout,
                    close_timeout=0,
                )
            )
        except (OSError, WebSocketException) as error:
            raise CouldNotRun(f"Could not connect to Firefox: {error}") from error

    def _replace_tab(self) -> None:
        last, self._tab = self._tab, self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.close", context=last)
        self._screen, self._mouse, self._performed = None, None, False

    def _shown(self) -> Screen:
        if not self._screen:
            raise CouldNotRun("Firefox has no page open.")
        return self._screen

    def _size(self, screen: Screen) -> None:
        viewport = {"width": screen.width, "height": screen.height}
        self._send("browsingContext.setViewport", context=self._tab, viewport=viewport, devicePixelRatio=screen.scale)
        self._screen = screen

    def _send(self, method: str, **params: Any) -> Any:
        sent, deadline = next(self._ids), time.monotonic() + self._launch.timeout
        try:
            self._socket.send(json.dumps({"id": sent, "method": method, "params": params}))
            if sys.platform == "linux":
                # Firefox holds back the end of a long answer until its start is acknowledged, which Linux puts off.
                self._socket.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            # An answer to a command that timed out may still arrive first.
            while (reply := json.loads(self._socket.recv(max(0, deadline - time.monotonic())))).get("id") != sent:
                pass
        except TimeoutError:
            raise CouldNotRun(f"Firefox did not answer within {self._launch.timeout:g} s ({method}).") from None
        except (OSError, WebSocketException) as error:
            raise CouldNotRun(f"Firefox has closed or crashed ({method}).") from error
        if reply["type"] == "error":
            raise CouldNotRun(f"Firefox refused {method}: {reply['error']}: {reply['message']}")
        return reply["result"]
