"""A worker is one browser with a server of its own. It runs one trace after another."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from urllib.parse import quote, urljoin, urlsplit
from wsgiref.types import WSGIApplication

from msgspec.structs import replace

from ghostplay.browsers.cache import BrowserCache
from ghostplay.browsers.driver import Driver, Screen
from ghostplay.browsers.launching import PARSING, launch
from ghostplay.config.schema import Config, Row
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.batch import Batch
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.playback import Playback
from ghostplay.replay.rows import launch_of, screen_of
from ghostplay.server.addresses import address_towards
from ghostplay.server.app import create_app
from ghostplay.server.bundle import bundle
from ghostplay.server.games import base_path, game_factory
from ghostplay.server.hash_check import checking_hashes
from ghostplay.server.listener import Listener
from ghostplay.server.session import Session
from ghostplay.server.token_auth import TokenAuth
from ghostplay.trace.schema import Header, Trace


class Unfinished(CouldNotRun):
    """A replay broke off. `run` is as far as it got."""

    def __init__(self, message: str, run: Observation) -> None:
        super().__init__(message)
        self.run = run


class BrowserWorker:
    """One thread at a time may use it, but any may close it."""

    why_silent = "it may loop forever, or need a longer `[replay] timeout`"
    """The likely cause when a page stops answering."""

    def __init__(
        self, config: Config, name: str, row: Row, headed: bool = False, browser_cache: BrowserCache | None = None
    ) -> None:
        self.config, self.name, self.row = config, name, row
        self.launch = launch_of(config, row, headed)
        self._session: Session | None = None
        self._make_game = game_factory(config)
        # Werkzeug parses Python for each route.
        with PARSING:
            self.app = create_app(lambda: self._session)
        self._listener: Listener | None = None
        self._token_auth: TokenAuth | None = None
        self._files: dict[str, str] = {}
        self._browser_cache = browser_cache
        self._driver: Driver | None = None
        self._is_playing = False
        self._refusal: CouldNotRun | None = None
        try:
            self._origin = self._listen()
        except CouldNotRun as error:
            self._origin, self._refusal = "", error

    def _listen(self) -> str:
        self._listener, self._token_auth = self._listener_for(self.app)
        self._listener.take_forwarded()
        return self._listener.origin

    def _listener_for(self, app: WSGIApplication) -> tuple[Listener, TokenAuth | None]:
        """Serve the game where the browser can reach it. A Playwright server does so through its own connection."""
        remote = urlsplit(self.row.remote or "")
        if remote.scheme in ("http", "https"):
            token_auth = TokenAuth(app)
            return Listener(token_auth, self.row.serve_on or address_towards(remote.hostname or "")), token_auth
        return Listener(app), None

    def _start_browser(self) -> Driver:
        # Python has nothing else to do while a browser starts.
        threading.Thread(target=bundle, name="ghostplay-bundle").start()
        return self._browser_cache.take(self.launch) if self._browser_cache else launch(self.launch)

    def _admit(self, driver: Driver, token_auth: TokenAuth, origin: str) -> None:
        token_auth.entered.clear()
        driver.open(origin + token_auth.entrance, Screen(800, 600))
        if not token_auth.entered.wait(self.config.replay.timeout):
            raise CouldNotRun(
                f"{driver.build} did not reach the game at {origin} within {self.config.replay.timeout:g} s. "
                "Set the row's `serve_on` to the address or name by which that browser reaches this machine."
            )

    def driver(self) -> Driver:
        """The browser, started if need be. One that would not start is not tried again."""
        if not self._driver and not self._refusal:
            try:
                self._driver = driver = self._start_browser()
                if self._token_auth:
                    self._admit(driver, self._token_auth, self._origin)
            except CouldNotRun as error:
                self._refusal = error
        if self._refusal:
            self._end_browser()
            raise self._refusal
        assert self._driver
        return self._driver

    def make_game(self) -> WSGIApplication:
        """The game's server, with no memory of other runs."""
        try:
            with PARSING:
                return self._make_game()
        except Exception as error:
            raise CouldNotRun(f"The game's app could not be made: {error!r}") from error

    def serve(self, trace: Trace, options: Options, on_batch: Callable[[Batch], None] | None = None) -> Session:
        """Make the server ready for a new run, which begins when a browser opens `url`."""
        row, header = self.row, trace.header
        header = replace(
            header,
            touch=screen_of(row, header).touch,
            locale=row.locale or header.locale,
            timezone=row.timezone or header.timezone,
        )
        options = replace(
            options,
            viewport=row.viewport,
            scale=row.scale,
            display_rate=options.display_rate or row.display_rate,
            user_agent=row.user_agent,
        )
        game = checking_hashes(self.make_game())
        trace = replace(trace, header=header)
        self._session = Session(self.config, game, trace, options, self._files, on_batch, self.why_silent)
        return self._session

    @contextmanager
    def serving(
        self, config: Config, row: Row | None = None, wrap: Callable[[WSGIApplication], WSGIApplication] | None = None
    ) -> Iterator[None]:
        """For a while, serve another config's game to the same browser. No file of one may be cached for the other.

        `row` gives the page other surroundings, and `wrap` puts something in front of the game's server.
        """
        usual, make_game = (self.config, self.row, self._make_game), game_factory(config)
        self.config, self.row, self._files = config, row or self.row, {}
        self._make_game = (lambda: wrap(make_game())) if wrap else make_game
        try:
            yield
        finally:
            (self.config, self.row, self._make_game), self._files = usual, {}

    def url(self, header: Header) -> str:
        return self._origin + urljoin(base_path(self.config), quote(header.entry, safe="/?#&=%+,;:@"))

    @contextmanager
    def showing_page(self) -> Iterator[None]:
        """A page that could not run may be looping or dead, so the next run gets a new browser."""
        self._is_playing = True
        try:
            yield
        except CouldNotRun:
            self._end_browser()
            raise
        finally:
            self._is_playing = False

    @contextmanager
    def play(self, trace: Trace, options: Options | None = None) -> Iterator[Playback]:
        driver = self.driver()
        session = self.serve(trace, options or Options())
        session.observation.build = driver.build
        began = time.perf_counter()
        try:
            with self.showing_page():
                driver.open(self.url(trace.header), screen_of(self.row, trace.header))
                yield Playback(session, driver)
        finally:
            session.stop()
            session.observation.seconds = time.perf_counter() - began

    @contextmanager
    def visit(self, app: WSGIApplication, header: Header) -> Iterator[None]:
        """Show the game's page as `app` serves it. Its origin is new, so it shares no cache or storage with a run."""
        driver, screen = self.driver(), screen_of(self.row, header)
        listener, token_auth = self._listener_for(app)
        with self.showing_page(), closing(listener):
            if token_auth:
                self._admit(driver, token_auth, listener.origin)
            driver.open(listener.origin + self.url(header).removeprefix(self._origin), screen)
            yield
            # Nothing else would stop the game.
            driver.open(f"{self._origin}/__ghostplay/nothing", screen)

    def observe(self, trace: Trace, options: Options | None = None, screenshots: Iterable[int] = ()) -> Observation:
        """Replay the whole trace, with a screenshot after each of the given frames."""
        run = Observation()
        try:
            with self.play(trace, options) as playback:
                run = playback.observation
                for frame in sorted(screenshots):
                    if png := playback.try_screenshot(frame, may_lag=True):
                        run.screenshots[frame] = png
                return playback.finish()
        except CouldNotRun as error:
            raise Unfinished(str(error), run) from error

    def _end_browser(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            driver.close()

    def close(self) -> None:
        self._refusal = CouldNotRun("The run was stopped.")
        if self._session:
            self._session.fail(str(self._refusal))
            self._session.stop()
        if self._browser_cache and self._driver and not self._is_playing:
            self._browser_cache.put_back(self.launch, self._driver)
            self._driver = None
        self._end_browser()
        if self._listener:
            self._listener.close()
