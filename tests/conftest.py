import itertools
import signal
from contextlib import ExitStack, closing

import pytest

from ghostplay import Project
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.footprint import Footprint
from ghostplay.browsers.scripted import scripted_page
from ghostplay.browsers.shelf import Shelf

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
pytest.register_assert_rewrite("kit", "played", "hunt.hands")

from kit import write_game  # noqa: E402


@pytest.fixture(scope="session")
def shelf():
    """Browsers that stay warm from one test to the next."""
    with closing(Shelf()) as browsers:
        yield browsers


@pytest.fixture
def open_project(shelf):
    """open_project(folder or config) gives a Project on warm browsers."""
    with ExitStack() as stack:
        yield lambda config: stack.enter_context(Project(config, shelf=shelf))


@pytest.fixture
def game(tmp_path, open_project):
    """game(files, state=None, config="") writes a game with its config, as `write_game` does, and opens it."""
    folders = (tmp_path / f"project {number}" for number in itertools.count())
    return lambda *args, **kwargs: open_project(write_game(next(folders), *args, **kwargs))


@pytest.fixture(scope="module")
def shared_game(tmp_path_factory, shelf):
    """As `game`, for a project that a module's tests share."""
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(
            Project(write_game(tmp_path_factory.mktemp("game"), *args), shelf=shelf)
        )


@pytest.fixture(scope="module")
def tab():
    with scripted_page(Launch("chromium"), Screen(1280, 800), Footprint()) as (page, _):
        yield page
