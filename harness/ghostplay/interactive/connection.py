"""One browser's connection: a thread that does what its page asks, in order."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress

from msgspec.structs import replace

from ghostplay.errors import GhostplayError
from ghostplay.interactive.browser import ManualWorker
from ghostplay.project import Project
from ghostplay.protocol.actions import PageAction
from ghostplay.protocol.options import Options
from ghostplay.recorder import PendingRecording, Recorder
from ghostplay.recorder.recorder import FINAL_REPORT_SECONDS, how_to_recover
from ghostplay.trace.schema import Trace

Say = Callable[[str], object]
_RELOAD_SECONDS = 10


class Left(Exception):
    """The browser has gone, or given up what was being done."""


class Connection(ABC):
    def __init__(self, project: Project, worker: ManualWorker, say: Say) -> None:
        self.project, self.worker, self.browser, self._say = project, worker, worker.browser, say
        self.inbox: queue.SimpleQueue[PageAction] = queue.SimpleQueue()
        self._recorder: Recorder | None = None
        self._closing = self._is_saving = False
        self._predecessor: Connection | None = None
        self._is_replaced = threading.Event()
        self._unread: dict[str, object] | None = None
        """What became of a recording whose page had gone."""
        self._thread = threading.Thread(target=self._work, name="ghostplay-connection", daemon=True)

    @abstractmethod
    def attend(self) -> None:
        """Serve the page until `next_action` raises."""

    def start(self) -> None:
        self._thread.start()

    def hear(self, action: PageAction) -> None:
        if action.do == "leave":
            self.end("This page was closed.")
        elif action.do == "stop" and self._recorder and self._recorder.started.is_set():
            self._recorder.session.stop()
        else:
            self.inbox.put(action)

    def end(self, reason: str) -> None:
        self.browser.dismiss(reason)
        self.inbox.put(PageAction("leave"))

    def give_way_to(self, successor: "Connection") -> None:
        """The browser has opened the page again. The new page waits for this one's recording, and is told of it."""
        successor._predecessor = self
        self._is_replaced.set()
        self.end("This page is open in another tab now.")

    def comes_back(self) -> bool:
        """Whether a page that has gone was only being reloaded."""
        return self._is_replaced.wait(_RELOAD_SECONDS) and not self._closing

    def close(self) -> None:
        """Ghostplay is stopping. What is being played is kept, but not proven."""
        self._closing = True
        self._is_replaced.set()
        if (recorder := self._recorder) and recorder.started.is_set():
            recorder.session.stop()
            recorder.ended.wait(FINAL_REPORT_SECONDS)
        self.end("Ghostplay has stopped.")
        self._thread.join(2 * FINAL_REPORT_SECONDS)

    def next_action(self, timeout: float | None = None) -> PageAction | None:
        try:
            action = self.inbox.get(timeout=timeout)
        except queue.Empty:
            return None
        if action.do == "leave":
            self.inbox.put(action)
            raise Left
        return action

    def record(
        self,
        pending: PendingRecording,
        start: Trace,
        options: Options,
        catch_up: Callable[[Recorder], None] | None = None,
    ) -> bool:
        """Let the person play on from the end of `start`. Returns whether the config's rows then proved it."""
        self._is_saving = True
        try:
            return self._record_and_prove(pending, start, options, catch_up)
        finally:
            self._is_saving = False

    def _record_and_prove(
        self, pending: PendingRecording, start: Trace, options: Options, catch_up: Callable[[Recorder], None] | None
    ) -> bool:
        recording = pending.recording
        try:
            with Recorder(self.worker, pending, start, replace(options, controls=True), self._say) as recorder:
                self._recorder = recorder
                recorder.open()
                if catch_up:
                    catch_up(recorder)
                self.browser.show(mode="recording")
                self._say(f"{self.worker.name} is recording to {recording.trace_path}.")
                self._follow(recorder)
        finally:
            self._recorder = None
            self.browser.close()
        if recorder.cut:
            self._tell(recorder.what_is_kept(), good=False)
            return False
        self.browser.show(mode="proving")
        saved = f"Saved {recording.name}: {recorder.live.run.frames:,} frames"
        results = []
        if not self._closing:
            self._say(f"{saved}. Proving it.")
            # Ctrl-C closes the project under a proof.
            with suppress(CancelledError):
                results = self.project.prove(recording, recorder.live)
        failures = [f"{r.browser}: {r.outcome}. {r.message}" for r in results if r.outcome != "matched"]
        is_proven = bool(results) and not failures
        if is_proven:
            lines = [f"{saved}, proven on {', '.join(result.browser for result in results)}."]
        else:
            lines = [f"{saved}, but not proven. {how_to_recover(recording)}", *failures]
        self._tell("\n".join(lines), good=is_proven, recording=recording.name)
        return is_proven

    def _follow(self, recorder: Recorder) -> None:
        """A page keeps its play while the network is away, so it is waited for until it is known to have gone."""
        was_there = True

        def may_go_on() -> bool:
            nonlocal was_there
            if was_there and not self.browser.alive() and not self.browser.dismissed:
                self._say(
                    f"{self.worker.name} does not answer. Ghostplay waits for it. "
                    f"Unless it comes back, the recording is cut at frame {recorder.session.observation.frames:,}."
                )
            was_there = self.browser.alive()
            return not self.browser.dismissed

        recorder.follow(may_go_on)

    def _tell(self, text: str, **details: object) -> None:
        self._say(text)
        notice = {"text": text, **details}
        self._unread = notice if self.browser.dismissed or not details["good"] else None
        self.browser.show(notice=notice)

    def _await_predecessor(self) -> None:
        earlier, self._predecessor = self._predecessor, None
        if not earlier:
            return
        if earlier._is_saving:
            self.browser.show(mode="proving")
            earlier._thread.join()
        self.browser.show(notice=earlier._unread)

    def complain(self, error: GhostplayError) -> None:
        if self.browser.alive():
            self._say(f"{self.worker.name}: {error}")
        self.browser.show(notice={"text": str(error), "good": False})

    def _work(self) -> None:
        try:
            self._await_predecessor()
            self.attend()
        except Left:
            pass
        except BaseException:
            self.browser.dismiss("Ghostplay has met an error. See its terminal, and reload this page.")
            raise
        finally:
            self.worker.close()
