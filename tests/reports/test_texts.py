"""The reports that are text: terminal, JSON, JUnit and Markdown."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from markupsafe import Markup

from ghostplay import BadInput, Result
from ghostplay.reports.grouping import group_results, printable
from ghostplay.reports.results_file import read_results
from ghostplay.reports.terminal import Terminal
from ghostplay.reports.writing import write_reports

CHANGE = "score: 1 -> 2"


def test_the_terminal_tells_a_fault_once_and_markup_as_text(results, tmp_path, capsys):
    assert Terminal(tmp_path).finish(results) == 1
    out = capsys.readouterr().out
    assert "\nbroken on chromium, firefox: diverged\n" in out
    assert out.count("call 1: fillRect(1) -> fillRect(2)") == 1
    assert "A known difference: rounds up" in out
    assert "3 diverged, 1 unrepeatable, 1 error, 1 known, 1 matched in" in out
    assert f"\n{printable(results[-1].recording)} " in out
    assert "\x1b" not in out
    assert [line for line in out.splitlines() if line.endswith(" ")] == []


def test_a_title_names_only_cells_that_have_the_fault():
    cells = ["a1", "a2", "b1", "b2", "c2"]
    errors = [Result(recording=name, browser=row, outcome="error", message="No goldens.") for name, row in cells]
    assert [story.title for story in group_results(errors)] == ["a, b on 1, 2: error", "c on 2: error"]


def test_no_results_make_empty_reports(tmp_path):
    assert Terminal(tmp_path, None, tmp_path / "j.xml", tmp_path / "s.md").finish([]) == 0
    assert ElementTree.parse(tmp_path / "j.xml").getroot().get("tests") == "0"


def test_junit_has_a_suite_for_each_row_and_the_diagnosis(results, tmp_path):
    write_reports(results, tmp_path, junit=tmp_path / "junit.xml")
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(count) for count in ["tests", "failures", "errors", "skipped"]] == ["7", "4", "1", "1"]
    chromium, firefox = root
    assert [[child.tag for child in case] for case in firefox.iter("testcase")] == [["skipped"], ["failure"], ["error"]]
    assert CHANGE in firefox.find("testcase/failure").text
    assert chromium[-1].get("name") == printable(results[-1].recording)


def test_markdown_keeps_markup_as_text_and_adds_to_a_job_summary(results, tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    for is_shared in [False, True]:
        summary.write_text("An earlier step.\n")
        monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary) if is_shared else "")
        write_reports(results, tmp_path, markdown=summary)
        assert summary.read_text(encoding="utf-8").startswith("An earlier step.") == is_shared
    html = MarkdownIt().enable("table").render(summary.read_text(encoding="utf-8"))
    assert "<img" not in html
    assert f"{printable(results[-1].recording)} ❌ diverged at 3" in Markup(html).striptags()
    assert CHANGE in Markup(html).striptags()


def test_results_round_trip_and_find_their_pictures_after_a_move(results, tmp_path):
    broken = results[2]
    folder = Path(broken.pictures[0].diff).parents[2]
    write_reports([broken], folder, json=tmp_path / "out.json")
    assert read_results(tmp_path / "out.json").results == [broken]
    assert json.loads((tmp_path / "out.json").read_text())["results"][0]["diagnosis"]["state"]["shown"] == [
        {"path": "score", "expected": "1", "actual": "2"}
    ]
    (moved,) = read_results(shutil.copytree(folder, tmp_path / "downloaded")).results
    assert Path(moved.pictures[0].diff).is_relative_to(tmp_path / "downloaded")
    assert Path(moved.diagnosis.film[0].path).is_relative_to(tmp_path / "downloaded")


def test_a_file_that_holds_no_results_is_refused(tmp_path):
    (tmp_path / "results.json").write_text('{"results": [{"recording": 1}]}')
    with pytest.raises(BadInput, match=r"results\.json, line 1"):
        read_results(tmp_path)
