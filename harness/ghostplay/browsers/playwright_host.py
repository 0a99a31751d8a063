"""One Playwright for all drivers, on a thread of its own.

Playwright's sync API binds to the calling thread, has calls that never time out, and cannot start beside
pytest-playwright's. Its async API on a private event loop has none of these limits.
"""

import asyncio
import atexit
import logging
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from playwright.async_api import Playwright, async_playwright

from ghostplay.browsers.process_group import clear_all

T = TypeVar("T")

_TIMEOUT = 5
_loop = asyncio.new_event_loop()
# When Node dies, Playwright also fails futures that nobody awaits. Each caller has had its own error by then.
_loop.set_exception_handler(lambda _, context: logging.getLogger(__name__).debug("%s", context))
_thread = threading.Thread(target=_loop.run_forever, name="ghostplay-playwright", daemon=True)
_thread.start()
_starting = asyncio.Lock()
_playwright: Playwright | None = None


def run(work: Coroutine[Any, Any, T], timeout: float) -> T:
    """The work's result. It is cancelled on a timeout or Ctrl-C."""
    future = asyncio.run_coroutine_threadsafe(work, _loop)
    try:
        return future.result(timeout)
    finally:
        future.cancel()


async def playwright() -> Playwright:
    """The shared Playwright, started anew if its Node process has died."""
    global _playwright
    async with _starting:
        if _playwright and not await _answers(_playwright):
            await _stop()
        if not _playwright:
            _playwright = await async_playwright().start()
        return _playwright


async def _answers(candidate: Playwright) -> bool:
    try:
        # The cheapest round trip that needs no browser. It sends no request.
        async with asyncio.timeout(_TIMEOUT):
            await (await candidate.request.new_context()).dispose()
    except Exception:
        return False
    return True


async def _stop() -> None:
    global _playwright
    stopping, _playwright = _playwright, None
    if stopping:
        with suppress(Exception):
            await asyncio.wait_for(stopping.stop(), _TIMEOUT)


@atexit.register
def _shut_down() -> None:
    clear_all()
    with suppress(TimeoutError):
        run(_stop(), _TIMEOUT)
    _loop.call_soon_threadsafe(_loop.stop)
    _thread.join()
    _loop.close()
