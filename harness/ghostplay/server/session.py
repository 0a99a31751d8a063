"""The server's side of one run: it hands the page its settings and commands, and collects what the page reports."""

import queue
import secrets
import threading
import time
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from werkzeug import Response

from ghostplay.config.schema import Config
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.batch import Batch
from ghostplay.protocol.boot import Boot, Hunt
from ghostplay.protocol.commands import Command, Stop, Wait
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.server.answers import Answers
from ghostplay.server.arrivals import Arrivals
from ghostplay.server.cookies import CookieJar
from ghostplay.server.fact_masks import FactMasks
from ghostplay.server.network import page_rules
from ghostplay.server.probing import Probing
from ghostplay.server.rewriter import InspectingRewriter, Rewriter
from ghostplay.server.rewriting.positions import Positions
from ghostplay.server.source import build_of
from ghostplay.trace.gestures import GIVEN
from ghostplay.trace.schema import Event, Trace

# Browsers give up on a request after a few minutes, so a paused page is told to ask again.
_LONGEST_WAIT = 20
_LOOK_EVERY = 0.5
# A page that waits for a load says so every second.
_SILENCE = 3
# Loads can put off a timeout only this many times over, since a page that is stuck may ask for new ones forever.
_MOST_TIMEOUTS = 20


class Session:
    """With `on_batch` the run is a recording, and the trace gives only its header."""

    def __init__(
        self,
        config: Config,
        game: WSGIApplication,
        trace: Trace,
        options: Options,
        files: dict[str, str],
        on_batch: Callable[[Batch], None] | None = None,
        why_silent: str = "",
    ) -> None:
        self.config, self.game, self.trace, self.options = config, game, trace, options
        self.files = files
        """The digest of each file that the browser may have in its cache."""
        self.cookies = CookieJar(config.game.storage.cookies | trace.header.storage.cookies)
        self.answers = Answers(files, f"{trace.header.seed} {trace.header.start} {len(trace.events)}")
        self.positions = Positions(files)
        self.arrivals = Arrivals(self.note_progress)
        self._fact_masks = FactMasks(config, self.cookies)
        self.observation = Observation(source=build_of(config, game, self.cookies))
        self.rewriter = Probing(self.observation) if options.probes else Rewriter(self.observation)
        if options.inspection:
            self.rewriter = InspectingRewriter(self.observation, options.inspection.is_sparse)
        self.has_embedder_policy = False
        self.held_page: Response | None = None
        """The game's answer, kept while the stage is opened again, so that the game is asked only once."""
        self.timeout = config.replay.timeout
        """Seconds for which the page may be silent, unless it waits for a load."""
        self._why_silent = why_silent
        self._on_batch, self.is_recording = on_batch, bool(on_batch)
        self._token, self.id = secrets.token_urlsafe(16), secrets.token_hex(6)
        self.address = f"{self._token}/{self.id}"
        self._lock = threading.Lock()
        self._next_batch = 0
        self._news: queue.SimpleQueue[Batch] = queue.SimpleQueue()
        self._commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self._stopped = self._closed = False
        self._has_page = False
        self._advanced = self._progressed = self._heard = time.monotonic()
        self._awaited: str | None = "the page to load"

    def boot(self, cookies: list[str]) -> Boot:
        return Boot(
            id=self.id,
            token=self._token,
            mode="record" if self.is_recording else "replay",
            header=self.trace.header,
            options=self.options,
            state=self.config.game.state,
            invariants=self.config.invariants,
            frames=self.trace.frames,
            hunt=Hunt(
                faults=[event for event in self.trace.events if event.type in ("fault", "check")],
                check=self.config.check,
                chaos=self.config.chaos,
            ),
            network=page_rules(self.config.network),
            keep_secrets=self.config.game.keep_secrets,
            readings=[event for event in self.trace.events if event.type in GIVEN],
            cookies=cookies,
            first_cookies=self.cookies.starting,
        )

    def events_from(self, index: int) -> list[Event]:
        return self.trace.events[index:]

    def opened(self, path: str, response: Response) -> None:
        """The first page must be the game. An error page would replay faithfully, and prove nothing."""
        if self._has_page or 300 <= response.status_code < 400:
            return
        self._has_page = True
        if response.status_code == 502 and self.config.game.url:
            self.fail(f"{self.config.game.url} does not answer. Start the game's server.")
        elif response.status_code >= 400:
            self.fail(f"The game's page {path} answered {response.status}. Check the game, and `entry`.")
        elif response.mimetype != "text/html":
            self.fail(f"The game's page {path} is {response.mimetype}, not HTML. Check `entry`.")

    def receive(self, batches: list[Batch]) -> Command:
        """Batches come again until the page knows that they arrived."""
        with self._lock:
            for batch in batches:
                if batch.number == self._next_batch and not self._closed:
                    self._next_batch += 1
                    self._take(batch)
        if batches and batches[-1].paused and not self._stopped:
            try:
                return self._commands.get(timeout=_LONGEST_WAIT)
            except queue.Empty:
                pass
        return Stop() if self._stopped else Wait()

    def note_progress(self) -> None:
        """The page is getting on, although it has finished no frame."""
        self._progressed = time.monotonic()

    def _note_advance(self) -> None:
        self._advanced = self._progressed = time.monotonic()
        self.arrivals.forget()

    def _take(self, batch: Batch) -> None:
        self.positions.restore(batch)
        if isinstance(self.rewriter, Probing):
            self.rewriter.read_callers(batch.stacks, self.positions.restored)
        batch.facts = self._fact_masks.mask(batch.facts)
        self.observation.add(batch)
        self._heard = time.monotonic()
        if batch.states or batch.paused or batch.waiting not in (None, self._awaited):
            self._awaited = batch.waiting
            self._note_advance()
        if self._on_batch:
            try:
                self._on_batch(batch)
            except CouldNotRun as error:
                self.fail(str(error))
        if batch.failure or batch.ended or batch.reached or batch.evaluated or batch.resize or batch.gesture:
            self._news.put(batch)

    def fail(self, message: str) -> None:
        self._news.put(Batch(-1, failure=message))

    def send(self, command: Command) -> None:
        self._note_advance()
        self._commands.put(command)

    def stop(self) -> None:
        self._stopped = True
        self._commands.put(Stop())

    def close(self) -> None:
        """Take no more batches, so that the observation is final. A page that goes may still have one on its way."""
        with self._lock:
            self._closed = True

    def poll(self, seconds: float) -> Batch | None:
        """The next batch that needs something of the caller."""
        try:
            batch = self._news.get(timeout=seconds)
        except queue.Empty:
            return None
        if batch.failure:
            raise CouldNotRun(batch.failure)
        return batch

    def wait(self, is_alive: Callable[[], bool]) -> Batch:
        """As `poll`, for as long as the page gets on."""
        while not (batch := self.poll(_LOOK_EVERY)):
            if not is_alive():
                raise CouldNotRun(f"The browser or its tab went away after frame {self.observation.frames}.")
            self.check_progress()
        return batch

    def check_progress(self) -> None:
        frames, timeout = self.observation.frames, self.config.replay.timeout
        timeout = timeout if self._awaited else min(timeout, self.timeout)
        since = self._progressed
        if since - self._advanced > timeout * _MOST_TIMEOUTS:
            since, timeout = self._advanced, timeout * _MOST_TIMEOUTS
        if time.monotonic() - since > timeout:
            causes = [f"waiting for {self._awaited}"] if self._awaited else []
            if not self._awaited or time.monotonic() - self._heard > _SILENCE:
                causes.append(f"and does not answer: {self._why_silent}")
            cause = ", ".join(causes)
            raise Stuck(f"The page has been stuck for {timeout:g} s after frame {frames}, {cause}.", frames)


class Stuck(CouldNotRun):
    """The game loops, or waits for something that never comes. It got at least as far as `frames`."""

    def __init__(self, message: str, frames: int) -> None:
        super().__init__(message)
        self.frames = frames
