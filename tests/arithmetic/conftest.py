import pytest

from support.evaluation import evaluator
from support.projects import make_trace, page


@pytest.fixture(scope="module")
def run_js(shared_game):
    """Evaluates an expression on three engines, in a page whose Math and sorts are the portable ones."""
    with evaluator(shared_game(page("")), make_trace()) as run:
        yield run
