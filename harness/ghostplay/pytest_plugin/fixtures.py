"""A chain of fixtures, any of which a conftest may override: config, project, row and `replay`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pytest

from ghostplay.errors import BadInput, CouldNotRun, GhostplayError
from ghostplay.pytest_plugin.detection import CONFIG, config_for, home_config, suite_of

if TYPE_CHECKING:
    from ghostplay.config.schema import Config
    from ghostplay.project import Project
    from ghostplay.recorder import Author
    from ghostplay.replay.playback import Playback


class Replay(Protocol):
    """The type of the `replay` fixture."""

    def __call__(self, name: str, frame: int | None = None) -> Playback: ...


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "ghostplay_row" not in metafunc.fixturenames:
        return
    chosen = metafunc.definition.iter_markers("parametrize")
    if any("ghostplay_row" in str(mark.args[:1] or mark.kwargs.get("argnames")) for mark in chosen):
        return
    suite = suite_of(metafunc.config)
    try:
        rows = suite.rows(suite.load(_found(config_for(metafunc.config, metafunc.definition.path))))
    except GhostplayError as error:
        raise pytest.Collector.CollectError(str(error)) from error
    metafunc.parametrize("ghostplay_row", rows, indirect=True)


def _found(path: Path | None) -> Path:
    if not path:
        raise BadInput(f"There is no {CONFIG} here or above. `ghostplay init DIR_OR_URL` writes one.")
    return path


@pytest.fixture(scope="session")
def ghostplay_config(pytestconfig: pytest.Config) -> Config:
    """The playwright.config, with flags applied. Override it to point at a server that another fixture starts."""
    return suite_of(pytestconfig).load(_found(home_config(pytestconfig)))


@pytest.fixture
def ghostplay_project(request: pytest.FixtureRequest) -> Project:
    """The test's project, whose browsers stay warm from test to test."""
    suite, path = suite_of(request.config), _found(config_for(request.config, request.path))
    is_home = path == home_config(request.config)
    return suite.project(request.getfixturevalue("ghostplay_config") if is_home else suite.load(path))


@pytest.fixture
def ghostplay_row(request: pytest.FixtureRequest, ghostplay_project: Project) -> str:
    """The name of a row. A test that uses it runs once for each."""
    (row,) = ghostplay_project.rows(request.param)
    engine = ghostplay_project.config.rows[row].engine
    # pytest-playwright's markers, which it applies only to its own fixtures.
    if any(engine in mark.args for mark in request.node.iter_markers("skip_browser")) or any(
        engine not in mark.args for mark in request.node.iter_markers("only_browser")
    ):
        pytest.skip(f"not for {engine}")
    return row


@pytest.fixture
def replay(request: pytest.FixtureRequest, ghostplay_project: Project, ghostplay_row: str) -> Iterator[Replay]:
    """`replay(name, frame)` plays a recording up to that frame, or to its end, and gives the paused game."""
    games = ExitStack()

    def play(name: str, frame: int | None = None) -> Playback:
        return games.enter_context(ghostplay_project.play(name, ghostplay_row)).run_to(frame)

    yield play
    # pytest does not throw a test's failure into its fixtures, and a page that hangs must not go on to the next test.
    if isinstance(failure := suite_of(request.config).last_error, CouldNotRun):
        games.__exit__(type(failure), failure, None)
    games.close()


@pytest.fixture
def ghostplay_author(
    request: pytest.FixtureRequest, ghostplay_project: Project, tmp_path: Path
) -> Callable[..., AbstractContextManager[Author]]:
    """As `Project.author`. A recording that exists is replaced only under `--ghostplay-update`."""

    @contextmanager
    def author(name: str, **settings: Any) -> Iterator[Author]:
        usual, is_update = ghostplay_project.config.paths.recordings, request.config.getoption("--ghostplay-update")
        rows = suite_of(request.config).rows(ghostplay_project.config)
        aside = tmp_path if (usual / name).exists() and not is_update else None
        settings.setdefault("rows", rows)
        with ghostplay_project.author(name, force=True, folder=aside, **settings) as game:
            yield game

    return author
