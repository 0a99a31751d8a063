"""Drives any Chromium, Playwright's own Firefox and WebKit, and the browsers of a Playwright server."""

import asyncio
import base64
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserType, CDPSession, Page

from ghostplay.browsers import pixels, playwright_host
from ghostplay.browsers import playwright_options as options
from ghostplay.browsers.discovery import NAMES, Build
from ghostplay.browsers.driver import Driver, InputAction, Launch, Screen
from ghostplay.browsers.playwright_input import PlaywrightInput
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.errors import CouldNotRun

T = TypeVar("T")
_RESIZE_SECONDS = 0.2


class PlaywrightDriver(Driver):
    def __init__(self, launch: Launch, build: Build) -> None:
        self._launch = launch
        self.from_window = "webgl" if launch.engine == "firefox" else "nothing"
        # Playwright's own screenshot takes several round trips and compresses hard, and its scale is fixed for a
        # context. DevTools has neither limit, but cannot fit a window that a person sees around the viewport.
        self._direct = launch.engine == "chromium" and not launch.headed
        self._browser: Browser | None = None
        self._page: Page | None = None
        self._devtools: CDPSession | None = None
        self._input: PlaywrightInput | None = None
        self._screen: Screen | None = None
        self._lost = False
        self._process_group = ProcessGroup()
        try:
            chosen = {} if launch.remote else options.launch_options(launch, build, self._process_group)
            try:
                self._browser = self._run("start", self._start(chosen))
            finally:
                options.adopt_browser(self._process_group)
            self.build = options.describe(launch, build, self._browser.version)
            if self._direct:
                self._run("open a page", self._new_page(Screen(800, 600)))
        except BaseException:
            self.close()
            raise

    def open(self, url: str, screen: Screen) -> None:
        self._run("open the page", self._open(self._process_group.url_for(url), screen))

    def resize(self, width: int, height: int) -> None:
        self._run("resize the page", self._size(replace(self._shown()[1], width=width, height=height)))

    def screenshot(self) -> bytes:
        return pixels.fit(self._run("take a screenshot", self._shoot()), self._shown()[1])

    def perform(self, gesture: InputAction) -> None:
        self._run(f"perform {gesture.kind}", self._perform(gesture))

    def heap_size(self) -> int | None:
        if not self._devtools:
            return None
        self._run("collect garbage", self._devtools.send("HeapProfiler.collectGarbage"))
        usage = self._run("measure its memory", self._devtools.send("Runtime.getHeapUsage"))
        return sum(int(usage.get(part, 0)) for part in ("usedSize", "embedderHeapUsedSize", "backingStorageSize"))

    def alive(self) -> bool:
        if self._lost or not self._browser or not self._browser.is_connected():
            return False
        if not self._page:
            return True
        try:
            # The browser's own process answers this, so a busy page does not hold it up.
            self._run("answer", self._page.context.cookies("http://localhost/"))
        except CouldNotRun:
            return False
        return not self._lost and not self._page.is_closed()

    def close(self) -> None:
        self._lost = True
        browser, self._browser = self._browser, None
        # A remote browser has no process here, and macOS hides what would tell which one is Playwright's WebKit.
        if browser and not self._process_group.has_processes:
            with suppress(Exception):
                playwright_host.run(browser.close(), min(self._launch.timeout, 5))
        self._process_group.clear()

    def _run(self, doing: str, work: Coroutine[Any, Any, T]) -> T:
        name, timeout = NAMES[self._launch.engine], self._launch.timeout
        try:
            return playwright_host.run(work, timeout)
        except CouldNotRun:
            raise
        except TimeoutError:
            raise CouldNotRun(f"{name} did not {doing} within {timeout:g} s.") from None
        except Exception as error:  # When its Node process dies, Playwright raises a plain Exception.
            raise CouldNotRun(f"{name} could not {doing}: {options.explain(error)}") from error

    def _shown(self) -> tuple[Page, Screen]:
        if not self._page or not self._screen:
            raise CouldNotRun(f"{NAMES[self._launch.engine]} has no page open.")
        return self._page, self._screen

    async def _start(self, chosen: dict[str, Any]) -> Browser:
        kind: BrowserType = getattr(await playwright_host.playwright(), self._launch.engine)
        if self._launch.remote:
            return await kind.connect(self._launch.remote, **options.connect_options(self._launch))
        return await kind.launch(**chosen)

    async def _new_page(self, screen: Screen) -> None:
        if not self._browser:
            raise CouldNotRun(f"{NAMES[self._launch.engine]} has been closed.")
        if self._page:
            await self._page.context.close()
        chosen = {"no_viewport": True} if self._direct else options.context_options(screen)
        context = await self._browser.new_context(**chosen)
        context.set_default_timeout(0)
        page = await context.new_page()
        page.on("crash", self._on_crash)
        if self._launch.headed:
            # With no listener, Playwright would dismiss a dialog before the person has seen it.
            page.on("dialog", lambda _: None)
        self._devtools = await context.new_cdp_session(page) if self._launch.engine == "chromium" else None
        self._page, self._input, self._screen = page, None, None
        await self._accept_input(False)
        await self._touch_with_mouse(screen.touch)

    async def _accept_input(self, accept: bool) -> None:
        # A headless Chromium has a mouse of its own at the top left, which starts to hover after a change of size.
        if self._direct and self._devtools:
            await self._devtools.send("Input.setIgnoreInputEvents", {"ignore": not accept})

    async def _touch_with_mouse(self, enabled: bool) -> None:
        """A person who plays as on a touch screen has only a mouse."""
        if self._launch.headed and self._devtools:
            await self._devtools.send("Emulation.setEmitTouchEventsForMouse", {"enabled": enabled})

    def _on_crash(self, _: Page) -> None:
        self._lost = True

    async def _open(self, url: str, screen: Screen) -> None:
        last = self._screen
        same_device = last and (last.scale, last.touch) == (screen.scale, screen.touch)
        # Chromium keeps fonts as they were hinted for the last scale.
        is_fit = (not last or last.scale == screen.scale) if self._direct else same_device
        # Only a new page forgets where the mouse was, along with all that was held.
        if self._input or not is_fit:
            await self._new_page(screen)
        assert self._page
        if self._screen and ("#" in url or screen != self._screen):
            # With a fragment, a navigation may only scroll. And the last page is not to see the next one's size.
            await self._page.goto("about:blank", wait_until="commit")
        if screen != self._screen:
            await self._size(screen)
        await self._page.goto(url, wait_until="commit")

    async def _size(self, screen: Screen) -> None:
        assert self._page
        if self._direct and self._devtools:
            size = {"width": screen.width, "height": screen.height}
            device = {"screenWidth": screen.width, "screenHeight": screen.height, "deviceScaleFactor": screen.scale}
            await self._devtools.send("Emulation.setDeviceMetricsOverride", {**size, **device, "mobile": False})
            await self._devtools.send("Emulation.setTouchEmulationEnabled", {"enabled": screen.touch})
        else:
            await _set_viewport(self._page, screen.width, screen.height)
        self._screen = screen

    async def _perform(self, gesture: InputAction) -> None:
        if not self._input:
            self._input = PlaywrightInput(self._shown()[0], self._devtools)
            await self._accept_input(True)
            await self._touch_with_mouse(False)
        await self._input.perform(gesture)

    async def _shoot(self) -> bytes:
        page, _ = self._shown()
        if self._direct and self._devtools:
            shot = await self._devtools.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
            return base64.b64decode(shot["data"])
        # Hiding the caret would write to the game's DOM.
        return await page.screenshot(caret="initial")


async def _set_viewport(page: Page, width: int, height: int) -> None:
    """Playwright's Firefox waits for the `resize` event, which the runtime holds back until the driver is done."""
    sizing = asyncio.ensure_future(page.set_viewport_size({"width": width, "height": height}))
    try:
        while not (await asyncio.wait([sizing], timeout=_RESIZE_SECONDS))[0]:
            if await page.evaluate("[innerWidth, innerHeight]") == [width, height]:
                return
        sizing.result()
    finally:
        sizing.cancel()
