"""Lets a script play the game through a Playwright page."""

import math
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from ghostplay.errors import CouldNotRun, GhostplayError
from ghostplay.recorder.recorder import FINAL_REPORT_SECONDS, Recorder
from ghostplay.replay.rows import screen_of
from ghostplay.replay.worker import BrowserWorker

if TYPE_CHECKING:
    from playwright.sync_api import Page

Script = Callable[["Page"], object]
_NAVIGATIONS = ("goto", "reload", "go_back", "go_forward")


def follow_script(worker: BrowserWorker, recorder: Recorder, script: Script) -> None:
    """The script has a thread of its own, as the caller's may hold another Playwright."""
    from ghostplay.browsers.process_group import ProcessGroup
    from ghostplay.browsers.scripted import scripted_page

    done: Future[None] = Future()
    given_up, caught_up = threading.Event(), threading.Event()
    process_group = ProcessGroup()

    def play() -> None:
        with scripted_page(worker.launch, screen_of(worker.row, recorder.header), process_group) as (page, _):
            page.goto(process_group.url_for(worker.url(recorder.header)), wait_until="commit")
            if recorder.session.options.takeover:
                recorder.catch_up(
                    lambda: not given_up.is_set() and _is_open(page),
                    lambda width, height: page.set_viewport_size({"width": width, "height": height}),
                )
                recorder.take_over()
                caught_up.set()
            # Playwright answers the page's dialogs only while one of its calls is waiting.
            while not recorder.started.is_set() and not given_up.is_set():
                page.wait_for_timeout(5)
            try:
                if not given_up.is_set():
                    with _waiting_in_game_time(page, recorder), _waiting_for_pages(page, recorder):
                        script(page)
            finally:
                recorder.session.stop()
                while not recorder.ended.is_set() and not given_up.is_set() and not page.is_closed():
                    page.wait_for_timeout(5)
                if page.is_closed():
                    recorder.hear_out()

    def run() -> None:
        try:
            play()
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=run, name="ghostplay-script", daemon=True).start()
    try:
        while not done.done():
            # Until then, the session's news are for the other thread.
            if recorder.session.options.takeover and not caught_up.is_set():
                wait([done], 0.05)
            elif not recorder.session.poll(0.05) and not recorder.ended.is_set():
                recorder.session.check_progress()
    except KeyboardInterrupt:
        recorder.session.stop()
        recorder.ended.wait(FINAL_REPORT_SECONDS)
        return
    finally:
        # A script that is still running learns from its next call that the browser has gone.
        given_up.set()
        process_group.clear()
        wait([done], FINAL_REPORT_SECONDS)
    if error := done.exception():
        raise error if isinstance(error, CouldNotRun) else _failure(error)


@contextmanager
def _waiting_in_game_time(page: "Page", recorder: Recorder) -> Iterator[None]:
    """On a busy machine the game falls behind real time, and the script's next input would come too early."""
    # Asking the page would run Playwright's own code in it, which a game with a `Map` of its own breaks.
    run, wait_in_real_time = recorder.session.observation, page.wait_for_timeout

    def wait_for_timeout(timeout: float | timedelta) -> None:
        seconds = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout / 1000
        goal = run.frames + math.ceil(seconds * recorder.header.fps)
        wait_in_real_time(1000 * seconds)
        while run.frames < goal and not recorder.ended.is_set():
            wait_in_real_time(4)

    page.wait_for_timeout = wait_for_timeout  # type: ignore[method-assign]
    try:
        yield
    finally:
        del page.wait_for_timeout


@contextmanager
def _waiting_for_pages(page: "Page", recorder: Recorder) -> Iterator[None]:
    """Playwright's Firefox would wait for the real `load` event, which the runtime keeps from everyone."""

    def until_started(navigate: Callable[..., object]) -> Callable[..., object]:
        def go(*args: object, wait_until: str | None = None, **settings: object) -> object:
            pages, is_loading = recorder.pages, wait_until in (None, "load")
            response = navigate(*args, wait_until="commit" if is_loading else wait_until, **settings)
            # A move within the page has no response.
            while is_loading and response and recorder.pages == pages and not recorder.ended.is_set():
                page.wait_for_timeout(1)
            return response

        return go

    names = _NAVIGATIONS if _engine_of(page) == "firefox" else ()
    with ExitStack() as stack:
        for name in names:
            setattr(page, name, until_started(getattr(page, name)))
            stack.callback(delattr, page, name)
        yield


def _engine_of(page: "Page") -> str:
    return page.context.browser.browser_type.name if page.context.browser else ""


def _is_open(page: "Page") -> bool:
    """Playwright learns that a page has gone only during one of its calls."""
    from playwright.sync_api import Error

    with suppress(Error):
        page.wait_for_timeout(1)
        return True
    return False


@contextmanager
def as_script_failure() -> Iterator[None]:
    try:
        yield
    except GhostplayError:
        raise
    except Exception as error:
        raise _failure(error) from error


def _failure(error: BaseException) -> CouldNotRun:
    steps = traceback.extract_tb(error.__traceback__)
    own = [step for step in steps if "site-packages" not in step.filename and step.filename != __file__]
    place = "".join(traceback.format_list(own)).rstrip()
    return CouldNotRun(f"The script failed with {type(error).__name__}: {error}\n{place}")
