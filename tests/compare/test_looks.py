"""Where drawing calls, markup or the count of random numbers differ, each frame's picture decides."""

import sys
from array import array
from dataclasses import replace

import pytest

from ghostplay.compare.notes import golden_notes
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.observation import Fact
from ghostplay.reports.formatting import explain
from support.fake_runs import FakeProject, run_of


def mixed(state, count):
    """As `mix` in the page."""
    product = (state ^ count) * 0x9E3779B1 % 2**32
    return ((product ^ product >> 15) + 0x632BE5AB) % 2**32


def run_with(score=1, count=0, drawing=1, facts=None, assets=(), **changed):
    """Each named series differs from the given frame on. A series of None is left out."""
    run = run_of(drawing=drawing, assets=set(assets), facts=facts or {})
    run.random_calls = array("I", [0, count, count, count])
    run.states = array("I", map(mixed, [0, 0, score, score], run.random_calls))
    for name, first in (dict.fromkeys(["sources", "markup", "canvases", "elements"], 9) | changed).items():
        if first:
            run.digests[name] = array("I", [frame >= first for frame in range(1, 5)])
    return run


NO_PICTURES = {"canvases": None, "elements": None}
SOUND = {"sound": [Fact("sound", 3, "hit.wav", "")]}
TABLE = {
    "other calls, the same picture": (run_with(drawing=2), "", None),
    "other markup, the same picture": (run_with(markup=1), "", None),
    "a new image file, the same picture": (run_with(assets=["new"]), "", None),
    "other calls, and later another picture": (run_with(drawing=2, canvases=4), "", ("drawing", 4)),
    "another source and picture": (run_with(sources=2, canvases=2), "", ("drawing", 2)),
    "other markup, and later another page": (run_with(markup=1, elements=3), "", ("drawing", 3)),
    "a changed image file": (run_with(assets=["new"], canvases=2), "", ("drawing", 2)),
    "other calls, and no picture taken": (run_with(drawing=2, **NO_PICTURES), "", ("drawing", 3)),
    "other markup, and no picture taken": (run_with(markup=2, **NO_PICTURES), "", ("drawing", 2)),
    "another page under a mask": (run_with(markup=1, elements=1), "masks = [[0, 0, 1, 1]]", None),
    "other calls and picture under a mask": (run_with(drawing=2, canvases=1), "max_pixels = 1", ("drawing", 3)),
    "more random numbers alone": (run_with(count=5), "", None),
    "more random numbers, then another state": (run_with(count=5, score=2), "", ("state", 2)),
    "more random numbers, then another picture": (run_with(count=5, drawing=2, canvases=3), "", ("state", 2)),
    "more random numbers, and no drawing compared": (run_with(count=5), 'drawing = "off"', ("state", 2)),
}


@pytest.mark.parametrize(("run", "rule", "failure"), TABLE.values(), ids=TABLE)
def test_the_picture_decides(tmp_path, run, rule, failure):
    project = FakeProject(tmp_path, config=f"[compare]\n{rule}")
    project.update(webkit=run_with())
    result = project.replay("webkit", run)
    expected = ("diverged", *failure) if failure else ("matched", None, None)
    assert (result.outcome, result.oracle, result.first_bad_frame) == expected


@pytest.mark.parametrize("change", [{"drawing": 2}, {"count": 5}], ids=min)
def test_goldens_without_pictures_forgive_nothing_and_say_what_they_lack(tmp_path, change):
    project = FakeProject(tmp_path)
    project.update(webkit=replace(run_with(), digests={}))
    result = project.replay("webkit", run_with(**change))
    assert result.outcome == "diverged"
    assert ("no pictures of each frame" in explain(result)) == ("drawing" in change)
    (note,) = golden_notes(project.expected("webkit"), run_with(facts=SOUND), False)
    assert "lack each frame's picture, the code reached and these checks: sound. `--update` adds them." in note


@pytest.mark.parametrize(
    ("state", "run", "headline"),
    [
        ("score", run_with(score=2, drawing=2, canvases=3), "It plays differently from the golden."),
        ("score", run_with(drawing=2, canvases=3), "It only looks different from the golden."),
        (None, run_with(drawing=2, canvases=3), "It looks different from the golden."),
    ],
)
def test_the_first_line_says_whether_it_plays_or_looks_different(tmp_path, state, run, headline):
    project = FakeProject(tmp_path, state)
    project.update(webkit=run_with())
    assert project.replay("webkit", run).message.startswith(headline)


def test_another_machine_follows_a_shared_change_and_loses_pictures_that_would_mislead(tmp_path, monkeypatch):
    project = FakeProject(tmp_path, config="[rows.webkit]")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "another")
        project.update(webkit=run_with(elements=1))
    project.update(webkit=run_with())

    def elsewhere():
        (entry,) = (row for row in read_goldens(project.recording.folder).golden.rows if row.platform == "another")
        return entry.series

    first = elsewhere()
    project.update(webkit=run_with(markup=2))
    assert {name for name in first if elsewhere()[name] != first[name]} == {"markup"}
    project.update(webkit=run_with(markup=3, elements=3))
    assert elsewhere().keys() == {"sources", "markup", "canvases"}


def test_facts_that_rows_share_change_for_all_and_a_row_s_own_stay_its_own(tmp_path):
    def heard(name):
        return run_with(facts={"title": [Fact("title", 1, name)]})

    project = FakeProject(tmp_path)
    project.update(chromium=heard("a"), firefox=heard("b"), webkit=heard("a"))
    project.update(firefox=heard("c"))
    project.update(webkit=heard("d"))
    assert [project.expected(row).facts["title"][0].subject for row in project.config.rows] == ["d", "c", "d"]
