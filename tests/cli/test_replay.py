import json
import re
import shlex
import shutil
import sys
from xml.etree import ElementTree

import pytest

from ghostplay import Project
from support.projects import add_to_config, ghostplay, snapshot, write_files
from support.suites import NAMES, clean_environment, cli, copy_suite, counter, plant_bug, read_cells, run

ONE_ROW = ["--browser", "chromium"]


def test_a_clean_run_shows_progress_a_table_and_the_contracts_json(folder):
    (folder / "game/deep").mkdir()
    done = cli(folder / "game/deep", "replay", "--json", "out put/结果.json")
    assert done.exit_code == 0, done.output
    assert "[1/6]" in done.output and "[6/6]" in done.output and "6 matched" in done.output
    table = [line for line in done.output.splitlines() if line.count("matched") == 2]
    assert [line[: len(name)] for line, name in zip(table, NAMES, strict=True)] == NAMES
    cells = read_cells(folder / "game/deep/out put/结果.json")
    assert list(cells) == [(name, row) for name in NAMES for row in ("chromium", "big 屏")]
    cell = cells["第二关", "big 屏"]
    expected = {"outcome": "matched", "frames": 10, "final_state": {"score": 2}, "first_bad_frame": None}
    assert {key: cell[key] for key in expected} == expected
    assert cell["seconds"] > 0 and cell["state_digest"] == cells["第二关", "chromium"]["state_digest"]


def test_a_regression_fails_until_it_is_accepted(folder):
    plant_bug(folder)
    before = snapshot(folder / "recordings")
    done = cli(folder, "replay", *ONE_ROW, "--json", "r.json", "--junit", "r.xml", "--markdown", "r.md")
    assert done.exit_code == 1 and "--update" in done.output
    assert [cell["first_bad_frame"] for cell in read_cells(folder / "r.json").values()] == [None, 3, 5]
    assert len(ElementTree.parse(folder / "r.xml").findall(".//failure")) == 2
    assert "第二关" in (folder / "r.md").read_text(encoding="utf-8")
    assert snapshot(folder / "recordings") == before

    assert cli(folder, "replay", "第二关", "--update", *ONE_ROW).exit_code == 0
    assert cli(folder, "replay", "recordings/第二关", *ONE_ROW).exit_code == 0
    changed = {name for name, data in snapshot(folder / "recordings").items() if before.get(name) != data}
    assert all(name.startswith("第二关") and "trace" not in name for name in changed)


def test_a_missing_browser_or_golden_is_never_a_pass(folder):
    add_to_config(folder, '[rows.gone]\nengine = "firefox"\nexecutable = "nowhere/firefox"\n')
    (folder / "recordings/build/golden.json").unlink()
    done = cli(folder, "replay", "build", "第二关", *ONE_ROW, "--browser", "gone", "--json", "r.json")
    assert done.exit_code == 3
    cells = read_cells(folder / "r.json")
    assert [cell["outcome"] for cell in cells.values()] == ["error", "error", "matched", "error"]
    assert "--update" in cells["build", "chromium"]["message"] and "nowhere" in cells["第二关", "gone"]["message"]


def test_flags_beat_the_file(folder, tmp_path):
    write_files(tmp_path, {"new build/index.html": counter(step=2)})
    shutil.rmtree(folder / "game")
    shutil.rmtree(folder / "ghostplay-results", ignore_errors=True)
    config = folder / "playwright.config"
    done = cli(tmp_path, "replay", "第二关", *ONE_ROW, "--config", config, "--game", "new build", "--results", "there")
    assert done.exit_code == 1
    assert read_cells(tmp_path / "there/results.json")["第二关", "chromium"]["final_state"] == {"score": 4}
    assert not (folder / "ghostplay-results").exists()
    _, *again = shlex.split(re.search("To reproduce: (.*)", done.output)[1])
    assert again.count("--game") == 1
    assert cli(tmp_path, *again).exit_code == 1


def test_jobs_and_timeout_beat_the_file(folder, monkeypatch):
    add_to_config(folder, "[replay]\njobs = 5\ntimeout = 50\n")
    seen = []
    monkeypatch.setattr(Project, "replay", lambda self, *_, **__: seen.append(self) or [])
    cli(folder, "replay")
    cli(folder, "replay", "-j", "3", "--timeout", "7")
    assert [(project.pool.jobs, project.config.replay.timeout) for project in seen] == [(5, 50), (3, 7)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["first levl"], "Did you mean `first level`?"),
        ([""], "no recording ''"),
        ([".."], "no recording '..'"),
        (["x" * 5000], "no recording"),
        (["--browser", "chromum"], "Did you mean `chromium`?"),
        (["--config", "nowhere.config"], "nowhere.config"),
        (["--game", "nowhere"], "neither a folder nor a URL"),
        (["--game", "http://"], "cannot be the game"),
        (["--against", "nowhere"], "neither a folder nor a URL"),
        (["--update", "--watch"], "cannot --update"),
        (["--update", "--native"], "cannot --update"),
        (["--jobs", "0"], "--jobs"),
        (["--json", "game"], "is a directory"),
    ],
    ids=lambda value: " ".join(value)[:20] if isinstance(value, list) else "",
)
def test_bad_usage_exits_with_2(original, arguments, words):
    done = cli(original, "replay", *arguments)
    assert done.exit_code == 2 and words in done.stderr


@pytest.mark.parametrize(
    ("lost", "words"),
    [
        ("playwright.config", "ghostplay init"),
        ("game", "Build the game"),
        ("recordings", "ghostplay record"),
        ("recordings/build/trace.jsonl", "trace.jsonl"),
    ],
)
def test_a_missing_part_exits_with_2_and_names_the_hint(folder, lost, words):
    (folder / lost).rename(folder / "elsewhere")
    done = cli(folder, "replay")
    assert done.exit_code == 2 and words in done.stderr


def test_two_recordings_of_one_name_are_refused(folder, original):
    done = cli(folder, "replay", "build", original / "recordings/build")
    assert done.exit_code == 2 and "have one name" in done.stderr


def test_an_error_cannot_steer_the_terminal(folder):
    header = json.loads((folder / "recordings/build/trace.jsonl").read_text().splitlines()[0])
    write_files(folder, {"recordings/build/trace.jsonl": json.dumps(header | {"\x07\x1b]0;title": 1})})
    done = cli(folder, "replay")
    assert done.exit_code == 2 and r"\x07\x1b]0;title" in done.stderr


def test_a_fault_in_ghostplay_is_not_told_as_a_difference(original, monkeypatch):
    monkeypatch.setattr(Project, "replay", lambda *_, **__: 1 / 0)
    done = cli(original, "replay")
    assert done.exit_code == 3 and "ZeroDivisionError" in done.stderr


def test_a_log_that_lacks_the_letters_still_gets_the_table(original, tmp_path):
    environment = clean_environment(PYTHONIOENCODING="cp1252")
    done = ghostplay("replay", "第二关", *ONE_ROW, cwd=copy_suite(original, tmp_path), env=environment)
    assert (done.returncode, done.stderr) == (0, "") and "1 matched" in done.stdout


def test_help_imports_nothing_heavy():
    imports = run([sys.executable, "-X", "importtime", "-m", "ghostplay", "--help"]).stdout
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "click" in packages
    assert not packages & {"flask", "msgspec", "numpy", "PIL", "playwright", "rich", "selenium", "werkzeug"}
