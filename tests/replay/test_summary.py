"""The summary's diff tells what an update changed."""

import json

import pytest

from ghostplay.protocol.observation import Fact, PageError
from support.fake_runs import FakeProject, run_of

CONFIG = """[rows.chromium]
[rows.firefox]
[rows.webkit]
[recordings.r]
description = "Wins"
goals = ["score > 0", { text = "You win" }]
"""


def played(state=None, level=2, sounds=(1, 3), **more):
    facts = [
        Fact("storage", 1, "save", '[{"level":1}]'),
        Fact("storage", 3, "save", json.dumps([{"level": level}])),
        Fact("requests", 2, "POST /api/score", '[{"body":{"name":"Al","score":1}}]'),
        Fact("requests", 4, "POST /api/score", json.dumps([{"body": {"name": "Al", "score": level}}])),
        *(Fact("sound", frame, "hit.wav", '["start","abc",0,{"volume":1}]') for frame in sounds),
    ]
    run = run_of(
        facts={oracle: [f for f in facts if f.oracle == oracle] for oracle in {f.oracle for f in facts}}, **more
    )
    run.final_state = state or {"score": 1}
    return run


@pytest.fixture
def summary(tmp_path):
    project = FakeProject(tmp_path, config=CONFIG)

    def update(run=None, **runs):
        project.update(force=True, **(dict.fromkeys(project.config.rows, run) if run else {}) | runs)
        return [line.strip() for line in project.files()["summary.txt"].decode().splitlines()]

    return update


def test_it_tells_each_kind_of_change_in_words(summary):
    before = summary(played())
    assert {"Wins", "score > 0", 'the text "You win"', "4 frames", "score = 1", "save.level = 2"} <= set(before)
    calls = ["frame 2: POST /api/score", 'body.name = "Al"', "body.score = 1"]
    assert "\n".join([*calls, "frame 4: POST /api/score, as before but for", "body.score = 2"]) in "\n".join(before)
    after = summary(played({"score": 5}, 7, [1], errors=[PageError(3, "error", "TypeError", "x\nis null", "")]))
    added = [line.partition(" (digest")[0] for line in after if line not in before and "all frames" not in line]
    assert added == [
        "Errors excused",
        r"frame 3: uncaught TypeError (x\nis null) on chromium, firefox, webkit",
        "score = 5",
        "save: changed 2 times",
        "save.level = 7",
        "POST /api/score: sent in 2 frames",
        "body.score = 7",
        "hit.wav: played once",
    ]


def test_it_is_the_same_whichever_rows_were_updated(summary):
    whole = summary(played(), webkit=played(level=3))
    assert "on webkit: save.level = 3" in whole
    assert summary(webkit=played(level=3)) == summary(firefox=played()) == whole


@pytest.mark.parametrize("change", [{"board": [0] * 999 + [1]}, {"text": "a" * 999 + "b"}], ids=min)
def test_what_is_past_a_cap_still_shows_that_it_changed(summary, change):
    state = {"board": [0] * 1000, "text": "a" * 1000, "score": 1}
    before, after = summary(played(state)), summary(played(state | change))
    assert len(before) < 140 and max(map(len, before)) < 230 and "score = 1" in before
    assert len([line for line in after if line not in before and "all frames" not in line]) == 1


def test_it_holds_no_secret(summary):
    token = "k3Jd9sLq0ZxW7vBn2MfR5tYh"
    error = PageError(1, "error", "Error", f"refused {token}", "")
    text = "\n".join(summary(played({"user": {"accessToken": token, "password": "hunter2!x"}}, errors=[error])))
    assert (token in text, "hunter2" in text, 'user.accessToken = "***"' in text) == (False, False, True)
