"""What games do with storage, cookies, requests and links gives what it gives without Ghostplay."""

from pathlib import Path

import pytest

from support.projects import agreed_state, assert_matched, make_trace, page, save_trace
from support.recorded_pages import play_bare, until

FILES = {
    "index.html": (Path(__file__).with_name("pages") / "idioms.html").read_bytes(),
    "written.js": "seen.written = document.readyState",
    "level.json": '\ufeff{"name": "Zoë"}',
    "map.xml": '<?xml version="1.0"?><map name="cave"/>',
    "echo.html": page("parent.echo(location.search)"),
}
SEEN = {
    "written": "loading",
    "storage": [True, True, True, {"hp": 3}, '{"hero":"{\\"hp\\":3}"}', "hero", "[object Storage]", 0, None, True],
    "full storage": "QuotaExceededError",
    "storage event": [None, "hi", "hi"],
    "cookies": "a=1=2",
    "xhr": [[1, 2, 3, 4], 200, {"name": "Zoë"}, "[object XMLHttpRequest]", True],
    "patched xhr": ['{"name": "Zoë"}', True, True],
    "xml": "cave",
    "abort": "AbortError",
    "response": [19, "19", "application/json", False, 404, {"name": "Zoë"}],
    "form into a frame": "?a=1",
    "hash": "#cave",
    "link by script": 3,
}


@pytest.fixture(scope="module")
def project(shared_game):
    return shared_game(FILES, "seen")


@pytest.fixture(scope="module")
def seen(project):
    return agreed_state(project, make_trace(60))


def test_these_are_the_values_without_ghostplay(project):
    assert play_bare(project, lambda page: until(page, "seen.done")) == SEEN | {"done": True}


@pytest.mark.parametrize("case", SEEN)
def test_the_page_sees(seen, case):
    assert seen.get(case) == SEEN[case]


def test_top_means_the_game_in_a_window_of_any_size(game):
    script = "var seen = sessionStorage.n = Number(sessionStorage.n ?? 0) + 1; seen < 2 && top.location.reload()"
    assert agreed_state(game(page(script), "seen"), make_trace(2, viewport=(320, 300))) == 2


def test_a_game_may_give_the_browsers_names_to_things_of_its_own(game):
    names = ["Map", "Set", "Node", "Event", "Animation", "Element", "Symbol", "Error", "URL", "Promise", "Proxy"]
    script = f"""var made = 0, self = 7, seen = [];
      {"".join(f"class {name} {{ constructor() {{ made++ }} }}" for name in names)}
      onkeydown = () => {{
        const tone = new OscillatorNode(audio);
        tone.connect(audio.destination); tone.start();
        localStorage.best = "[1]"; document.body.append("Hit");
        fetch("index.html").then((answer) => seen.push(answer.status));
      }};
      var audio = new AudioContext();"""
    trace = make_trace(6, [{"frame": 2, "type": "keydown", "key": "a"}])
    assert agreed_state(game(page(script), "[made, seen]"), trace) == [0, [200]]


def test_a_probe_for_module_workers_is_no_error(game):
    script = """var isRead = false;
      try { new Worker("blob://", { get type() { isRead = true } }) } catch {}"""
    project = game(page(script), "isRead")
    save_trace(project, "probe", make_trace(5))
    assert [(result.final_state, result.errors) for result in project.update()] == [(True, [])] * 3


def test_svg_animations_follow_the_clock_and_the_games_commands(game):
    body = """<svg id="svg" width="400" height="50"><rect id="box" width="20" height="20">
      <animate attributeName="x" from="0" to="600" dur="1s" repeatCount="indefinite"/></rect></svg>"""
    script = """var seen = [];
      onkeydown = ({ key }) => {
        seen.push([Math.round(box.x.animVal.value), svg.animationsPaused()]);
        if (key === "p") svg.pauseAnimations();
        if (key === "s") { svg.setCurrentTime(0.5); svg.unpauseAnimations(); }
      };"""
    keys = [{"frame": frame, "type": "keydown", "key": key} for frame, key in [(11, "p"), (21, "s"), (26, "x")]]
    seen = agreed_state(game(page(script, body), "seen"), make_trace(30, keys))
    assert seen == [[100, False], [100, True], [350, False]]


def test_a_game_may_add_to_the_prototype_of_all_objects(game):
    script = """Object.prototype.map = function (each) { return Object.values(this).map(each) };
      var seen = { a: 1 }.map(String), audio = new AudioContext(), tone = audio.createOscillator();
      tone.connect(audio.destination);
      tone.start();"""
    project = game(page(script, "<p>Ball 1</p>"), "seen")
    save_trace(project, "play", make_trace(5))
    assert_matched(project.update())
