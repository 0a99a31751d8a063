"""Whole runs of pytest, each in a process of its own."""

import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from ghostplay.reports.formatting import explain
from support.projects import assert_matched, snapshot, write_files
from support.suites import NAMES, copy_suite, plant_bug, read_cells, run_pytest

CONFTEST = """
import pytest
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.discovery import find

@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | {"executable_path": find(Launch("chromium")).executable}

@pytest.fixture(scope="session")
def ghostplay_config(ghostplay_config):
    ghostplay_config.game.dir = ghostplay_config.game.dir.with_name("built")
    return ghostplay_config

@pytest.fixture(scope="session", autouse=True)
def build(pytestconfig):
    (pytestconfig.rootpath / "game").rename(pytestconfig.rootpath / "built")
"""
OWN_TESTS = """
import pytest

def test_page_first(page):
    page.set_content("<p>mine")
    assert page.inner_text("p") == "mine"

def test_state_and_pixels(replay):
    game = replay("第二关", frame=4)
    assert (game.state, game.pixel(5, 5)) == ({"score": 0}, (0, 0, 255))
    assert (game.run_to(5).state, game.pixel(5, 5)) == ({"score": 2}, (255, 0, 0))

def test_wrong(replay):
    assert replay("第二关").state == {"score": 99}

@pytest.mark.skip_browser("chromium")
def test_skipped(replay):
    pass

@pytest.mark.parametrize("ghostplay_row", ["chromium"], indirect=True)
def test_beside_a_page(replay, page):
    assert replay("first level").evaluate("score") == page.evaluate("1 + 1")
"""


def run(folder, *arguments):
    """With how each test ended, by its name in pytest's own JUnit file."""
    done = run_pytest(folder, "--junitxml", "junit.xml", "--ghostplay-json", "r.json", *arguments)
    assert (folder / "junit.xml").exists(), done.stdout
    ends = {
        f"{case.get('classname').removeprefix('recordings.').removesuffix('.trace.jsonl')} {case.get('name')}": next(
            (f"{end.tag}: {end.text}" for end in case), "passed"
        )
        for case in ElementTree.parse(folder / "junit.xml").iter("testcase")
    }
    return SimpleNamespace(folder=folder, status=done.returncode, output=done.stdout, ends=ends)


@pytest.fixture(scope="module")
def mixed(original, tmp_path_factory):
    """A regression, a known one, a damaged trace and a recording with no goldens, among the user's own tests."""
    folder = copy_suite(original, tmp_path_factory.mktemp("mixed"))
    plant_bug(folder)
    trace = (folder / "recordings/build/trace.jsonl").read_bytes()
    files = {"recordings/cut/trace.jsonl": trace.splitlines()[0], "recordings/new/trace.jsonl": trace}
    shutil.copytree(folder / "recordings/第二关", folder / "recordings/odd")
    known = "".join(
        f'[[known]]\nrow = "{row}"\nrecording = "odd"\nreason = "Not yet"\n' for row in ("chromium", "big 屏")
    )
    files["playwright.config"] = (folder / "playwright.config").read_bytes() + known.encode()
    write_files(folder, files | {"conftest.py": CONFTEST, "test_own.py": OWN_TESTS})
    return run(folder)


def test_each_recording_and_row_is_a_test(mixed):
    assert mixed.status == 1
    for row in ("chromium", "big 屏"):
        assert mixed.ends[f"build {row}"] == "passed", mixed.output
        assert mixed.ends[f"first level {row}"].startswith("failure: diverged")
        assert "cut short" in mixed.ends[f"cut {row}"] and "Traceback" not in mixed.ends[f"cut {row}"]
        assert mixed.ends[f"odd {row}"].startswith("skipped")
        assert "no goldens" in mixed.ends[f"new {row}"]


def test_the_diagnosis_and_reports_are_the_clis(mixed, open_project, monkeypatch):
    monkeypatch.chdir(mixed.folder)
    cells = read_cells(mixed.folder / "r.json")
    outcomes = {"build": "matched", "cut": "error", "first level": "diverged", "new": "error", "第二关": "diverged"}
    assert {name: cell["outcome"] for (name, _), cell in cells.items()} == outcomes | {"odd": "matched"}
    assert len(cells) == 12 and "2 xfailed" in mixed.output
    report = mixed.folder / "ghostplay-results/report.html"
    assert report.is_file() and f"Report: {report}" in mixed.output and "--ghostplay-update" in mixed.output
    (mixed.folder / "built").rename(mixed.folder / "game")
    result, _ = open_project(mixed.folder).replay("第二关")
    assert result.first_bad_frame == 5 and "It is the same on big 屏" in explain(result)
    assert explain(result) in mixed.output.replace("built/index.html", "game/index.html")


def test_the_fixture_stops_at_a_frame_on_every_row(mixed):
    own = {name.removeprefix("test_own test_"): end for name, end in mixed.ends.items()}
    for row in ("chromium", r"big \u5c4f"):
        assert own[f"state_and_pixels[{row}]"] == "passed", mixed.output
        assert "{'score': 4} == {'score': 99}" in own[f"wrong[{row}]"]
        assert own[f"skipped[{row}]"].startswith("skipped")


def test_page_tests_run_beside_it(mixed):
    assert [end for name, end in mixed.ends.items() if "page" in name] == ["passed", "passed"], mixed.output


def test_headed_and_channel_reach_the_browser_and_a_missing_one_fails(folder):
    test = """
def test_launch(ghostplay_project):
    with ghostplay_project.pool.worker("chromium") as worker:
        assert (worker.launch.headed, worker.launch.channel) == (True, "no-such-channel")
"""
    write_files(folder, {"test_own.py": test})
    flags = ["--headed", "--browser-channel", "no-such-channel", "--browser", "chromium", "--browser", "webkit"]
    done = run(folder, "recordings/build", "test_own.py", *flags)
    assert done.ends.pop("test_own test_launch") == "passed"
    assert "no row 'webkit'" in done.ends["build webkit"]
    assert [end.startswith("failure: error") for end in done.ends.values()] == [True] * 3


def test_several_games_share_one_report(folder, tmp_path):
    plant_bug(shutil.copytree(folder, tmp_path / "games/other"))
    done = run(tmp_path, "-k", "第二关 and not big")
    outcomes = {name: cell["outcome"] for (name, _), cell in read_cells(tmp_path / "r.json").items()}
    assert outcomes == {"games/other/第二关": "diverged", "my 游戏/第二关": "matched"}, done.output


def test_a_fixture_for_each_test_comes_before_its_replay(folder):
    conftest = """
import pytest

@pytest.fixture(autouse=True)
def one_at_a_time(ghostplay_project):
    started = []
    real, ghostplay_project.start_cells = ghostplay_project.start_cells, lambda cells, options: (
        started.extend(cells) or real(cells, options)
    )
    yield
    del ghostplay_project.start_cells
    assert len(started) == 1
"""
    write_files(folder, {"conftest.py": conftest})
    done = run(folder, "--ghostplay-row", "chromium")
    assert done.status == 0 and len(done.ends) == 3, done.output


def test_an_update_proves_ahead_but_writes_no_goldens_for_tests_that_never_run(folder):
    first, broken, last = (folder / "recordings" / name for name in NAMES)
    (broken / "trace.jsonl").write_text("no trace", encoding="utf-8")
    for recording in (first, last):
        (recording / "golden.json").unlink()
    done = run(folder, "-x", "--ghostplay-update", "--ghostplay-row", "chromium")
    assert done.status == 1 and "1 failed, 1 passed" in done.output, done.output
    assert [(recording / "golden.json").exists() for recording in (first, last)] == [True, False]


def test_workers_update_each_recording_once_and_together(folder, open_project):
    """Worker-by-worker updates would each see one row, and so could not see that rows disagree."""
    plant_bug(folder)
    quirk = 'addEventListener("keydown", () => { if (score > 2 && devicePixelRatio > 1) score++; });'
    with (folder / "game/index.html").open("a") as game:
        game.write(f"<script>{quirk}</script>")
    conftest = """
from ghostplay.pytest_plugin import suite

def counted(pool, recording, rows, force, start=suite.start_update):
    with open("updates.txt", "a", encoding="utf-8") as log:
        log.write(f"{recording.name} {len(rows)}\\n")
    return start(pool, recording, rows, force)

suite.start_update = counted
"""
    write_files(folder, {"conftest.py": conftest, "pytest.ini": "[pytest]\ntestpaths = game\n"})
    before = snapshot(folder / "recordings/第二关")
    # Three tests to each worker part the rows of the second recording.
    done = run(folder, "-n", "2", "--dist", "worksteal", "--ghostplay-update")
    assert done.status == 1 and done.output.count("Report: ") == 1, done.output
    assert sorted((folder / "updates.txt").read_text(encoding="utf-8").splitlines()) == [f"{name} 2" for name in NAMES]
    cells = read_cells(folder / "r.json")
    assert len(cells) == 6 and cells["第二关", "big 屏"]["outcome"] == "diverged"
    assert snapshot(folder / "recordings/第二关") == before
    assert_matched(open_project(folder).replay("first level"))


def test_a_worker_that_dies_leaves_an_error_in_the_report(folder):
    write_files(folder, {"conftest.py": "import os\ndef pytest_runtest_call():\n    os._exit(1)\n"})
    done = run(folder, "recordings/build/trace.jsonl::chromium", "-n", "1", "--max-worker-restart", "0")
    assert done.status == 1
    assert read_cells(folder / "r.json")["build", "chromium"]["outcome"] == "error"
