"""One guest's stay: a thread that does what the page asks, in order."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ghostplay.errors import GhostplayError
from ghostplay.guests.guest import GuestLane
from ghostplay.messages.options import Options
from ghostplay.project import Project
from ghostplay.recorder import Draft, Take
from ghostplay.recorder.take import LAST_WORDS, how_to_recover
from ghostplay.trace.schema import Scale, Trace, Viewport

Say = Callable[[str], object]


class Action(Struct, forbid_unknown_fields=True):
    """What a page asks for. Each kind uses a few of the fields."""

    do: Literal["seek", "step", "skip", "toggle", "speed", "record", "go", "stop", "open", "replay", "refresh", "leave"]
    frames: int = 0
    speed: float = 1
    name: str = ""
    viewport: Viewport | None = None
    scale: Scale = 1
    touch: bool = False


class Left(Exception):
    """The guest has gone, or given up what was being done."""


class Visit(ABC):
    def __init__(self, project: Project, lane: GuestLane, say: Say) -> None:
        self.project, self.lane, self.guest, self._say = project, lane, lane.guest, say
        self.inbox: queue.SimpleQueue[Action] = queue.SimpleQueue()
        self._take: Take | None = None
        self._closing = False
        self._successor: Visit | None = None
        self._bad_news: dict[str, object] | None = None
        self._thread = threading.Thread(target=self._work, name="ghostplay-visit", daemon=True)

    @abstractmethod
    def attend(self) -> None:
        """Serve the guest until `next_action` raises."""

    def start(self) -> None:
        self._thread.start()

    def hear(self, action: Action) -> None:
        if action.do == "leave":
            self.end("This page was closed.")
        elif action.do == "stop" and self._take and self._take.started.is_set():
            self._take.session.stop()
        else:
            self.inbox.put(action)

    def end(self, reason: str) -> None:
        self.guest.dismiss(reason)
        self.inbox.put(Action("leave"))

    def pass_notices_to(self, successor: "Visit") -> None:
        """A browser that opens the page again is told there of a recording that was cut."""
        self._successor = successor
        if self._bad_news:
            successor.guest.show(notice=self._bad_news)

    def close(self) -> None:
        """Ghostplay is stopping. What is being played is kept, but not proven."""
        self._closing = True
        if (take := self._take) and take.started.is_set():
            take.session.stop()
            take.ended.wait(LAST_WORDS)
        self.end("Ghostplay has stopped.")
        self._thread.join(2 * LAST_WORDS)

    def next_action(self, timeout: float | None = None) -> Action | None:
        try:
            action = self.inbox.get(timeout=timeout)
        except queue.Empty:
            return None
        if action.do == "leave":
            self.inbox.put(action)
            raise Left
        return action

    def record(
        self, draft: Draft, start: Trace, options: Options, catch_up: Callable[[Take], None] | None = None
    ) -> None:
        """Let the guest play on from the end of `start`, then prove the recording on the config's rows."""
        recording = draft.recording
        try:
            with Take(self.lane, draft, start, replace(options, controls=True), self._say) as take:
                self._take = take
                take.open()
                if catch_up:
                    catch_up(take)
                self.guest.show(mode="recording")
                self._say(f"{self.lane.name} is recording to {recording.trace_path}.")
                self._follow(take)
        finally:
            self._take = None
            self.guest.close()
        if take.cut:
            return self._tell_of_cut(take.what_is_kept())
        self.guest.show(mode="proving")
        saved = f"Saved {recording.name}: {take.live.run.frames:,} frames"
        results = []
        if not self._closing:
            self._say(f"{saved}. Proving it.")
            # Ctrl-C closes the project under a proof.
            with suppress(CancelledError):
                results = self.project.prove(recording, take.live)
        failures = [f"{r.browser}: {r.outcome}. {r.message}" for r in results if r.outcome != "matched"]
        is_proven = bool(results) and not failures
        if is_proven:
            lines = [f"{saved}, proven on {', '.join(result.browser for result in results)}."]
        else:
            lines = [f"{saved}, but not proven. {how_to_recover(recording)}", *failures]
        self._say("\n".join(lines))
        self.guest.show(notice={"text": "\n".join(lines), "good": is_proven, "recording": recording.name})
        return None

    def _follow(self, take: Take) -> None:
        """A page keeps its play while the network is away, so it is waited for until it is known to have gone."""
        was_there = True

        def may_go_on() -> bool:
            nonlocal was_there
            if was_there and not self.guest.alive() and not self.guest.dismissed:
                self._say(
                    f"{self.lane.name} does not answer. Ghostplay waits for it. "
                    f"Unless it comes back, the recording is cut at frame {take.session.observation.frames:,}."
                )
            was_there = self.guest.alive()
            return not self.guest.dismissed

        take.follow(may_go_on)

    def _tell_of_cut(self, text: str) -> None:
        self._say(text)
        self._bad_news = {"text": text, "good": False}
        for visit in filter(None, [self, self._successor]):
            visit.guest.show(notice=self._bad_news)

    def complain(self, error: GhostplayError) -> None:
        if self.guest.alive():
            self._say(f"{self.lane.name}: {error}")
        self.guest.show(notice={"text": str(error), "good": False})

    def _work(self) -> None:
        try:
            self.attend()
        except Left:
            pass
        except BaseException:
            self.guest.dismiss("Ghostplay has met an error. See its terminal, and reload this page.")
            raise
        finally:
            self.lane.close()
