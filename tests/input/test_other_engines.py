"""Play that is recorded in Firefox or WebKit, whose events differ from Chromium's, replays everywhere too."""

import threading
from pathlib import Path

import pytest

from ghostplay.browsers.driver import Gesture
from ghostplay.messages.options import Options
from ghostplay.runs.lane import screen_of
from ghostplay.trace.schema import Trace
from kit import make_trace, observe

PAGE = Path(__file__).with_name("pages") / "desk.html"


def press(*keys):
    return [Gesture(kind, key=key) for key in keys for kind in ("keydown", "keyup")]


def click(x, y):
    return [Gesture(kind, x, y) for kind in ("move", "down", "up")]


PLAY = [
    *press("a", "b", "Tab", " ", "Enter"),
    *click(30, 130),
    *press("g", "Enter"),
    *[Gesture("move", 130, 20), Gesture("down", 130, 20), Gesture("move", 130, 250), Gesture("up", 130, 250)],
    *click(260, 120),
]


def record_on(lane):
    events, started, played = [], threading.Event(), threading.Event()

    def keep(batch):
        events.extend(batch.events)
        if "started" in batch.traits:
            started.set()
        if any(event.type == "click" and "shadow" in event.target for event in batch.events):
            played.set()

    start = make_trace()
    session, driver = lane.serve(start, Options(), keep), lane.driver()
    driver.open(lane.url(start.header), screen_of(lane.row, start.header))
    assert started.wait(60)
    for gesture in PLAY:
        driver.perform(gesture)
    assert played.wait(60)
    session.stop()
    session.wait(driver.alive)
    live = session.observation
    return Trace(start.header, [event for event in events if event.frame <= live.frames], live.frames), live


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_it_replays_to_the_live_run_s_state(game, engine):
    project = game(PAGE.read_bytes(), "seen")
    trace, live = project.pool.submit(engine, record_on, 1).result()
    for run in observe(project, trace).values():
        seen = run.final_state
        assert seen["fields"] == [
            *["input player a", "input player ab", "change player ab"],
            *["input sound true", "change sound true"],
        ]
        assert seen["chat"] == ["change g", "blur g"]
        assert [line.split()[0] for line in seen["capture"]] == ["gotpointercapture", "pointerup", "lostpointercapture"]
        assert run.states == live.states
