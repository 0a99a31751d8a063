"""Replays whenever the game, a recording or the config changes, on browsers that stay warm."""

import importlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

import watchfiles

from ghostplay.browsers.cache import BrowserCache
from ghostplay.config.schema import Config
from ghostplay.errors import GhostplayError
from ghostplay.replay.recordings import Recording, find_recordings
from ghostplay.server.games.importing import KEPT_MODULES, app_places

Run = Callable[[Config, Sequence[Recording], BrowserCache], int]
# A build writes many files. It is taken for done after this many quiet milliseconds.
_QUIET_MS = 200
# What a game's own server writes while it is played. Watching that would never end.
_WRITTEN_IN_PLAY = ("*.log", "*.db", "*.db-*", "*.sqlite*", ".*.draft")


class FileWatcher:
    def __init__(
        self,
        load: Callable[[], Config],
        run: Run,
        names: Sequence[str] = (),
        reports: Iterable[Path] = (),
        tags: Sequence[str] = (),
    ) -> None:
        """`run` returns an exit status. `reports` are the files that it writes outside the results folder."""
        self._load, self._run, self._names, self._tags = load, run, names, tags
        self._reports = {path.resolve() for path in reports}
        self._config = load()
        self._is_usual = watchfiles.DefaultFilter()
        self.stop = Event()

    def follow(self, say: Callable[[str], object], complain: Callable[[GhostplayError], object]) -> int:
        """Goes on until `stop` is set or Ctrl-C, and returns the last run's exit status."""
        changed: set[Path] = set()
        with closing(BrowserCache()) as browser_cache:
            while True:
                problem = self._reload(changed)
                with closing(self._changes()) as changes:
                    # This starts the watch, so that a change made during the run is not lost.
                    early = next(changes, set())
                    try:
                        if problem:
                            raise problem
                        status = self._run(self._config, self._affected(changed), browser_cache)
                    except GhostplayError as error:
                        status = error.exit_status
                        complain(error)
                    try:
                        say("Watching for changes. Ctrl-C stops.")
                        changed = early or next(filter(None, changes))
                    except (KeyboardInterrupt, StopIteration):
                        return status
                say(f"\n{min(changed).name!r}{f' and {len(changed) - 1} more' * (len(changed) > 1)} changed.")

    def _reload(self, changed: set[Path]) -> GhostplayError | None:
        """A config that is being edited may be bad for a while. The last good one then says what to watch."""
        if self._config.game.wsgi and any(path.suffix == ".py" for path in changed):
            _forget_modules(self._sources())
        try:
            self._config = self._load()
        except GhostplayError as error:
            return error
        return None

    def _affected(self, changed: set[Path]) -> list[Recording]:
        recordings = find_recordings(self._config, self._names, self._tags)
        root = self._config.paths.recordings.resolve()
        if not all(path.is_relative_to(root) for path in changed):
            return recordings
        folders = {part for path in changed for part in path.relative_to(root).parts[:1]}
        return [recording for recording in recordings if recording.name in folders] or recordings

    def _sources(self) -> list[Path]:
        """The sources of a server or a build are taken to lie beside the config."""
        game = self._config.game
        if game.dir and not game.build:
            return [game.dir.resolve()]
        return [self._config.path.parent.resolve(), *(app_places(self._config) if game.wsgi else [])]

    def _changes(self) -> Generator[set[Path]]:
        """Yields an empty set now and then."""
        config = self._config
        wanted = [*self._sources(), config.paths.recordings.resolve(), config.path.resolve()]
        results = config.paths.results.resolve()

        def matters(change: watchfiles.Change, name: str) -> bool:
            path = Path(name)
            if path.is_relative_to(results) or path in self._reports or _is_our_output(path):
                return False
            if config.game.build and config.game.dir and path.is_relative_to(config.game.dir.resolve()):
                return False
            is_touched = path.is_dir() and (change == watchfiles.Change.modified or results.is_relative_to(path))
            if is_touched or any(map(path.match, _WRITTEN_IN_PLAY)):
                return False
            below = [path.relative_to(place) for place in wanted if path.is_relative_to(place)]
            return any(self._is_usual(change, str(part)) for part in below)

        # A build may have removed its folder, whose return then shows in the one above.
        roots = {next(filter(Path.exists, [place, *place.parents])) for place in wanted}
        for batch in watchfiles.watch(
            *roots,
            watch_filter=matters,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
            stop_event=self.stop,
            ignore_permission_denied=True,
        ):
            yield {Path(name) for _, name in batch}


def _is_our_output(path: Path) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False


def _forget_modules(folders: list[Path]) -> None:
    """The next import reads the app anew. Installed packages stay, even from an environment inside the project."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in KEPT_MODULES or not (file := getattr(module, "__file__", None)):
            continue
        path = Path(file).resolve()
        if "site-packages" not in path.parts and any(map(path.is_relative_to, folders)):
            del sys.modules[name]
            # Bytecode is checked by whole seconds and size, which two quick edits may share.
            if cached := module.__spec__ and module.__spec__.cached:
                with suppress(OSError):
                    Path(cached).unlink()
    importlib.invalidate_caches()
