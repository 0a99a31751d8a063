"""Does what the viewer's page asks, and tells it where the replay stands."""

import time
from contextlib import suppress

from ghostplay.errors import BadInput, GhostplayError
from ghostplay.guests.guest import GuestLane
from ghostplay.guests.visit import Action, Left, Say, Visit
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options
from ghostplay.project import Project
from ghostplay.recorder import Draft, Take
from ghostplay.runs.playback import Playback
from ghostplay.viewer.reel import Reel
from ghostplay.viewer.transport import STRIDE, Transport
from ghostplay.viewer.verdict import Badge, RowCheck

_SPEEDS = (0.01, 100)
# Seconds. A browser that cannot keep up plays slower, instead of in ever longer leaps.
_LONGEST_LEAP = 0.25
_ERRORS_SHOWN = 20


class Viewer(Visit):
    def __init__(self, project: Project, lane: GuestLane, say: Say, reel: Reel, frame: int, force: bool) -> None:
        """With `force`, a take-over may keep play that differs from its golden."""
        super().__init__(project, lane, say)
        self._speed, self._force = 1.0, force
        self._load(reel, frame)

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
                self.guest.show(mode="halted", stage=None)

    def _load(self, reel: Reel, frame: int) -> None:
        self._reel, self._transport = reel, Transport(self.lane, reel)
        self._rows = RowCheck(self.project, reel.recording, lambda: self.inbox.put(Action("refresh")))
        self._playing = False
        self._aim(frame)
        self.guest.show(reel=reel.facts(), mode="seeking")

    def _aim(self, frame: float) -> None:
        self._position = min(max(frame, 0), self._reel.trace.frames)
        """In frames. While playing it moves with real time."""
        self._moved = time.monotonic()
        self._halted = False

    def _obey(self, action: Action) -> None:
        frame = int(self._position)
        if action.do in ("step", "skip", "record"):
            self._playing = False
        if action.do == "seek":
            self._aim(action.frames)
        elif action.do == "step":
            self._aim(frame + action.frames)
        elif action.do == "skip":
            self._aim(self._reel.inputs.beside(frame, action.frames))
        elif action.do == "toggle":
            self._playing = not self._playing
            self._aim(0 if self._playing and frame == self._reel.trace.frames else frame)
        elif action.do == "speed":
            self._speed = min(max(action.speed, _SPEEDS[0]), _SPEEDS[1])
        elif action.do == "open":
            self._transport.close()
            self._load(Reel(self.project.config, self.project.recordings([action.name])[0]), frame)
        elif action.do == "record":
            self._take_over(action.name, frame)

    def _is_there(self) -> bool:
        return self._transport.is_at(int(self._position))

    def _idle_time(self) -> float | None:
        if self._halted or (self._is_there() and not self._playing):
            return None
        if not self._is_there():
            return 0
        until_next = (1 - self._position % 1) / (self._reel.trace.header.fps * self._speed)
        return max(0, self._moved + until_next - time.monotonic())

    def _advance(self) -> None:
        if self._halted:
            return
        trace, transport = self._reel.trace, self._transport
        if self._playing and self._is_there():
            elapsed = time.monotonic() - self._moved
            rate = trace.header.fps * self._speed
            self._aim(self._position + min(elapsed * rate, max(1, _LONGEST_LEAP * rate), STRIDE))
        target = int(self._position)
        if is_seek := not transport.is_near(target):
            self.guest.show(mode="seeking", target=target)
        transport.stride(target)
        if is_seek:
            self._moved = time.monotonic()
        if transport.playback:
            self._playing &= transport.playback.frame < trace.frames
            self._show(transport.playback)

    def _show(self, playback: Playback) -> None:
        run, frame = playback.observation, playback.frame
        broken = [rule for rule in run.broken if rule.kind != "unchecked"]
        now = {
            "frame": frame,
            "state": playback.state,
            "draws": run.draws[-1] if run.draws else 0,
            "calls": run.calls[-1] if run.calls else 0,
            "errors": [*broken, *run.errors][:_ERRORS_SHOWN],
            "inputs": self._reel.inputs.at(frame),
            "verdict": self._badge(run),
        }
        mode = "seeking" if not self._is_there() else "playing" if self._playing else "paused"
        self.guest.show(now=now, mode=mode, target=int(self._position))

    def _badge(self, run: Observation) -> Badge:
        reel = self._reel
        if reel.has_goldens:
            self._rows.follow(run.files)
            return self._rows.badge(self._transport.failure)
        if failure := reel.failure:
            return Badge(f"Found: {failure.kind} at frame {failure.frame}", "bad", failure.message, failure.frame)
        return Badge("No golden", "dim")

    def _check_kept_play(self, frame: int) -> None:
        """A take-over makes goldens of all that it keeps, which would accept a regression unseen."""
        if self._force or not self._reel.has_goldens:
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
            draft = Draft(self.project.config, name)
        except GhostplayError as error:
            return self.guest.show(refusal=str(error))

        def catch_up(take: Take) -> None:
            Playback(take.session, self.guest).run_to(frame)
            self.guest.show(mode="ready")
            while not (action := self.next_action()) or action.do not in ("go", "stop"):
                pass
            if action.do == "stop":
                raise Left
            take.session.send({"do": "take over", "events": self._reel.inputs.releases(frame)})

        skip = self._transport.plan if self._transport.is_at(frame) else {}
        self._transport.close()
        self.guest.show(mode="preparing", notice=None)
        with suppress(Left):
            self.record(draft, self._reel.up_to(frame), Options(takeover=True, skip=skip), catch_up)
        return self._aim(frame)
