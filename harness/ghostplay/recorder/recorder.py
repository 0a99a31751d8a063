"""One attempt at a recording: it moves what the page reports onto the disk."""

import shlex
import threading
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import Self

from ghostplay.compare.notes import run_notes
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.batch import Batch
from ghostplay.protocol.commands import GoOn, Run, TakeOver
from ghostplay.protocol.options import Options
from ghostplay.protocol.traits import Traits
from ghostplay.recorder.pending import PendingRecording
from ghostplay.recorder.stretch import Stretch
from ghostplay.replay.recordings import Recording
from ghostplay.replay.rows import screen_of
from ghostplay.replay.update import LiveRun
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.session import Stuck
from ghostplay.trace.file import Journal, write_trace
from ghostplay.trace.held import releases
from ghostplay.trace.schema import Trace
from ghostplay.trace.secrets import Scrubber

FINAL_REPORT_SECONDS = 3
"""Seconds that a page is given to report its last frames."""


def how_to_recover(recording: Recording) -> str:
    return f"`ghostplay replay --update {shlex.quote(recording.name)}` makes its goldens."


class Recorder:
    """Leaving it as a context ends the play and keeps the recording, after Ctrl-C too."""

    live: LiveRun
    cut: str | None = None
    """Once it has been left: what to tell the user, if the end of the play never arrived."""

    def __init__(
        self,
        worker: BrowserWorker,
        pending: PendingRecording,
        start: Trace,
        options: Options,
        on_note: Callable[[str], object],
        stretch: Stretch | None = None,
    ) -> None:
        """The play goes on from the end of `start`, which is empty unless the options ask for a take-over.

        `on_note` hears at once of what may spoil the play, such as a host that was blocked. With a `stretch`, the
        input after it is added when the play has ended.
        """
        self.header = start.header
        self.started, self.ended = threading.Event(), threading.Event()
        self.pages = 0
        """How many have begun to take input."""
        self._whole = threading.Event()
        """Set while the page's latest word is that it has ended or is closing."""
        self._worker, self._pending, self._stretch = worker, pending, stretch
        self._journal = Journal(pending.written.trace_path, start.header)
        self._journal.extend(start.events, 0)
        self._scrubber = Scrubber()
        # Each is said once.
        self._on_note = cache(on_note)
        self.session = worker.serve(start, options, self._keep)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trail: object) -> bool:
        interrupted = isinstance(error, KeyboardInterrupt)
        try:
            self.session.stop()
            if interrupted and self.started.is_set():
                self.ended.wait(FINAL_REPORT_SECONDS)
        finally:
            self._close()
        if not self._whole.is_set():
            name, frames = self._pending.recording.name, self.live.run.frames
            self.cut = f"The recording {name} was cut at frame {frames:,}: the end of the play is missing."
        if isinstance(error, CouldNotRun) and self.live.run.frames:
            raise self._with_what_is_kept(error) from error
        if error and not interrupted:
            return False
        if not self.live.run.frames:
            raise CouldNotRun("The recording ended before the game's first frame, so there is nothing to save.")
        try:
            if self._stretch:
                write_trace(self._journal.path, self._stretch.completed(self._journal.trace))
            if aside := self._pending.keep():
                self._on_note(f"The recording that this one replaces is kept in {aside}.")
        except CouldNotRun as failure:
            raise self._with_what_is_kept(failure) from failure
        return interrupted

    def _with_what_is_kept(self, error: CouldNotRun) -> CouldNotRun:
        return CouldNotRun(f"{error}\n{self.what_is_kept()}")

    def what_is_kept(self) -> str:
        """For a play that is not proven."""
        written = self._pending.written
        opening = f"{self.cut} What came before" if self.cut else "What was played"
        return f"{opening} is kept in {written.trace_path}. {how_to_recover(written)}"

    def open(self) -> None:
        self._worker.driver().open(self._worker.url(self.header), screen_of(self._worker.row, self.header))

    def catch_up(self, is_alive: Callable[[], bool], resize: Callable[[int, int], object]) -> None:
        """Replay the kept frames at full speed."""
        self.session.send(Run(self.session.trace.frames, screenshot=False, present="nothing"))
        while size := self.session.wait(is_alive).resize:
            resize(*size)
            self.session.send(GoOn())
        if self._stretch and (frame := self._stretch.departure(self.session.observation)):
            self._on_note(f"The kept play differs from its golden from frame {frame:,}. New goldens will accept that.")

    def take_over(self) -> None:
        kept = self.session.trace
        self.session.send(TakeOver(releases(kept.events, kept.frames + 1)))

    def follow(self, may_go_on: Callable[[], bool] | None = None) -> None:
        """Until the person stops or the window goes. Nothing times out: they may be thinking over a dialog."""
        may_go_on = may_go_on or self._worker.driver().alive
        while not self.session.poll(0.2):
            if not may_go_on():
                self.hear_out()
                return
            if not self.started.is_set():
                try:
                    self.session.check_progress()
                except Stuck as stuck:
                    self._on_note(str(stuck))

    def hear_out(self) -> None:
        """The news that a page has closed may overtake its last words."""
        if self.started.is_set():
            self._whole.wait(FINAL_REPORT_SECONDS)

    def _keep(self, batch: Batch) -> None:
        if not self._worker.config.game.keep_secrets:
            self._scrubber.learn([*batch.secrets, *self.session.cookies.credentials])
            self._scrubber.learn_named(batch.named_values)
            self._scrubber.scrub(batch.events)
            self._scrubber.masked |= bool(batch.secrets)
        if batch.blocked or batch.notes:
            for note in run_notes(self.session.observation):
                self._on_note(note)
        traits = Traits(batch.traits)
        if "started" in traits:
            self.pages += 1
            self.started.set()
        # A take-over that is given up before its first live frame leaves nothing.
        self._journal.extend(batch.events, self.session.observation.frames if self.started.is_set() else 0)
        if batch.ended or "leaving" in traits:
            self._whole.set()
        elif (batch.states or "started" in traits) and not self.ended.is_set():
            self._whole.clear()
        if batch.ended:
            self.ended.set()

    def _rewrite(self) -> None:
        try:
            self._journal.rewrite()
        except CouldNotRun as error:
            raise CouldNotRun(f"{error} It still holds a secret that was to be masked, so do not share it.") from error

    def _close(self) -> None:
        self.session.close()
        with closing(self._journal):
            # A token may show what it is only later, when the game sends it back in a header.
            trace = self._journal.trace
            if not self._worker.config.game.keep_secrets and self._scrubber.scrub(trace.events):
                self._rewrite()
        run = self.session.observation
        for digests in (run.states, run.drawings, run.random_calls, run.calls):
            del digests[self._journal.trace.frames :]
        self.live = LiveRun(self._worker.name, run, self._scrubber.masked)
