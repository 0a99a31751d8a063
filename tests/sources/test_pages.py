"""Each page in `pages/` tries one source of nondeterminism, on three engines."""

from functools import cache, partial

import pytest

from ghostplay import Project
from sources.cases import CASES, run_page, write_site
from support.projects import ENGINES


@pytest.fixture(scope="module")
def runs_of(browser_cache, tmp_path_factory):
    with Project(write_site(tmp_path_factory.mktemp("site")), browser_cache=browser_cache) as project:

        @cache
        def started(page):
            return {row: project.pool.submit(row, partial(run_page, page=page), len(ENGINES)) for row in ENGINES}

        yield lambda page: {row: run.result() for row, run in started(page).items()}


@pytest.mark.parametrize(("source", "name"), [(source, name) for source, names in CASES.items() for name in names])
def test_case(runs_of, source, name):
    cases = {row: run.final_state["cases"][name] for row, run in runs_of(source).items()}
    assert {row: case["got"] for row, case in cases.items()} == {row: case["expected"] for row, case in cases.items()}


@pytest.mark.parametrize("source", CASES)
def test_engines_agree_in_every_frame(runs_of, source):
    runs = runs_of(source)
    assert len({run.state_digest for run in runs.values()}) == 1
    assert [error.message for run in runs.values() for error in run.errors if "on purpose" not in error.message] == []
    assert {name for run in runs.values() for name in run.untamed} == set()
