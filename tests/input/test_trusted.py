"""The cross-check: the driver's real input must give what the page's own events give."""

import pytest

from ghostplay.protocol.options import Options
from support.projects import ENGINES, assert_matched, make_trace, observe, outcomes, page, write_files
from support.recorded_pages import record, until

BODY = """<style>body > * { position: absolute; top: 0; width: 80px; height: 80px; padding: 0; border: 0 }</style>
  <canvas id="board" style="left: 0"></canvas><input id="player" style="left: 100px">
  <div id="card" draggable="true" style="left: 200px"></div><div id="pile" style="left: 300px"></div>"""
SCRIPT = """
  var seen = {events: []};
  for (const type of ["mousedown", "mouseup", "click"])
    board.addEventListener(type, (e) => seen.events.push(`${type} ${e.offsetX} ${e.shiftKey}`));
  board.onpointermove = (e) => e.buttons && seen.events.push(`drag ${e.clientX}`);
  board.onwheel = (e) => { seen.wheel = Math.sign(e.deltaY) };
  onkeydown = (e) => seen.events.push(`${e.code} ${e.keyCode}`);
  player.oninput = () => seen.events.push(player.value);
  card.ondragstart = (e) => e.dataTransfer.setData("text/plain", "ace");
  pile.ondragover = (e) => e.preventDefault();
  pile.ondrop = (e) => { e.preventDefault(); seen.drop = e.dataTransfer.getData("text/plain") };
"""


def play(page):
    page.mouse.move(210, 10)
    page.mouse.down()
    page.mouse.move(330, 10, steps=2)
    page.mouse.up()
    page.keyboard.press("ArrowUp")
    page.mouse.move(10, 10)
    page.mouse.down()
    page.keyboard.down("Shift")
    page.mouse.move(30, 20)
    page.mouse.up()
    page.keyboard.up("Shift")
    page.mouse.wheel(0, 120)
    until(page, "seen.wheel")
    page.mouse.click(110, 10)
    page.keyboard.type("a")
    page.keyboard.insert_text("合")


@pytest.fixture(scope="module")
def played(shared_game):
    played = record(shared_game(page(SCRIPT, BODY), "seen"), play)
    assert_matched(played.results)
    return played


def test_real_input_gives_the_golden_state(played):
    results = played.project.replay(trusted=True)
    assert_matched(results)
    events = ["ArrowUp 38", "mousedown 10 false", "ShiftLeft 16", "drag 30", "mouseup 30 true", "click 30 true"]
    expected = {"drop": "ace", "wheel": 1, "events": [*events, "KeyA 65", "a", "a合"]}
    assert [result.final_state for result in results] == [expected] * 3


def test_made_and_real_input_both_notice_a_cover_over_the_board(played):
    cover = '<div style="left: 0"></div>'
    write_files(played.project.config.game.dir, {"index.html": page(SCRIPT, BODY + cover)})
    assert [(r.outcome, r.oracle) for r in played.project.replay(rows=["chromium"])] == [("diverged", "presses")]
    assert outcomes(played.project.replay(rows=["chromium"], trusted=True)) == {"diverged"}


MOVES = """
  var seen = [];
  document.body.style = "margin: 0; height: 300px; touch-action: none";
  for (const type of ["pointermove", "mousemove", "mousedown", "touchmove"])
    addEventListener(type, (e) => seen.push(`${type} ${Math.floor((e.touches?.[0] ?? e).clientX)}`));
"""


def test_the_game_hears_each_move_once_though_it_stays_on_its_pixel(game):
    """A driver's mouse starts in the corner, and a sharp screen gives positions between pixels."""
    places = [0, 9.25, 9.75, 9.75, 10.5, 10]
    events = [
        {"frame": frame, "type": kind, "target": "body", "x": x, "y": 0}
        for frame, x in enumerate(places, 1)
        for kind in ("pointermove", "mousemove")
    ]
    events += [events[-1] | {"type": kind} for kind in ("pointerdown", "mousedown", "pointerup")]
    runs = observe(game(page(MOVES), "seen"), make_trace(7, events), Options(trusted=True))
    heard = [f"{kind} {int(x)}" for x in places for kind in ("pointermove", "mousemove")]
    assert {row: run.final_state for row, run in runs.items()} == {row: [*heard, "mousedown 10"] for row in ENGINES}


def test_so_it_does_with_a_finger(game):
    places, finger = [90.25, 90.75, 90.75, 91], {"device": "touch", "pointer": 2, "buttons": 1, "y": 50}
    events = [{"frame": 1, "type": "pointerdown", "target": "body", "x": 30, **finger}]
    for frame, x in enumerate(places, 2):
        step = {"frame": frame, "target": "body"}
        events += [step | {"type": "pointermove", "x": x, **finger}]
        events += [step | {"type": "touchmove", "touches": [{"id": 0, "x": x, "y": 50, "target": "body"}]}]
    trace, rows = make_trace(6, events, touch=True), ["chromium", "firefox"]
    runs = observe(game(page(MOVES), "seen"), trace, Options(trusted=True), rows=rows)
    heard = [f"{kind} {int(x)}" for x in places for kind in ("pointermove", "touchmove")]
    assert {row: run.final_state for row, run in runs.items()} == dict.fromkeys(rows, heard)
