"""Keeps browsers warm between projects, such as while a config is being edited."""

import threading
from collections import defaultdict

from ghostplay.browsers.driver import Driver, Launch
from ghostplay.browsers.launching import launch


class BrowserCache:
    def __init__(self) -> None:
        self._idle: defaultdict[Launch, list[Driver]] = defaultdict(list)
        self._lock = threading.Lock()

    def take(self, wanted: Launch) -> Driver:
        while True:
            with self._lock:
                if not self._idle[wanted]:
                    break
                driver = self._idle[wanted].pop()
            if driver.alive():
                return driver
            driver.close()
        return launch(wanted)

    def put_back(self, wanted: Launch, driver: Driver) -> None:
        with self._lock:
            self._idle[wanted].append(driver)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, defaultdict(list)
        for drivers in idle.values():
            for driver in drivers:
                driver.close()
