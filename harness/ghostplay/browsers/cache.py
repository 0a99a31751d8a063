"""Keeps browsers warm between projects, such as while a config is being edited, and starts some ahead of their use."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress

from ghostplay.browsers.discovery import find
from ghostplay.browsers.driver import Driver, Launch
from ghostplay.browsers.launching import driver_class, launch
from ghostplay.errors import CouldNotRun


class BrowserCache:
    def __init__(self) -> None:
        self._idle: defaultdict[Launch, list[Future[Driver]]] = defaultdict(list)
        self._lock = threading.Lock()

    def start(self, launches: Sequence[Launch]) -> None:
        """In the background. A browser that fails to start raises its error when it is taken."""
        for wanted in launches:
            # A missing browser is told of by the run that needs it.
            with suppress(CouldNotRun):
                driver_class(find(wanted))
                threading.Thread(target=_start, args=[wanted, self._add(wanted)], daemon=True).start()

    def take(self, wanted: Launch) -> Driver:
        while True:
            with self._lock:
                if not self._idle[wanted]:
                    break
                kept = self._idle[wanted].pop()
            if (driver := kept.result()).alive():
                return driver
            driver.close()
        return launch(wanted)

    def put_back(self, wanted: Launch, driver: Driver) -> None:
        self._add(wanted).set_result(driver)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, defaultdict(list)
        for browsers in idle.values():
            for kept in browsers:
                if not kept.exception():
                    kept.result().close()

    def _add(self, wanted: Launch) -> Future[Driver]:
        with self._lock:
            self._idle[wanted].append(Future())
            return self._idle[wanted][-1]


def _start(wanted: Launch, started: Future[Driver]) -> None:
    try:
        started.set_result(launch(wanted))
    except BaseException as error:
        started.set_exception(error)
