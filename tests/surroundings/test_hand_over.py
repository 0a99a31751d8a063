"""Whatever a game can store reaches its next page. Where the browser loses it, the run ends at once."""

import pytest

from ghostplay import CouldNotRun
from support.projects import make_trace, observe, page, write_files

# Each page checks what the last one saved as it went, and then makes the next move.
GAME = page(
    r"""
    const query = new URLSearchParams(location.search), moves = query.get("moves").split(" ");
    const size = Number(query.get("size")), visit = Number(sessionStorage.visit ?? 0);
    const saveOf = (visit, letters) => `${visit}\ud800`.padEnd(size, letters);
    const saves = (visit) => [saveOf(visit, '"\\\n\0'), saveOf(visit, '世😀"')];
    var seen = JSON.parse(localStorage.seen ?? "[]");
    const [local, session] = saves(visit - 1);
    if (visit) seen.push(localStorage.save === local && sessionStorage.save === session);
    onpagehide = () => {
      [localStorage.save, sessionStorage.save] = saves(visit);
      [localStorage.seen, sessionStorage.visit] = [JSON.stringify(seen), visit + 1];
    };
    const [how, to] = moves[visit]?.split(":") ?? [];
    if (how) setTimeout(() => {
      if (how === "planned") return to ? location.assign(to + location.search) : location.reload();
      // No rewriting finds these. The frames go on meanwhile, so each is made to take some time.
      const place = Reflect.get(self, "loca" + "tion");
      Reflect.get(place, to ? "assign" : "reload").call(place, to + place.search);
      setInterval(() => {
        const wait = new XMLHttpRequest();
        wait.open("GET", "/wait", false);
        try { wait.send(); } catch {}
      }, 16);
    }, 50);
    """
)
APP = """
from pathlib import Path
import time
from flask import Flask

ISOLATION = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}

def create():
    app = Flask(__name__)
    game = Path(__file__).with_name("game.html").read_text(encoding="utf-8")
    app.get("/wait", endpoint="wait")(lambda: time.sleep(0.01) or "")
    app.get("/<name>")(lambda name: (game, ISOLATION if name == "isolated" else {}))
    return app
"""
FULL = 4_999_900


@pytest.fixture
def project(tmp_path, open_project):
    config = '[game]\nwsgi = "hand_over_app:create"\nstate = "seen"\n'
    write_files(tmp_path, {"playwright.config": config, "hand_over_app.py": APP, "game.html": GAME})
    return open_project(tmp_path)


def journey(first, moves, size, **header):
    return make_trace(3000, entry=f"{first}?size={size}&moves={'+'.join(moves)}", **header)


def test_two_full_areas_reach_the_next_page(project):
    runs = observe(project, journey("plain", ["sly", "planned:isolated", "sly"], FULL, viewport=(800, 600)))
    assert {row: (run.final_state, run.errors) for row, run in runs.items()} == dict.fromkeys(runs, ([True] * 3, []))


@pytest.mark.parametrize(
    ("moves", "size", "viewport"),
    [
        pytest.param(["sly"], FULL, (90, 90), id="on the stage, as its window cannot be this small"),
        pytest.param(["sly:isolated"], 100, (800, 600), id="to other COOP headers, where it has new storage"),
    ],
)
def test_a_save_reaches_webkits_next_page(project, moves, size, viewport):
    runs = observe(project, journey("plain", moves, size, viewport=viewport), rows=["webkit"])
    assert runs["webkit"].final_state == [True]


def test_a_lost_hand_over_ends_the_run(game, monkeypatch):
    monkeypatch.setattr("ghostplay.server.hand_overs._LATE", 0)
    script = """
      onpagehide = () => { Object.prototype.toJSON = () => { throw 0; }; };
      Reflect.get(Reflect.get(self, "loca" + "tion"), "reload").call(location);
    """
    with pytest.raises(CouldNotRun, match="left its page, and the browser lost"):
        observe(game(page(script)), make_trace(100_000), rows=["chromium"])
