"""Makes goldens from another git revision's build, on this machine, and keeps both in the user's cache folder."""

import hashlib
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from ghostplay import files
from ghostplay.base.checkout import add_packages, check_out, commit_of, git
from ghostplay.compare.result import Result
from ghostplay.config.schema import Config, Paths
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.store import Goldens, has_goldens, read_goldens
from ghostplay.replay.machine import examine_machine
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording
from ghostplay.server.bundle import bundle
from ghostplay.server.games.commands import GameServer, run_command
from ghostplay.server.games.importing import app_places
from ghostplay.trace.file import digest_of

_KEPT_BASES = 5


class Base:
    def __init__(self, pool: Pool, server: GameServer) -> None:
        """`server` is today's, which has to make way while the revision's own runs."""
        self._pool, self._server, self._config = pool, server, pool.config
        game, home = self._config.game, self._config.path.parent.resolve()
        if game.url and not game.start:
            raise BadInput(f"{self._config.path}: a base needs `start`, to run that revision's server at `url`.")
        self._root = Path(git(home, "rev-parse", "--show-toplevel")).resolve()
        self._revision = str(self._config.replay.base)
        commit = commit_of(self._root, self._revision)
        self._entry = files.cache_folder() / "bases" / _digest(commit, str(home), game.build)
        self._tree = self._entry / "tree"
        self._folder = self._moved(game.dir) if game.dir else None
        # An installed app would be today's.
        self._app_path = [str(self._moved(place.parent)) for place in app_places(self._config)] if game.wsgi else []
        with self._lock():
            self._build(commit, home)
        if self._folder:
            self._config.replay.against = str(self._folder)

    def goldens(self, recordings: list[Recording], rows: Sequence[str]) -> dict[Recording, tuple[Goldens | None, str]]:
        """For each recording, either its goldens or why there are none."""
        config = self._config
        machines = [self._pool.submit(row, examine_machine, len(rows)) for row in rows]
        settings = [config.game, config.rows, config.network, config.compare, config.recordings, config.known]
        key = _digest(version("ghostplay"), bundle(), settings, rows, [machine.result() for machine in machines])
        copies = {
            r: Recording(self._entry / "goldens" / _digest(key, digest_of(r.trace_path)) / r.name) for r in recordings
        }
        with self._lock():
            missing = {r: copy for r, copy in copies.items() if not has_goldens(copy.folder)}
            for recording, copy in missing.items():
                files.replace(copy.trace_path, recording.trace_path.read_bytes())
            results = self._update(list(missing.values()), rows) if missing else []
        problems = {
            result.recording: f"It could not be proven on {self._revision}, on {result.browser}: {result.message}"
            for result in results
            if result.outcome != "matched"
        }
        return {r: (read_goldens(copy.folder), problems.get(r.name, "")) for r, copy in copies.items()}

    def _lock(self) -> FileLock:
        with files.writing(self._entry):
            self._entry.mkdir(parents=True, exist_ok=True)
        return FileLock(self._entry / "lock")

    def _moved(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self._root):
            raise BadInput(f"{path} lies outside the repository {self._root}, so {self._revision} has no form of it.")
        return self._tree / path.resolve().relative_to(self._root)

    def _build(self, commit: str, home: Path) -> None:
        done, game = self._entry / "built", self._config.game
        if not done.exists():
            shutil.rmtree(self._tree, ignore_errors=True)
            check_out(self._root, commit, self._tree)
            self._moved(home).mkdir(parents=True, exist_ok=True)
            if game.build or game.start:
                add_packages(self._root, self._tree, home.relative_to(self._root))
            if game.build:
                run_command(game.build, self._moved(home))
        if self._folder and not self._folder.is_dir():
            raise BadInput(
                f"{self._revision} has no {game.dir}. Set `build` under [game] to the command that makes it."
            )
        done.touch()
        built = sorted(self._entry.parent.glob("*/built"), key=lambda path: path.stat().st_mtime)
        for old in built[:-_KEPT_BASES]:
            shutil.rmtree(old.parent, ignore_errors=True)

    def _update(self, recordings: list[Recording], rows: Sequence[str]) -> list[Result]:
        """In a process of its own, since Python has only one module of each name."""
        # Invariants and goals are today's, and may be about what the revision does not have yet.
        config: Config = replace(
            self._config,
            game=replace(self._config.game, dir=self._folder, build=None),
            path=self._moved(self._config.path.parent) / self._config.path.name,
            paths=Paths(recordings=self._entry / "goldens", results=self._entry / "results"),
            replay=replace(self._config.replay, against=None, base=None),
            invariants={},
            recordings={name: replace(table, goals=[]) for name, table in self._config.recordings.items()},
        )
        answer = self._entry / "results.json"
        answer.unlink(missing_ok=True)
        job = pickle.dumps((config, recordings, rows, self._app_path, self._tree, answer))
        self._server.close()
        try:
            command = [sys.executable, "-P", "-m", "ghostplay.base.updating"]
            done = subprocess.run(command, input=job, capture_output=True, check=False)
        finally:
            self._server.start()
        if done.returncode:
            raise CouldNotRun(f"{self._revision} could not be replayed. {os.fsdecode(done.stderr).strip()}")
        return msgspec.json.decode(answer.read_bytes(), type=list[Result])


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, enc_hook=str)).hexdigest()[:20]
