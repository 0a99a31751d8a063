import shutil

import pytest

from ghostplay import Project
from support.fake_runs import FakeProject
from support.projects import assert_matched
from support.runner_game import write_runner


@pytest.fixture(scope="session")
def runner_folder(tmp_path_factory, browser_cache):
    """The runner, with goldens from three engines."""
    folder = write_runner(tmp_path_factory.mktemp("runner"))
    with Project(folder, browser_cache=browser_cache) as project:
        assert_matched(project.update())
    return folder


@pytest.fixture
def runner(runner_folder, tmp_path, open_project):
    """A copy of it to change."""
    return open_project(shutil.copytree(runner_folder, tmp_path / "runner"))


@pytest.fixture
def fake_project(tmp_path):
    """Made-up goldens for three rows."""
    fake_project = FakeProject(tmp_path)
    fake_project.update_all()
    return fake_project
