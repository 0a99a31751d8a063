import shutil

import pytest

from ghostplay import Project
from kit import assert_matched
from verdicts.made_up import Bench
from verdicts.planting import write_runner


@pytest.fixture(scope="session")
def runner_folder(tmp_path_factory, shelf):
    """The runner, with goldens from three engines."""
    folder = write_runner(tmp_path_factory.mktemp("runner"))
    with Project(folder, shelf=shelf) as project:
        assert_matched(project.update())
    return folder


@pytest.fixture
def runner(runner_folder, tmp_path, open_project):
    """A copy of it to change."""
    return open_project(shutil.copytree(runner_folder, tmp_path / "runner"))


@pytest.fixture
def bench(tmp_path):
    """Made-up goldens for three rows."""
    bench = Bench(tmp_path)
    bench.update_all()
    return bench
