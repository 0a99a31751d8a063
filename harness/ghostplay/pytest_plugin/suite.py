"""What one pytest process keeps from test to test: configs, warm projects, and replays that are under way."""

import hashlib
import inspect
from collections import defaultdict
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

import msgspec
import pytest
from filelock import FileLock

from ghostplay import files
from ghostplay.compare.result import Result
from ghostplay.config.file import load_config
from ghostplay.config.overrides import Overrides
from ghostplay.config.schema import Config, Game
from ghostplay.errors import BadInput, GhostplayError
from ghostplay.project import CellKey, Project
from ghostplay.protocol.options import Options
from ghostplay.pytest_plugin.cells import CellTest
from ghostplay.replay.recordings import Recording, check_tags, has_tag, with_traces_read
from ghostplay.replay.rows import choose_rows
from ghostplay.replay.updating import start_update


class Suite:
    def __init__(self, config: pytest.Config, home: Path | None) -> None:
        self._config, self._home = config, home
        self._is_worker = hasattr(config, "workerinput")
        self._settings: dict[Path, Config] = {}
        self._project: Project | None = None
        self._game: Game | None = None
        self._started: dict[CellKey, Future[Result]] = {}
        self._proving: dict[Recording, Iterator[Result]] = {}
        self._updated: dict[Recording, dict[str, Result]] = {}
        self._per_test_fixtures: set[str] = set()
        self._chosen_rows: defaultdict[Recording, list[str]] = defaultdict(list)
        self.refused: set[Path] = set()
        self.last_error: BaseException | None = None

    def load(self, path: Path) -> Config:
        if path not in self._settings:
            option = self._config.getoption
            flags = Overrides(
                option("--ghostplay-game"), option("--ghostplay-against"), base=option("--ghostplay-base")
            )
            settings = flags.apply(load_config(path))
            if self._is_worker:
                self._leave_commands_out(settings, path)
            for row in settings.rows.values():
                if row.engine == "chromium" and (channel := option("--browser-channel", None)):
                    row.channel, row.executable = channel, None
            self._settings[path] = settings
        return self._settings[path]

    def _leave_commands_out(self, settings: Config, path: Path) -> None:
        """The controller has run those of the config that pytest was started in."""
        game = settings.game
        if settings.replay.base or ((game.build or game.start) and path != self._home):
            raise BadInput(f"{path}: workers cannot share its base, `build` or `start`. Run pytest without `-n`.")
        game.build = game.start = None

    def rows(self, settings: Config) -> list[str]:
        """pytest-playwright's `--browser` names an engine, which may have several rows."""
        named, engines = self._config.getoption("--ghostplay-row"), self._config.getoption("--browser", None) or []
        rows = [row for row in choose_rows(settings, named) if not engines or settings.rows[row].engine in engines]
        # An engine with no row gets tests that say so, since no tests at all would be a pass.
        present = {row.engine for row in settings.rows.values()}
        rows += [engine for engine in dict.fromkeys(engines) if engine not in present]
        if not rows:
            raise BadInput(f"No row that `--ghostplay-row` names runs on {' or '.join(engines)}.")
        return rows

    def project(self, settings: Config) -> Project:
        """One at a time, so that a repository with many games does not keep browsers for each."""
        # A conftest may have pointed the same config at another game.
        if not self._project or self._project.config is not settings or self._game != settings.game:
            self.pytest_sessionfinish()
            self._game = copy(settings.game)
            self._project = Project(settings, headed=self._config.getoption("--headed", False))
        return self._project

    def result(self, test: CellTest, project: Project, scratch: pytest.TempPathFactory) -> Result:
        project.rows(test.row)
        if self._config.getoption("--ghostplay-update"):
            if test.recording not in self._updated:
                self._updated[test.recording] = self._update(test, project, scratch.getbasetemp())
            return self._updated[test.recording][test.row]
        if test.cell not in self._started:
            self._start(test, project)
        return self._started.pop(test.cell).result()

    def _upcoming(self, test: CellTest, project: Project) -> list[CellKey]:
        """pytest runs one test at a time, so the replays that come next run in the background meanwhile."""
        # A worker is not told what it runs next, and a fixture that is set up for each test must come before it.
        is_alone = self._is_worker or not self._per_test_fixtures.isdisjoint(test.fixturenames)
        items = test.session.items
        following = [] if is_alone else items[test.place + 1 :]
        root = test.recording.folder.parent
        alike = takewhile(lambda item: isinstance(item, CellTest) and item.recording.folder.parent == root, following)
        ahead = [item.cell for item in alike if isinstance(item, CellTest) and item.row in project.config.rows]
        return [test.cell, *ahead]

    def _start(self, test: CellTest, project: Project) -> None:
        for recording, cells in groupby(self._upcoming(test, project), lambda cell: cell[0]):
            with _failing_in_turn(recording, test):
                self._started |= project.start_cells([cell for cell in cells if cell not in self._started], Options())

    def _update(self, test: CellTest, project: Project, scratch: Path) -> dict[str, Result]:
        """All chosen rows of a recording are proven together, by the first worker to reach any of them."""
        name = hashlib.sha256(bytes(test.recording.folder)).hexdigest()[:16]
        # The workers' temporary folders lie side by side in one that belongs to this run.
        notice = (scratch.parent if self._is_worker else scratch) / f"ghostplay-{name}.json"
        with FileLock(notice.with_suffix(".lock")):
            if not notice.exists():
                if test.recording not in self._proving:
                    self._start_proofs(test, project)
                files.replace(notice, msgspec.json.encode(list(self._proving.pop(test.recording))))
        return {result.browser: result for result in msgspec.json.decode(notice.read_bytes(), type=list[Result])}

    def _start_proofs(self, test: CellTest, project: Project) -> None:
        force = self._config.getoption("--ghostplay-force")
        for recording in dict.fromkeys(recording for recording, _ in self._upcoming(test, project)):
            if recording in self._proving or recording in self._updated:
                continue
            rows = [row for row in self._chosen_rows[recording] if row in project.config.rows]
            with _failing_in_turn(recording, test):
                self._proving[recording] = start_update(project.pool, with_traces_read([recording])[0], rows, force)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """In a repository with several games, a tag need only be known to one."""
        if not (tags := self._config.getoption("--ghostplay-tag")) or not self._settings:
            return
        try:
            check_tags(tags, self._settings.values())
        except BadInput as error:
            # Unlike a usage error, this reaches the user from pytest-xdist's workers too.
            self._config.hook.pytest_collectreport(
                report=pytest.CollectReport("--ghostplay-tag", "failed", str(error), [])
            )
        others = {
            item for item in items if isinstance(item, CellTest) and not has_tag(item.settings, item.recording, tags)
        }
        self._config.hook.pytest_deselected(items=list(others))
        items[:] = [item for item in items if item not in others]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for place, item in enumerate(session.items):
            if isinstance(item, CellTest):
                item.place = place
                self._chosen_rows[item.recording].append(item.row)

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        source = getattr(inspect.getmodule(fixturedef.func), "__file__", None) or "conftest.py"
        if fixturedef.scope == "function" and Path(source).name == "conftest.py":
            self._per_test_fixtures.add(fixturedef.argname)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        self.last_error = error = call.excinfo.value if call.excinfo else None
        if isinstance(item, CellTest) and call.when != "teardown":
            if isinstance(error, GhostplayError):
                report.longrepr = f"error: {error}"
            # What is sent after the setup stands if the worker dies before the test ends.
            report.__dict__["ghostplay"] = item.as_message(str(error or "The test did not finish."))
            item.result = None
        return report

    def pytest_sessionfinish(self) -> None:
        project, self._project, self._started, self._proving = self._project, None, {}, {}
        if project:
            project.close()


def _failing_in_turn(recording: Recording, test: CellTest) -> AbstractContextManager[None]:
    """A bad file fails its own tests, when their turn comes."""
    return nullcontext() if recording == test.recording else suppress(GhostplayError)
