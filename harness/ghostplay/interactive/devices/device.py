"""One device's connection: it replays every recording as it arrives, and then what its owner asks for."""

from statistics import fmean
from typing import Any

from msgspec.structs import replace

from ghostplay.compare.result import Result
from ghostplay.errors import GhostplayError
from ghostplay.goldens.store import read_goldens
from ghostplay.interactive.browser import ManualWorker
from ghostplay.interactive.connection import Connection, Say
from ghostplay.interactive.devices.matrix import Matrix
from ghostplay.project import Project
from ghostplay.protocol.actions import PageAction
from ghostplay.protocol.options import Options
from ghostplay.recorder import PendingRecording, new_header
from ghostplay.replay.cell import unplayed
from ghostplay.replay.judge import judge
from ghostplay.replay.recordings import Recording
from ghostplay.trace.schema import Trace


class Device(Connection):
    def __init__(self, project: Project, worker: ManualWorker, say: Say, matrix: Matrix) -> None:
        super().__init__(project, worker, say)
        self._matrix = matrix
        self._cells: dict[str, dict[str, Any]] = {}
        self._waiting: list[Recording] = []

    def attend(self) -> None:
        name = self.worker.name
        self._matrix.devices.add(name)
        self._say(f"{name} has joined.")
        self.browser.show(name=name)
        action: PageAction | None = PageAction("replay")
        while True:
            try:
                if action and action.do == "replay":
                    self._waiting, self._cells = [], {}
                    self._queue(self._matrix.recordings())
                elif action and action.do == "record":
                    self._record(action)
                elif self._waiting:
                    self._replay(self._waiting[0])
            except GhostplayError as error:
                self.complain(error)
            self.browser.show(mode="replaying" if self._waiting else "idle", cells=list(self._cells.values()))
            action = self._next()

    def _next(self) -> PageAction | None:
        if self._waiting and not self.browser.alive():
            left, self._waiting = len(self._waiting), []
            if not self.comes_back():
                self._say(f"{self.worker.name} left with {left} still to replay.")
                self._matrix.finished.put(self.worker.name)
        return self.next_action(0 if self._waiting else None)

    def _queue(self, recordings: list[Recording]) -> None:
        """Until a cell has run it is an error, so that a device that leaves early does not pass."""
        self._waiting += recordings
        self._cells |= {recording.name: {"recording": recording.name} for recording in recordings}
        self._matrix.add(self._error(recording, "The device did not finish it.") for recording in recordings)

    def _error(self, recording: Recording, message: str) -> Result:
        return unplayed(recording.name, self.worker.name, message, self.browser.build)

    def _replay(self, recording: Recording) -> None:
        try:
            result = judge(self.worker, recording, read_goldens(recording.folder), Options())
        except GhostplayError as error:
            result = self._error(recording, str(error))
        # A page that was reloaded is a new connection by now, with results of its own.
        if result.outcome == "error" and not self.browser.alive():
            return
        self._waiting.remove(recording)
        self._matrix.add([result])
        times = result.frame_ms
        pace = f"{fmean(times):.2f} ms a frame, at worst {max(times):.2f}" if times else ""
        self._cells[recording.name] |= {"outcome": result.outcome, "message": result.message, "pace": pace}
        self._say(f"{recording.name} on {result.browser}: {', '.join(filter(None, [result.outcome, pace]))}")
        if not self._waiting:
            self.browser.close()
            self._matrix.finished.put(self.worker.name)

    def _record(self, action: PageAction) -> None:
        config = self.project.config
        try:
            pending = PendingRecording(config, action.name)
        except GhostplayError as error:
            return self.browser.show(refusal=str(error))
        header = new_header(config.game, self.worker.row)
        header = replace(header, touch=header.touch or action.touch)
        if action.viewport:
            header = replace(header, viewport=action.viewport, scale=action.scale)
        self.browser.show(mode="recording", notice=None)
        if self.record(pending, Trace(header, [], 0), Options()):
            self._queue([recording for recording in self._matrix.recordings() if recording.name == action.name])
        return None
