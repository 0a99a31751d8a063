"""Lets a script play the game through a Playwright page."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from ghostplay.errors import CouldNotRun
from ghostplay.recorder.take import LAST_WORDS, Take
from ghostplay.runs.lane import Lane, screen_of

if TYPE_CHECKING:
    from playwright.sync_api import Page

Script = Callable[["Page"], object]


def follow_script(lane: Lane, take: Take, script: Script) -> None:
    """The script has a thread of its own, as the caller's may hold another Playwright."""
    from ghostplay.browsers.footprint import Footprint
    from ghostplay.browsers.scripted import scripted_page

    done: Future[None] = Future()
    given_up = threading.Event()
    footprint = Footprint()

    def play() -> None:
        with scripted_page(lane.launch, screen_of(lane.row, take.header), footprint) as (page, _):
            page.goto(lane.url(take.header), wait_until="commit")
            # Playwright answers the page's dialogs only while one of its calls is waiting.
            while not take.started.is_set() and not given_up.is_set():
                page.wait_for_timeout(5)
            try:
                if not given_up.is_set():
                    script(page)
            finally:
                take.session.stop()
                while not take.ended.is_set() and not given_up.is_set() and not page.is_closed():
                    page.wait_for_timeout(5)
                if page.is_closed():
                    take.hear_out()

    def run() -> None:
        try:
            play()
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=run, name="ghostplay-script", daemon=True).start()
    try:
        while not done.done():
            if not take.session.poll(0.05) and not take.ended.is_set():
                take.session.check_progress()
    except KeyboardInterrupt:
        take.session.stop()
        take.ended.wait(LAST_WORDS)
        return
    finally:
        # A script that is still running learns from its next call that the browser has gone.
        given_up.set()
        footprint.clear()
        wait([done], LAST_WORDS)
    if error := done.exception():
        raise error if isinstance(error, CouldNotRun) else _failure(error)


def _failure(error: BaseException) -> CouldNotRun:
    steps = traceback.extract_tb(error.__traceback__)
    own = [step for step in steps if "site-packages" not in step.filename and step.filename != __file__]
    place = "".join(traceback.format_list(own)).rstrip()
    return CouldNotRun(f"The script failed with {type(error).__name__}: {error}\n{place}")
