"""Trimming a recording, and playing a stretch of it anew."""

import pytest

from ghostplay.trace.file import read_trace, write_trace
from ghostplay.trace.splice import spliced, trimmed, up_to
from support.projects import assert_matched, make_trace, page, save_trace, snapshot, write_game
from support.recorded_pages import frames
from support.suites import cli


def key(frame, kind, name="a"):
    return {"frame": frame, "type": f"key{kind}", "key": name, "code": f"Key{name.upper()}"}


def at(frame, kind, x, **more):
    return {"frame": frame, "type": kind, "x": x, "y": 5, "buttons": None if "up" in kind else 1} | more


def fingers(frame, kind, **still):
    touches = [{"id": ord(name), "x": frame, "y": 0, "still": is_still} for name, is_still in still.items()]
    return {"frame": frame, "type": kind, "touches": touches}


def call(frame, nth, answered=None, late=None):
    line = {"method": "GET", "url": "/api/roll", "nth": nth}
    answer = {"frame": answered or frame, "type": "response", "status": 200, "data": f"old {nth}", "late": late}
    return [{"frame": frame, "type": "request"} | line, answer | line]


def trace_of(length, *events):
    return make_trace(length, sorted(events, key=lambda event: event["frame"]))


def lines(trace, *fields, after=0):
    return [tuple(getattr(e, name) for name in ("frame", "type", *fields)) for e in trace.events if e.frame > after]


def cut(trace, start, end):
    return spliced(up_to(trace, start), trace, start, end)


def test_a_trim_lets_go_in_one_more_frame_and_only_if_it_must():
    drag = [at(2, "pointerdown", 1), at(2, "mousedown", 1), at(3, "pointermove", 7), at(3, "mousemove", 7)]
    pad = {"frame": 4, "type": "gamepad", "values": [0, 1]}
    trace = trace_of(20, key(2, "down"), *drag, pad, at(9, "pointerup", 9), at(9, "mouseup", 9), key(9, "up"))
    assert (trimmed(trace, 1).frames, trimmed(trace, 5).frames) == (1, 6)
    assert lines(trimmed(trace, 5), "x", "buttons", "values", after=5) == [
        (6, "keyup", None, None, None),
        (6, "pointerup", 7, None, None),
        (6, "mouseup", 7, None, None),
        (6, "gamepad", None, None, (0, 0)),
    ]


def test_only_the_fingers_that_are_still_down_are_lifted():
    starts = fingers(1, "touchstart", a=False), fingers(2, "touchstart", a=True, b=False)
    trace = trace_of(9, *starts, fingers(4, "touchend", a=False, b=True))
    lifted = [
        [chr(touch.id) for touch in trimmed(trace, frame).events[-1].touches if not touch.still] for frame in (3, 5)
    ]
    assert lifted == [["a", "b"], ["b"]]


def test_a_trim_keeps_an_answer_that_came_in_turn_and_drops_a_late_one():
    trace = trace_of(9, *call(3, 0, answered=8, late=True), *call(4, 1, answered=5), *call(6, 2))
    assert lines(trimmed(trace, 4), "nth") == [(3, "request", 0), (4, "request", 1), (4, "response", 1)]


def test_a_cut_lets_go_takes_hold_and_leaves_held_what_spans_it():
    keys = [
        key(1, "down"),
        key(5, "up"),
        key(2, "down", "b"),
        key(12, "up", "b"),
        key(6, "down", "c"),
        key(11, "up", "c"),
    ]
    drag = [at(7, "pointerdown", 1), at(8, "pointermove", 2), at(9, "pointermove", 3), at(13, "pointerup", 4)]
    short = cut(trace_of(20, *keys, *drag, {"frame": 8, "type": "screenshot"}), 3, 10)
    assert short.frames == 13
    assert lines(short, "key", "x", after=3) == [
        (4, "keyup", "a", None),
        (4, "keydown", "c", None),
        (4, "pointerdown", None, 1),
        (4, "pointermove", None, 3),
        (4, "keyup", "c", None),
        (5, "keyup", "b", None),
        (6, "pointerup", None, 4),
    ]


def test_answers_after_a_cut_are_counted_anew():
    dialogs = [{"frame": frame, "type": "dialog", "key": "confirm", "nth": nth} for nth, frame in enumerate([5, 14])]
    sockets = [
        {"frame": frame, "type": "socket", "url": "/ws", "key": "message", "nth": nth}
        for frame, nth in [(1, 0), (5, 1), (15, 0), (15, 1), (16, 2)]
    ]
    width = {"frame": 6, "type": "reading", "key": "Score", "nth": 0, "values": [40]}
    calls = [*call(2, 0, answered=6, late=True), *call(7, 1, answered=12, late=True), *call(13, 2)]
    assert lines(cut(trace_of(20, *calls, *dialogs, *sockets, width), 3, 10), "nth", "data", after=3) == [
        (4, "response", 0, "old 0"),
        (4, "reading", 0, None),
        (6, "request", 1, None),
        (6, "response", 1, "old 2"),
        (7, "dialog", 0, None),
        (8, "socket", 0, None),
        (9, "socket", 1, None),
    ]


def test_a_call_that_new_play_leaves_open_gets_the_answer_that_the_old_play_waited_for():
    old = trace_of(20, *call(10, 0, answered=11), *call(15, 1))
    head = trace_of(30, *call(5, 0), call(20, 1)[0])
    assert lines(spliced(head, old, 3, 10), "nth", "late", after=30) == [
        (31, "response", 1, True),
        (35, "request", 2, None),
        (35, "response", 2, None),
    ]


def test_the_later_input_gets_the_size_of_window_that_it_had():
    head = trace_of(9, {"frame": 5, "type": "resize", "values": [9, 9]})
    assert lines(spliced(head, trace_of(20), 3, 10), "values", after=9) == [(10, "resize", (480, 320))]


@pytest.fixture
def level(tmp_path):
    write_trace(tmp_path / "recordings/level/trace.jsonl", trace_of(20, key(2, "down"), key(9, "up")))
    (tmp_path / "recordings/level/golden.json").write_text("old")
    return write_game(tmp_path, "")


def test_trim_keeps_the_old_recording_and_says_what_comes_next(level):
    before = snapshot(level / "recordings/level")
    done = cli(level, "trim", "level", "--to", 5)
    assert "frames 6 to 20" in done.output and "`ghostplay replay --update level`" in done.output
    assert snapshot(level / "ghostplay-results/replaced/level") == before
    assert list(snapshot(level / "recordings")) == ["level/trace.jsonl"]
    assert read_trace(level / "recordings/level/trace.jsonl").frames == 6


def test_a_trim_that_cannot_keep_the_old_recording_changes_nothing(level):
    (level / "ghostplay-results").write_text("in the way")
    before = snapshot(level)
    assert (cli(level, "trim", "level", "--to", 5).exit_code, snapshot(level)) == (3, before)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("trim level --to 21", "has 20 frames"),
        ("trim level --to 20", "take nothing out"),
        ("trim level --to 0", "leave nothing"),
        ("trim level --from 0 --to 20", "leave nothing"),
        ("trim level --from 9 --to 3", "backwards"),
        ("trim levle --to 3", "Did you mean `level`"),
        ("record level --from -1", "cannot go from frame -1"),
        ("record level --to 3", "--from 0"),
        ("record level --from 3 --seed 0", "`seed` cannot be set"),
    ],
)
def test_a_bad_stretch_is_refused_and_changes_nothing(level, words, told):
    before = snapshot(level)
    done = cli(level, *words.split())
    assert (done.exit_code, told in done.output, snapshot(level)) == (2, True, before)


ASKING = """
    var heard = [];
    for (const type of ["keyup", "pointerup"]) addEventListener(type, (event) => heard.push(event.key ?? type));
    addEventListener("keydown", async ({ key }) => heard.push(`${key}: ${await (await fetch("/api/roll")).text()}`));
"""


def test_a_stretch_is_played_anew_between_the_old_input(game):
    files = {"index.html": page(ASKING, "<p>text"), "api/roll": "live"}
    project = game(files, "[...heard, innerWidth]", "[rows.chromium]\n[network]\nrecord = ['/api/roll']")
    head = [{"frame": 1, "type": "resize", "values": [400, 300]}, key(2, "down"), *call(2, 0), at(4, "pointerdown", 5)]
    stretch = [key(7, "up"), at(7, "pointerup", 5), key(8, "down", "b"), *call(8, 1), key(9, "up", "b")]
    save_trace(project, "play", trace_of(20, *head, *stretch, key(12, "down", "c"), *call(12, 2), key(13, "up", "c")))

    def play(page):
        for name in "xy":
            page.keyboard.down(name)
            frames(page, 3)

    assert_matched(results := project.record("play", play, from_frame=5, to_frame=10))
    new = ["a", "pointerup", "x: live", "y: live", "x", "y"]
    assert results[0].final_state == ["a: old 0", *new, "c: old 2", "c", 400]
    assert read_trace(project.config.paths.results / "replaced/play/trace.jsonl").frames == 20
