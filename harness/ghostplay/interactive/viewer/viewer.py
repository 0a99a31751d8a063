"""Does what the viewer's page asks, and tells it where the replay stands."""

import time
from contextlib import suppress

from ghostplay.errors import BadInput, GhostplayError
from ghostplay.interactive.browser import ManualWorker
from ghostplay.interactive.connection import Connection, Left, Say
from ghostplay.interactive.viewer.timeline import Timeline
from ghostplay.interactive.viewer.transport import STRIDE, Transport
from ghostplay.interactive.viewer.verdict import Badge, RowCheck
from ghostplay.project import Project
from ghostplay.protocol.actions import PageAction
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.recorder import PendingRecording, Recorder
from ghostplay.replay.playback import Playback
from ghostplay.trace.splice import up_to

_SPEEDS = (0.01, 100)
# Seconds. A browser that cannot keep up plays slower, instead of in ever longer leaps.
_LONGEST_LEAP = 0.25
_ERRORS_SHOWN = 20


class Viewer(Connection):
    def __init__(
        self, project: Project, worker: ManualWorker, say: Say, timeline: Timeline, frame: int, force: bool
    ) -> None:
        """With `force`, a take-over may keep play that differs from its golden."""
        super().__init__(project, worker, say)
        self._speed, self._force = 1.0, force
        self._load(timeline, frame)

    def attend(self) -> None:
        while True:
            try:
                self._advance()
                timeout = self._idle_time()
                while action := self.next_action(timeout):
                    self._obey(action)
                    timeout = 0
            except GhostplayError as error:
                self.complain(error)
                self._transport.close()
                self._playing, self._halted = False, True
                self.browser.show(mode="halted", stage=None)

    def _load(self, timeline: Timeline, frame: int) -> None:
        self._timeline, self._transport = timeline, Transport(self.worker, timeline)
        self._rows = RowCheck(self.project, timeline.recording, lambda: self.inbox.put(PageAction("refresh")))
        self._playing = False
        self._aim(frame)
        self._opens_at = int(self._position)
        self.browser.show(timeline=timeline.facts(), mode="seeking")

    def _aim(self, frame: float) -> None:
        self._position = min(max(frame, 0), self._timeline.trace.frames)
        """In frames. While playing it moves with real time."""
        self._moved = time.monotonic()
        self._halted = False
        self._opens_at = 0
        self._before: object = None
        """The state one frame before the one at which the viewer opened, against which that frame is marked."""

    def _obey(self, action: PageAction) -> None:
        frame = int(self._position)
        if action.do in ("step", "skip", "record"):
            self._playing = False
        if action.do == "seek":
            self._aim(action.frames)
        elif action.do == "step":
            self._aim(frame + action.frames)
        elif action.do == "skip":
            self._aim(self._timeline.inputs.beside(frame, action.frames))
        elif action.do == "toggle":
            self._playing = not self._playing
            self._aim(0 if self._playing and frame == self._timeline.trace.frames else frame)
        elif action.do == "speed":
            self._speed = min(max(action.speed, _SPEEDS[0]), _SPEEDS[1])
        elif action.do == "open":
            self._transport.close()
            self._load(Timeline(self.project.config, self.project.recordings([action.name])[0]), frame)
        elif action.do == "record":
            self._take_over(action.name, frame)

    def _is_there(self) -> bool:
        return self._transport.is_at(int(self._position))

    def _idle_time(self) -> float | None:
        if self._halted or (self._is_there() and not self._playing):
            return None
        if not self._is_there():
            return 0
        until_next = (1 - self._position % 1) / (self._timeline.trace.header.fps * self._speed)
        return max(0, self._moved + until_next - time.monotonic())

    def _advance(self) -> None:
        if self._halted:
            return
        trace, transport = self._timeline.trace, self._transport
        if self._playing and self._is_there():
            elapsed = time.monotonic() - self._moved
            rate = trace.header.fps * self._speed
            self._aim(self._position + min(elapsed * rate, max(1, _LONGEST_LEAP * rate), STRIDE))
        target = int(self._position)
        if is_seek := not transport.is_near(target):
            self.browser.show(mode="seeking", target=target)
        transport.stride(target - bool(self._opens_at))
        if self._opens_at and transport.playback and transport.is_at(target - 1):
            self._opens_at, self._before = 0, transport.playback.state
            transport.stride(target)
        if is_seek:
            self._moved = time.monotonic()
        if transport.playback:
            self._playing &= transport.playback.frame < trace.frames
            self._show(transport.playback)

    def _show(self, playback: Playback) -> None:
        run, frame = playback.observation, playback.frame
        broken = [rule for rule in run.violations if rule.kind != "unchecked"]
        now = {
            "frame": frame,
            "state": playback.state,
            "before": self._before,
            "randomCalls": run.random_calls[-1] if run.random_calls else 0,
            "calls": run.calls[-1] if run.calls else 0,
            "errors": [*broken, *run.errors][:_ERRORS_SHOWN],
            "inputs": self._timeline.inputs.at(frame),
            "verdict": self._badge(run),
        }
        mode = "seeking" if not self._is_there() else "playing" if self._playing else "paused"
        self.browser.show(now=now, mode=mode, target=int(self._position))

    def _badge(self, run: Observation) -> Badge:
        timeline = self._timeline
        if timeline.has_goldens:
            self._rows.follow(run.files)
            return self._rows.badge(self._transport.failure)
        if failure := timeline.failure:
            return Badge(f"Found: {failure.kind} at frame {failure.frame}", "bad", failure.message, failure.frame)
        return Badge("No golden", "dim")

    def _check_kept_play(self, frame: int) -> None:
        """A take-over makes goldens of all that it keeps, which would accept a regression unseen."""
        if self._force or not self._timeline.has_goldens:
            return
        while not self._transport.is_at(frame):
            self._transport.stride(frame)
        assert self._transport.playback
        self._rows.follow(self._transport.playback.observation.files)
        self._rows.wait()
        badge = self._rows.badge(self._transport.failure)
        if badge.frame and badge.frame <= frame:
            raise BadInput(
                f"The play up to here already differs from its golden. {badge.text}. Mend the game, take over "
                "before that frame, or start the viewer with `--force` to keep the play as it is."
            )

    def _take_over(self, name: str, frame: int) -> None:
        try:
            self._check_kept_play(frame)
            pending = PendingRecording(self.project.config, name)
        except GhostplayError as error:
            return self.browser.show(refusal=str(error))

        def catch_up(recorder: Recorder) -> None:
            recorder.catch_up(self.browser.alive, self.browser.resize)
            self.browser.show(mode="ready")
            while not (action := self.next_action()) or action.do not in ("go", "stop"):
                pass
            if action.do == "stop":
                raise Left
            recorder.take_over()

        skip = self._transport.plan if self._transport.is_at(frame) else {}
        self._transport.close()
        self.browser.show(mode="preparing", notice=None)
        with suppress(Left):
            self.record(pending, up_to(self._timeline.trace, frame), Options(takeover=True, skip=skip), catch_up)
        return self._aim(frame)
