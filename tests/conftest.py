import itertools
import signal
from contextlib import ExitStack, closing

import pytest

from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
pytest.register_assert_rewrite("support")

from support.projects import write_game  # noqa: E402


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser_cache", "tab", "ghostplay_project"} & {*item.fixturenames}:
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def no_unmarked_browser(request, monkeypatch):
    """Keeps `make test-fast` free of browsers."""
    if not request.node.get_closest_marker("browser"):
        monkeypatch.setattr(ProcessGroup, "__init__", lambda *_, **__: pytest.fail("Mark this test `browser`."))


@pytest.fixture(scope="session")
def browser_cache():
    """Browsers that stay warm from one test to the next."""
    with closing(BrowserCache()) as browsers:
        yield browsers


@pytest.fixture
def open_project(browser_cache):
    """open_project(folder or config) gives a Project on warm browsers."""
    with ExitStack() as stack:
        yield lambda config: stack.enter_context(Project(config, browser_cache=browser_cache))


@pytest.fixture
def game(tmp_path, open_project):
    """game(files, state=None, config="") writes a game with its config, as `write_game` does, and opens it."""
    folders = (tmp_path / f"project {number}" for number in itertools.count())
    return lambda *args, **kwargs: open_project(write_game(next(folders), *args, **kwargs))


@pytest.fixture(scope="module")
def shared_game(tmp_path_factory, browser_cache):
    """As `game`, for a project that a module's tests share."""
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(
            Project(write_game(tmp_path_factory.mktemp("game"), *args), browser_cache=browser_cache)
        )


@pytest.fixture(scope="module")
def tab():
    with scripted_page(Launch("chromium"), Screen(1280, 800), ProcessGroup()) as (page, _):
        yield page
