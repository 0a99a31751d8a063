import itertools
import random

import pytest

from ghostplay import BadInput
from ghostplay.hunt.faults import FAULTS, Plan
from ghostplay.hunt.invent import Inventor
from ghostplay.trace.file import read_trace, write_trace
from ghostplay.trace.gestures import GIVEN, gestures_of, with_events
from support.input_events import drag, key
from support.projects import ROOT, make_trace

SHIPPED = [path for path in sorted(ROOT.glob("recordings/*/trace.jsonl")) if path.parent.name != "five-minutes"]
shipped = pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.parent.name)


def test_overlapping_keys_and_drags_are_told_apart():
    events = [*key(1, "a", held=20), *key(3, "b"), *drag(2, (1, 1), (5, 5)), *drag(9, (7, 7)), *key(30, "a")]
    gestures = gestures_of(make_trace(40, sorted(events, key=lambda event: event["frame"])))
    spans = sorted((gesture.first, gesture.last, gesture.kind) for gesture in gestures)
    assert spans == [(1, 21, "key"), (2, 6, "press"), (3, 5, "key"), (9, 12, "press"), (30, 32, "key")]


@shipped
def test_each_event_is_in_one_gesture_and_each_press_is_whole(path):
    trace = read_trace(path)
    gestures = gestures_of(trace)
    inputs = [event for event in trace.events if event.type not in {*GIVEN, "screenshot"}]
    assert sorted(id(event) for gesture in gestures for event in gesture.events) == sorted(map(id, inputs))
    for gesture in gestures:
        types = [event.type for event in gesture.events]
        assert types.count("pointerdown") == types.count("pointerup") + types.count("pointercancel")
        assert (gesture.kind == "press") == ("pointerdown" in types)


@shipped
def test_invented_and_disturbed_play_is_a_valid_trace(path, tmp_path):
    trace, rng = read_trace(path), random.Random(1)
    inventor = Inventor([trace])
    events = [event for start in range(1, 9000, 1500) for event in inventor.play(rng, start, 300)]
    invented = with_events(trace, events, max(event.frame for event in events))
    for _, presses in itertools.groupby(sorted(events, key=lambda e: str(e.code)), lambda e: e.code):
        types = [e.type for e in presses if e.type in ("keydown", "keyup") and not e.repeat]
        assert types == ["keydown", "keyup"] * (len(types) // 2)
    for turn, fault in enumerate(FAULTS.values()):
        invented = fault(invented, Plan(rng, turn, None))
    write_trace(tmp_path / "trace.jsonl", invented)
    assert read_trace(tmp_path / "trace.jsonl") == invented


@pytest.mark.parametrize("line", ['"key":"fire"', '"key":"stall"', '"key":"display-rate","values":[1e9]'])
def test_a_fault_that_makes_no_sense_is_refused(tmp_path, line):
    write_trace(path := tmp_path / "trace.jsonl", make_trace())
    first, last = path.read_text().splitlines()
    path.write_text(f'{first}\n{{"frame":1,"type":"fault",{line}}}\n{last}\n')
    with pytest.raises(BadInput, match=r"line 2: .*`(key|values)`"):
        read_trace(path)
