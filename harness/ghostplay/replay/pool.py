"""Keeps each row's browsers warm, and spreads work over them."""

import math
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

from ghostplay.browsers.cache import BrowserCache
from ghostplay.config.schema import Config
from ghostplay.errors import CouldNotRun
from ghostplay.replay.jobs import usual_jobs
from ghostplay.replay.worker import BrowserWorker

T = TypeVar("T")
# Seconds. The slowest browser takes about this long to start.
_LAUNCH_SECONDS = 2
# One browser is done with fewer short jobs than this before a second could help.
_LONG_QUEUE = 4


class Pool:
    def __init__(self, config: Config, headed: bool = False, browser_cache: BrowserCache | None = None) -> None:
        self.config, self._headed, self._browser_cache = config, headed, browser_cache
        self.jobs = config.replay.jobs or usual_jobs()
        self.workers: list[BrowserWorker] = []
        self._running = threading.Semaphore(self.jobs)
        self._changed = threading.Condition()
        self._idle: defaultdict[str, list[BrowserWorker]] = defaultdict(list)
        self._lines: defaultdict[str, list[float]] = defaultdict(list)
        self._busy: Counter[str] = Counter()
        self._unbegun: Counter[str] = Counter()
        self._started: dict[str, float] = {}
        """When each row's first browser came up."""
        self._executors: dict[str, ThreadPoolExecutor] = {}
        self._closed = False

    @contextmanager
    def worker(self, row: str, queued: float | None = None) -> Iterator[BrowserWorker]:
        """Borrow one of the row's workers. Work that was `queued` at some time may wait for one that is in use."""
        with self._changed:
            if queued:
                self._await_turn(row, queued)
            if self._closed:
                raise CouldNotRun("The run was stopped.")
            if not self._idle[row]:
                self.workers.append(
                    BrowserWorker(self.config, row, self.config.rows[row], self._headed, self._browser_cache)
                )
                self._idle[row].append(self.workers[-1])
            worker = self._idle[row].pop()
            self._busy[row] += bool(queued)
        try:
            yield worker
        finally:
            with self._changed:
                self._idle[row].append(worker)
                self._busy[row] -= bool(queued)
                self._changed.notify_all()

    def _await_turn(self, row: str, queued: float) -> None:
        """Oldest first, or a thread that has just freed a worker would take it again and again."""
        line = self._lines[row]
        line.append(queued)
        arrived = time.monotonic()
        while not self._closed and (queued > min(line) or self._should_wait(row, queued, arrived)):
            self._changed.wait(_LAUNCH_SECONDS / 4)
        self._unbegun[row] -= 1
        line.remove(queued)
        self._changed.notify_all()

    def _should_wait(self, row: str, queued: float, arrived: float) -> bool:
        """A row gets another browser only when a core is free for it, and the queue has outlasted a launch."""
        if self._idle[row] or not self._busy[row]:
            return False
        if self._busy.total() >= self.jobs:
            return True
        since = queued if self._unbegun[row] >= _LONG_QUEUE else arrived
        waited = time.monotonic() - max(since, self._started.get(row, math.inf))
        return not self.config.replay.jobs and waited < _LAUNCH_SECONDS

    def submit(self, row: str, work: Callable[[BrowserWorker], T], among: int = 1) -> Future[T]:
        """Do `work` on one of the row's workers, in the background. `among` rows share the machine."""
        queued = time.monotonic()

        def run() -> T:
            with self.worker(row, queued) as worker:
                # Browsers start side by side. The work meets a failure to start again, and reports it.
                with suppress(CouldNotRun):
                    worker.driver()
                self._started.setdefault(row, time.monotonic())
                with self._running:
                    return work(worker)

        with self._changed:
            if self._closed:
                raise CouldNotRun("The run was stopped.")
            if row not in self._executors:
                # A slow row takes over the cores of those that are done, up to twice its share.
                most = min(self.jobs, math.ceil(2 * self.jobs / among))
                self._executors[row] = ThreadPoolExecutor(most, f"ghostplay-{row}")
            self._unbegun[row] += 1
            return self._executors[row].submit(run)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for workers in self._executors.values():
            workers.shutdown(wait=False, cancel_futures=True)
        closing = [threading.Thread(target=worker.close) for worker in self.workers]
        for thread in closing:
            thread.start()
        for thread in closing:
            thread.join()
        for workers in self._executors.values():
            workers.shutdown()
