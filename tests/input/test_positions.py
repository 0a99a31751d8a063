"""Positions follow their target where an engine lays the page out differently."""

from support.projects import agreed_state, make_trace, observe, page

BODY = """<canvas id="board" width="200" height="100" style="position: absolute"></canvas>
  <button id="buy" style="position: absolute; top: 250px"></button>"""
SCRIPT = """
  const engine = /Firefox/.test(navigator.userAgent) ? 1 : /Chrome/.test(navigator.userAgent) ? 0 : 2;
  board.style.left = buy.style.left = 100 + 6 * engine + "px";
  board.style.width = 200 * (1 + engine / 4) + "px";
  var seen = [];
  onpointerdown = onpointerup = (e) => {
    const { left, width } = board.getBoundingClientRect();
    if (e.clientY < 200) seen.push(Math.round(((e.clientX - left) * board.width) / width));
    else seen.push(e.target === buy ? e.offsetX : `page ${e.clientX}`);
  };"""


def test_a_press_lands_on_the_same_spot_of_its_target(game):
    events = [
        {"frame": 1, "type": "pointerdown", "target": "#board", "x": 180, "y": 50, "box": [100, 0, 200, 100]},
        {"frame": 2, "type": "pointerdown", "target": "#buy", "x": 104, "y": 252, "box": [100, 250]},
        {"frame": 3, "type": "pointerdown", "target": "body", "x": 20, "y": 300},
    ]
    assert agreed_state(game(page(SCRIPT, BODY), "seen"), make_trace(3, events)) == [80, 4, "page 20"]


def test_a_scrollbar_moves_nothing(game):
    body = """<canvas id="board" width="200" height="900" style="display: block; margin: auto"></canvas>
      <div id="list" style="overflow: scroll; width: 100px; height: 50px"></div>"""
    state = "[board.getBoundingClientRect().left, document.documentElement.clientWidth, list.clientWidth]"
    assert agreed_state(game(page("", body), state), make_trace(1)) == [140, 480, 100]


def test_a_press_follows_a_target_that_new_text_has_moved(game):
    body = """<div style="position: absolute; top: 0; left: 0">
      <pre id="words" style="margin: 0; line-height: 20px">a</pre>
      <canvas id="board" width="200" height="100" style="display: block"></canvas></div>"""
    script = """
      var seen = [];
      onpointerdown = (e) => {
        seen.push([e.clientY, e.clientY - board.getBoundingClientRect().top]);
        words.textContent += "\\na";
      };"""
    press = {"type": "pointerdown", "target": "#board", "x": 50, "y": 50, "box": [0, 20, 200, 100]}
    trace = make_trace(3, [press | {"frame": frame} for frame in (1, 2, 3)])
    assert agreed_state(game(page(script, body), "seen"), trace) == [[50, 30], [70, 30], [90, 30]]


def test_a_box_that_an_engine_rounds_otherwise_moves_no_press(game):
    script = 'board.style.cssText += "left: 100px; top: 0"; var seen; onpointerdown = (e) => { seen = e.clientX };'
    press = {"frame": 1, "type": "pointerdown", "target": "#board", "x": 180, "y": 50, "box": [100, 0, 199.984375, 100]}
    assert agreed_state(game(page(script, BODY), "seen"), make_trace(1, [press])) == 180


def test_text_that_fonts_put_elsewhere_moves_only_a_press_that_would_miss_it(game):
    body = """<canvas style="position: absolute; left: 90px; top: 0"></canvas>
      <button id="start" style="position: absolute; top: 20px; width: 80px; height: 40px">Start</button>"""
    script = """start.style.left = /Firefox/.test(navigator.userAgent) ? "110px" : "100px";
      var seen = [];
      onpointermove = onpointerdown = (e) => seen.push(e.clientX);"""
    steps = [("pointermove", 102), ("pointerdown", 150), ("pointerdown", 102)]
    events = [
        {"frame": frame, "type": kind, "target": "#start", "x": x, "y": 40, "box": [100, 20]}
        for frame, (kind, x) in enumerate(steps, 1)
    ]
    runs = observe(game(page(script, body), "seen"), make_trace(3, events))
    assert [run.final_state for run in runs.values()] == [[102, 150, 102], [102, 150, 112], [102, 150, 102]]
