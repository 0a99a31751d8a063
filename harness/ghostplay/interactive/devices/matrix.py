"""The results of all devices, as they come in."""

import queue
import threading
from collections.abc import Iterable, Sequence

from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.result import Result
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.replay.recordings import Recording, find_recordings, with_traces_read


class Matrix:
    def __init__(self, config: Config, names: Sequence[str] = (), tags: Sequence[str] = ()) -> None:
        self._config, self._names, self._tags = config, names, tags
        self._cells: dict[tuple[str, str], Result] = {}
        self._lock = threading.Lock()
        self.devices: set[str] = set()
        """The rows of those that have joined."""
        self.finished: queue.SimpleQueue[str] = queue.SimpleQueue()
        """A device's row, each time that it has been through the recordings."""
        with_traces_read(self.recordings())

    def recordings(self) -> list[Recording]:
        """As they are on disk now. There may be none, since a phone can make the first."""
        try:
            return find_recordings(self._config, self._names, self._tags)
        except BadInput:
            if self._names or self._tags:
                raise
            return []

    def add(self, results: Iterable[Result]) -> None:
        with self._lock:
            self._cells |= {(result.recording, result.browser): result for result in results}

    def results(self) -> list[Result]:
        """By recording, with the config's rows before the devices."""
        with self._lock:
            results = sorted(self._cells.values(), key=lambda cell: (cell.recording, cell.browser in self.devices))
            return weigh_rows(results)
