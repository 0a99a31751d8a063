"""Which tests there are. Collecting starts no browser, so it is done in this process."""

import shutil
from contextlib import chdir

import pytest

from support.projects import add_to_config, write_files
from support.suites import NAMES, run_pytest

ROWS = ["chromium", "big 屏"]
ALL = [f"{name} on {row}" for name in NAMES for row in ROWS]


class Listener:
    def __init__(self):
        self.tests, self.ids, self.errors = [], [], []

    def pytest_collectreport(self, report):
        self.errors += [report.longreprtext] if report.failed else []

    def pytest_collection_finish(self, session):
        self.tests = [item.location[2] for item in session.items]
        self.ids = [item.nodeid for item in session.items]


def collect(folder, *arguments):
    plugins = ["-p", "ghostplay.pytest_plugin", "-p", "playwright", "--disable-plugin-autoload"]
    quiet = ["--collect-only", "--assert=plain", "--import-mode=importlib", "-p", "no:cacheprovider"]
    with chdir(folder):
        heard = Listener()
        heard.status = pytest.main([*plugins, *quiet, *arguments], [heard])
    return heard


@pytest.mark.parametrize(
    ("arguments", "tests"),
    [
        ([], ALL),
        ([".", "recordings"], ALL),
        (["recordings/first level"], ALL[2:4]),
        (["recordings/第二关/trace.jsonl::big 屏"], ALL[5:]),
        (["-k", "第二关"], ALL[4:]),
        (["--ghostplay-row", "big 屏"], ALL[1::2]),
        (["--browser", "chromium"], ALL),
        (["--browser", "webkit"], [f"{name} on webkit" for name in NAMES]),
        (["-m", "not ghostplay"], []),
        (["--ignore", "recordings"], []),
        (["game"], []),
    ],
    ids=lambda value: " ".join(value)[:30],
)
def test_what_flags_and_paths_select(original, arguments, tests):
    assert sorted(collect(original, *arguments).tests) == sorted(tests)


def test_a_tag_picks_recordings(folder):
    add_to_config(folder, '[recordings.build]\ntags = ["smoke"]\n[recordings."第二关"]\ntags = ["boss"]\n')
    assert collect(folder, "--ghostplay-tag", "smoke").tests == ALL[:2]
    assert collect(folder, "--ghostplay-tag", "smoke", "--ghostplay-tag", "boss").tests == ALL[:2] + ALL[4:]
    heard = collect(folder, "--ghostplay-tag", "smok")
    assert (heard.status, heard.errors) == (2, ["No recording has the tag 'smok'. Did you mean `smoke`?"])


def test_browser_picks_the_rows_of_an_engine(folder):
    add_to_config(folder, '[rows.fox]\nengine = "firefox"\n[rows.webkit]\n')
    assert collect(folder, "recordings/build", "--browser", "firefox").tests == ["build on fox"]
    heard = collect(folder, "--browser", "firefox", "--ghostplay-row", "webkit")
    assert heard.status == 2 and "runs on firefox" in heard.errors[0]


@pytest.mark.parametrize("place", ["recordings", ".hidden/plays", "../outside"])
@pytest.mark.parametrize("settings", ["", "testpaths = tests"])
def test_plain_pytest_finds_the_recordings_wherever_they_are(folder, place, settings):
    write_files(folder, {"pytest.ini": f"[pytest]\n{settings}\n", "tests/empty.txt": ""})
    shutil.move(folder / "recordings", folder / "moving")
    shutil.move(folder / "moving", folder / place)
    add_to_config(folder, f'[paths]\nrecordings = "{place}"\n')
    heard = collect(folder)
    assert heard.tests == ALL and len(set(heard.ids)) == len(ALL)
    assert collect(folder, ".").tests == ALL


def test_a_linked_folder_of_recordings_is_collected_once(folder, tmp_path):
    (folder / "recordings").symlink_to((folder / "recordings").rename(tmp_path / "shared"))
    assert collect(folder).tests == ALL


def test_findings_are_left_out_and_a_lost_trace_is_not(folder):
    shutil.copytree(folder / "recordings/build", folder / "ghostplay-results/findings/crash")
    (folder / "recordings/build/trace.jsonl").unlink()
    assert collect(folder).tests == ALL


def test_each_game_of_a_repository_has_its_own_rows(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "another")
    write_files(other, {"playwright.config": '[game]\ndir = "game"\n[rows.webkit]\n'})
    assert collect(tmp_path).tests == [*(f"{name} on webkit" for name in NAMES), *ALL]
    assert collect(tmp_path, "--ghostplay-config", str(folder)).tests == ALL


@pytest.mark.parametrize("settings", ["", "testpaths = game"])
@pytest.mark.parametrize(("text", "words"), [("[game]\ndirr = 1", "Did you mean `dir`?"), ("", "empty")])
def test_a_bad_config_is_told_once(folder, settings, text, words):
    write_files(folder, {"pytest.ini": f"[pytest]\n{settings}\n", "playwright.config": text})
    heard = collect(folder)
    assert heard.status == 2 and [words in error for error in heard.errors] == [True]


def test_a_project_that_does_not_use_it_is_left_alone(tmp_path):
    test = """
import sys, pytest

@pytest.fixture
def replay():
    return "mine"

def test_untouched(replay):
    assert replay == "mine"
    ours = {name for name in sys.modules if name.startswith("ghostplay.") and "pytest_plugin" not in name}
    assert ours == {"ghostplay.errors"}
    assert not sys.modules.keys() & {"click", "filelock", "flask", "msgspec", "PIL", "psutil", "rich", "selenium"}
"""
    files = {"test_it.py": test, "logs/run/trace.jsonl": "{}", "playwright.config": "module.exports = {}"}
    write_files(tmp_path, files)
    done = run_pytest(tmp_path, "-q", "-p", "no:cacheprovider")
    assert done.returncode == 0 and "1 passed" in done.stdout and "ghostplay" not in done.stdout, done.stdout
    assert {path.name for path in tmp_path.iterdir()} - {"__pycache__"} == {"test_it.py", "logs", "playwright.config"}
