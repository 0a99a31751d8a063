"""Play that is recorded in Firefox or WebKit, whose events differ from Chromium's, replays everywhere too."""

import threading
from functools import partial
from pathlib import Path

import pytest

from ghostplay.browsers.driver import InputAction
from ghostplay.protocol.options import Options
from ghostplay.replay.rows import screen_of
from ghostplay.trace.schema import Trace
from support.projects import make_trace, observe, page

PAGE = Path(__file__).with_name("pages") / "desk.html"
LAST_KEY = "z"


def press(*keys):
    return [InputAction(kind, key=key) for key in keys for kind in ("keydown", "keyup")]


def click(x, y):
    return [InputAction(kind, x, y) for kind in ("move", "down", "up")]


PLAY = [
    *press("a", "b", "Tab", " ", "Enter"),
    *click(30, 130),
    *press("g", "Enter"),
    *[
        InputAction("move", 130, 20),
        InputAction("down", 130, 20),
        InputAction("move", 130, 250),
        InputAction("up", 130, 250),
    ],
    *click(260, 120),
]


def record_on(worker, gestures):
    events, started, played = [], threading.Event(), threading.Event()

    def keep(batch):
        events.extend(batch.events)
        if "started" in batch.traits:
            started.set()
        if any(event.type == "keyup" and event.key == LAST_KEY for event in batch.events):
            played.set()

    start = make_trace()
    session, driver = worker.serve(start, Options(), keep), worker.driver()
    driver.open(worker.url(start.header), screen_of(worker.row, start.header))
    assert started.wait(60)
    for gesture in [*gestures, *press(LAST_KEY)]:
        driver.perform(gesture)
    assert played.wait(60)
    session.stop()
    session.wait(driver.alive)
    live = session.observation
    return Trace(start.header, [event for event in events if event.frame <= live.frames], live.frames), live


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_it_replays_to_the_live_run_s_state(game, engine):
    project = game(PAGE.read_bytes(), "seen")
    trace, live = project.pool.submit(engine, partial(record_on, gestures=PLAY)).result()
    for run in observe(project, trace).values():
        seen = run.final_state
        assert seen["fields"] == [
            *["input player a", "input player ab", "change player ab"],
            *["input sound true", "change sound true"],
        ]
        assert seen["chat"] == ["change g", "blur g"]
        assert [line.split()[0] for line in seen["capture"]] == ["gotpointercapture", "pointerup", "lostpointercapture"]
        assert run.states == live.states


BLOCKING = {
    "a dialog": "confirm()",
    "a synchronous request": 'const ask = new XMLHttpRequest(); ask.open("GET", "index.html", false); ask.send()',
}


@pytest.mark.parametrize("call", BLOCKING)
def test_no_frame_runs_while_the_game_waits_in(game, call):
    """Firefox goes on delivering messages then. A game that is behind always has one on its way."""
    script = f"""
      var frame = 0, passed = [];
      requestAnimationFrame(function tick() {{
        frame++;
        for (let turn = 0; turn < 300_000; turn++) self.work = String(turn);
        requestAnimationFrame(tick);
      }});
      onkeydown = () => {{ const before = frame; {BLOCKING[call]}; passed.push(frame - before); }};"""
    project = game(page(script), "passed")
    trace, live = project.pool.submit("firefox", partial(record_on, gestures=press(*"a" * 9))).result()
    (run,) = observe(project, trace, rows=["chromium"]).values()
    assert (run.final_state, run.states) == ([0] * 10, live.states)
