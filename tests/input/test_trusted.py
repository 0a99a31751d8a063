"""The cross-check: the driver's real input must give what the page's own events give."""

import pytest

from ghostplay.messages.options import Options
from kit import assert_matched, make_trace, observe, outcomes, page, write_files
from played import record, until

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
    return record(shared_game(page(SCRIPT, BODY), "seen"), play)


def test_real_input_gives_the_golden_state(played):
    results = played.project.replay(trusted=True)
    assert_matched(results)
    events = ["ArrowUp 38", "mousedown 10 false", "ShiftLeft 16", "drag 30", "mouseup 30 true", "click 30 true"]
    expected = {"drop": "ace", "wheel": 1, "events": [*events, "KeyA 65", "a", "a合"]}
    assert [result.final_state for result in results] == [expected] * 3


def test_only_real_input_notices_a_cover_over_the_board(played):
    cover = '<div style="left: 0"></div>'
    write_files(played.project.config.game.dir, {"index.html": page(SCRIPT, BODY + cover)})
    assert outcomes(played.project.replay(rows=["chromium"])) == {"matched"}
    assert outcomes(played.project.replay(rows=["chromium"], trusted=True)) == {"diverged"}


def test_a_first_move_to_the_corner_is_not_awaited(game):
    """A driver's mouse starts there, and Firefox sends nothing for a move that goes nowhere."""
    project = game(page("var seen = []; onpointerdown = ({ x, y }) => seen.push([x, y])"), "seen")
    steps = [("pointermove", 0), ("pointermove", 9), ("pointerdown", 9), ("pointerup", 9)]
    events = [{"frame": 1, "type": kind, "target": "body", "x": at, "y": at} for kind, at in steps]
    runs = observe(project, make_trace(2, events), Options(trusted=True))
    assert [run.final_state for run in runs.values()] == [[[9, 9]]] * 3
