import json
from pathlib import Path

import pytest

from ghostplay import Project
from ghostplay.server.rewriting.scripts import rewrite_script
from support.evaluation import evaluator
from support.projects import ROOT, make_trace

# As if it were served, so that its imports take the same frames on every engine.
KIT = rewrite_script((Path(__file__).parent / "helpers.js").read_bytes()).decode().replace("export ", "")


@pytest.fixture(scope="module")
def run_js(browser_cache):
    """Evaluates an expression on three engines, in Merge Island's page."""
    trace = make_trace(entry="", viewport=(800, 600))
    with Project(ROOT, browser_cache=browser_cache) as project, evaluator(project, trace) as run:
        yield run


@pytest.fixture
def js(run_js):
    """js(body, **values) runs an async function's body, with helpers.js and the given values in scope."""

    def run(body, **values):
        return run_js(f"(async ({{{', '.join(values)}}}) => {{\n{KIT}\n{body}\n}})({json.dumps(values)})")

    return run
