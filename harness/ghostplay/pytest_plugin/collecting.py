"""Makes a test of each recording on each row."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import pytest

from ghostplay.errors import GhostplayError
from ghostplay.pytest_plugin.detection import GOLDEN, TRACE, config_for, home_config, suite_of

_RECORDINGS = pytest.StashKey[Path]()
_BAD_CONFIG = pytest.StashKey[Path]()
"""It is collected in place of its recordings, which cannot be found, so that its fault is told."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """With no path, or the config's folder, pytest replays the recordings wherever they are, despite `testpaths`."""
    config = session.config
    here, home = config.invocation_params.dir, home_config(config)
    if not home:
        return
    given = [_tidy(here / argument) for argument in config.args]
    is_plain = config.args_source != pytest.Config.ArgsSource.ARGS
    if home.parent not in given and not (is_plain and (home.parent == here or config.getoption("--ghostplay-config"))):
        return
    if not home.exists():
        raise pytest.UsageError(f"--ghostplay-config: there is no {home}.")
    try:
        wanted = config.stash[_RECORDINGS] = _tidy(suite_of(config).load(home).paths.recordings)
    except GhostplayError:
        wanted = config.stash[_BAD_CONFIG] = home
    if wanted.exists() and not any(map(wanted.is_relative_to, given)):
        config.args.append(str(wanted))


def _tidy(path: Path) -> Path:
    """As pytest spells paths: with no `..`, and links not followed."""
    return Path(os.path.normpath(path))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """pytest passes over folders with names such as `build`, and so would pass over a recording of that name."""
    if not any(fnmatch(collection_path.name, pattern) for pattern in config.getini("norecursedirs")):
        return None
    leads_there = _RECORDINGS in config.stash and config.stash[_RECORDINGS].is_relative_to(collection_path)
    above = collection_path.parent
    is_one = above.name == "recordings" or above == config.stash.get(_RECORDINGS, None)
    return False if leads_there or (is_one and any((collection_path / n).is_file() for n in (TRACE, GOLDEN))) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    stands_for_a_recording = file_path.name == TRACE or (
        file_path.name == GOLDEN and not file_path.with_name(TRACE).exists()
    )
    is_bad_config = file_path == parent.config.stash.get(_BAD_CONFIG, None)
    if is_bad_config or (stands_for_a_recording and config_for(parent.config, file_path)):
        return RecordingFile.from_parent(parent, path=file_path)
    return None


class RecordingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from ghostplay.pytest_plugin.cells import CellTest
        from ghostplay.replay.recordings import Recording, is_recording

        suite, folder = suite_of(self.config), self.path.parent
        path = config_for(self.config, self.path)
        assert path
        if path in suite.refused:
            return
        try:
            settings = suite.load(path)
            rows = suite.rows(settings)
        except GhostplayError as error:
            # Said once, however many recordings there are.
            suite.refused.add(path)
            raise self.CollectError(str(error)) from error
        # A finding is a recording too, but lies outside the suite.
        if folder.parent.resolve() == settings.paths.recordings.resolve() and is_recording(folder):
            recording = Recording(folder)
            for row in rows:
                yield CellTest.from_parent(
                    self, name=row, recording=recording, row=row, settings=settings, run=suite.result
                )
