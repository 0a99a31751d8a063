import pytest
from msgspec.structs import replace

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.verdict import Evidence
from ghostplay.protocol.observation import PageError
from support.fake_runs import FakeProject, run_of

MARKUP = "</script><img src=x onerror=alert(1)>`|[bold]*@@DATA@@\x1b[2J"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Every outcome, on two rows. The last recording has markup wherever a game or a stranger could put it."""
    fake_project = FakeProject(tmp_path_factory.mktemp("reports"))
    fake_project.update_all()

    def result(name, row, run, outcome="matched", **fields):
        fake_project.config.paths.results = fake_project.config.path.parent / "results" / str(len(made))
        run.frame_ms, run.build = [0.5, 2.0, 1.0], f"{row} 1.0"
        cell = fake_project.cell(row)
        repeat = Comparison.of_replays(run_of() if outcome == "unrepeatable" else run, run, cell.rules)
        evidence = Evidence(run=run, comparisons=[repeat, cell.against_golden(fake_project.expected(row), run)])
        made.append(replace(cell.result(evidence), recording=name, outcome=outcome, **fields))

    made = []
    marked = run_of(score=3)
    marked.checkpoints[4].state = marked.final_state = {MARKUP: MARKUP}
    marked.errors = [PageError(3, "error", MARKUP, MARKUP, MARKUP)]
    result("calm", "chromium", run_of())
    result("calm", "firefox", run_of(score=2), known="rounds up")
    result("broken", "chromium", run_of(2, 2, 2), "diverged")
    result("broken", "firefox", run_of(2, 2, 2), "diverged")
    result("shaky", "chromium", run_of(score=2), "unrepeatable")
    result("shaky", "firefox", run_of(), "error", message="Firefox is missing.")
    result(MARKUP, "chromium", marked, "diverged", notes=[MARKUP], command=MARKUP, game=MARKUP)
    return weigh_rows(made)
