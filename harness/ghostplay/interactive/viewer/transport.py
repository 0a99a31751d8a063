"""Brings a replay to any frame. It runs only forward, so going back opens it anew."""

from contextlib import ExitStack

from ghostplay.compare.verdict import Verdict
from ghostplay.interactive.viewer.timeline import Timeline
from ghostplay.protocol.options import Options, Plan
from ghostplay.replay.playback import Playback
from ghostplay.replay.worker import BrowserWorker

STRIDE = 300
"""A long seek goes this many frames at a time, so that it shows progress and can be redirected."""
# Painting is left out of a long seek, but not of this many frames before its end.
_PAINTED = 60
# Leaving painting out is taken to be at least this many times quicker.
_GAIN = 4


class Transport:
    def __init__(self, worker: BrowserWorker, timeline: Timeline) -> None:
        self._worker, self._timeline, self._judge = worker, timeline, timeline.judge(worker)
        self._skippable = timeline.skippable()
        self._open = ExitStack()
        self.failure: Verdict | None = None
        """The earliest difference from the golden that a run has shown."""
        self.close()

    def close(self) -> None:
        self._open.close()
        self.playback: Playback | None = None
        self._skipped = 0
        self._has_parted = False

    @property
    def plan(self) -> Plan:
        """The painting that the open replay leaves out."""
        return {surface: [(first, self._skipped)] for surface, first in self._skippable.items() if self._skipped}

    def is_at(self, frame: int) -> bool:
        return self.playback is not None and self.playback.frame == frame

    def is_near(self, frame: int) -> bool:
        """Whether one stride of the open replay gets there."""
        return self.playback is not None and 0 <= frame - self.playback.frame <= STRIDE

    def stride(self, target: int) -> None:
        """Go towards `target`. The replay is left closed if its picture there would be wrong."""
        skip = self._last_to_skip(target)
        if playback := self.playback:
            is_slower = skip - max(playback.frame, self._skipped) > max(STRIDE, skip // _GAIN)
            if playback.frame > target or self._skipped > skip or is_slower:
                self.close()
        if not (playback := self.playback):
            self._skipped = skip
            playback = self._open.enter_context(self._worker.play(self._timeline.trace, Options(skip=self.plan)))
            self.playback = playback
        playback.run_to(min(target, playback.frame + STRIDE))
        self._compare(playback)
        if self._skipped > self._last_to_skip(target):
            self.close()
        elif self._skipped and playback.frame == target and self._lacks_paint(playback):
            self._skippable = {}
            self.close()

    def _last_to_skip(self, target: int) -> int:
        """The golden's proof that a surface needs no older painting holds only while the game draws as it did then."""
        last = min(target, (self.failure and self.failure.frame) or target) - _PAINTED
        return last if last > STRIDE and self._skippable else 0

    def _lacks_paint(self, playback: Playback) -> bool:
        run = playback.observation
        if not run.painted:
            playback.try_screenshot(playback.frame)
        (needed_from,) = run.painted.values()
        is_stale = any(needed_from.get(surface, 0) <= self._skipped for surface in self._skippable)
        return is_stale or "read-skipped-paint" in run.traits

    def _compare(self, playback: Playback) -> None:
        """Each run is compared afresh, since the game's files may have changed."""
        if not self._judge or self._has_parted:
            return
        verdict = self._judge(playback.observation)
        self._has_parted = bool(verdict.frame)
        if self._has_parted:
            self.failure = verdict
        elif self.failure and (self.failure.frame or 0) <= playback.frame:
            self.failure = None
