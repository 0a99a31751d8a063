"""Records a trace while a person or a script plays."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from msgspec.structs import replace

from ghostplay.browsers.cache import BrowserCache
from ghostplay.browsers.display import has_display
from ghostplay.config.schema import Config, Game, Row
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.options import Options
from ghostplay.recorder.author import Author
from ghostplay.recorder.pending import PendingRecording
from ghostplay.recorder.recorder import Recorder, how_to_recover
from ghostplay.recorder.script import Script, follow_script
from ghostplay.recorder.stretch import Stretch, Trimmed, continued, trim
from ghostplay.replay.update import LiveRun
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Header, Trace

__all__ = [
    "Author",
    "PendingRecording",
    "Recorder",
    "Script",
    "Stretch",
    "Trimmed",
    "authoring",
    "continued",
    "new_header",
    "record",
    "trim",
]

_READY_SECONDS = 3
_SCRIPT_SAVE_MS = 30


def new_header(game: Game, row: Row, seed: int | None = None) -> Header:
    return Header(
        entry=game.first_page,
        seed=secrets.randbits(32) if seed is None else seed,
        start=datetime.now(UTC).replace(microsecond=0),
        fps=game.fps,
        viewport=row.viewport or game.viewport,
        scale=row.scale or game.scale,
        touch=game.touch if row.touch is None else row.touch,
        timezone=row.timezone or game.timezone,
        locale=row.locale or game.locale,
        arithmetic=game.arithmetic,
        # Each run takes the config's cookies from the config, as they may be credentials.
        storage=replace(game.storage, cookies={}),
    )


def record(
    config: Config,
    row: str,
    start: Header | Stretch,
    pending: PendingRecording,
    script: Script | None = None,
    headed: bool = False,
    on_note: Callable[[str], object] = lambda _: None,
) -> LiveRun:
    """Returns when play has ended, in whatever way. Raises only with the trace so far safe on disk."""
    wanted = config.rows[row]
    headed = headed or not script
    if headed and not wanted.remote and not has_display():
        raise CouldNotRun(
            "There is no display to show the game on. Record on a desktop, from another machine's browser with "
            "`ghostplay devices`, or with `--script`."
        )
    stretch, before = (start, start.before) if isinstance(start, Stretch) else (None, Trace(start, [], 0))
    options = Options(controls=not script, takeover=bool(stretch))
    # A script waits by the frames that have arrived.
    options = replace(options, save_ms=_SCRIPT_SAVE_MS) if script else options
    with (
        closing(BrowserWorker(config, row, _browser_of(wanted), headed)) as worker,
        Recorder(worker, pending, before, options, on_note, stretch) as recorder,
    ):
        if script:
            follow_script(worker, recorder, script)
        else:
            on_note("Opening the game. F8 marks a screenshot. F9, closing the window or Ctrl-C ends the play.")
            on_note(f"It is saved to {pending.written.trace_path} as you play.")
            on_note(f"Should this command be killed, {how_to_recover(pending.written)}")
            recorder.open()
            if stretch:
                recorder.catch_up(worker.driver().alive, worker.driver().resize)
                on_note(f"This is frame {before.frames:,}. You take over in {_READY_SECONDS} seconds.")
                time.sleep(_READY_SECONDS)
                recorder.take_over()
            recorder.follow()
    if recorder.cut:
        on_note(recorder.cut)
    return recorder.live


@contextmanager
def authoring(
    config: Config,
    row: str,
    header: Header,
    pending: PendingRecording,
    headed: bool,
    browser_cache: BrowserCache | None,
) -> Iterator[tuple[Author, Recorder]]:
    """A play that breaks off leaves nothing, since its script can be run again."""
    try:
        with (
            closing(BrowserWorker(config, row, _browser_of(config.rows[row]), headed, browser_cache)) as worker,
            Recorder(worker, pending, Trace(header, [], 0), Options(stepped=True), lambda _: None) as recorder,
        ):
            recorder.open()
            try:
                with worker.showing_page():
                    author = Author(recorder.session, worker.driver())
                    yield author, recorder
                    author.run_to()
            except (CouldNotRun, KeyboardInterrupt) as error:
                raise _BrokenOff from error
            recorder.session.stop()
            recorder.session.wait(worker.driver().alive)
    except BaseException as error:
        pending.discard()
        raise error.__cause__ if isinstance(error, _BrokenOff) and error.__cause__ else error from None


class _BrokenOff(Exception):
    """Carries its cause past the recorder, which would keep the play."""


def _browser_of(row: Row) -> Row:
    """The header alone says how the game is shown."""
    return Row(
        engine=row.engine, channel=row.channel, executable=row.executable, remote=row.remote, serve_on=row.serve_on
    )
