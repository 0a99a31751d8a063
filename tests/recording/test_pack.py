"""A packed copy on a static host that Ghostplay knows nothing of, and the import of what it saves."""

import json
from contextlib import closing

import pytest
from werkzeug import Request, Response
from werkzeug.middleware.shared_data import SharedDataMiddleware

from ghostplay import BadInput
from ghostplay.server.listener import Listener
from support.projects import assert_matched, ghostplay, page, write_files
from support.recorded_pages import frames, until

SCRIPT = """var seen = { keys: "", luck: Math.random() ** 3 };
seen.loads = localStorage.loads = Number(localStorage.loads ?? 0) + 1;
onkeydown = ({ key, target }) => {
  if (target.localName === "input") return;
  seen.keys += key;
  if (key === "r") location.href = "levels/two.html";
  if (key === "x") null.boom;
};
new Worker(`${document.currentScript.src}/../adder.js`).onmessage = ({ data }) => { seen.sum = data; };
fetch(`${document.currentScript.src}/../api/login`, { method: "POST" });"""
FILES = {
    "index.html": page("", '<input id="word" type="password"><script src="game.js"></script>'),
    "levels/two.html": page("", '<script src="../game.js"></script>'),
    "game.js": SCRIPT,
    "adder.js": "importScripts('one.js'); postMessage(one + Math.random())",
    "one.js": "var one = 1",
    ".env": "KEY=1",
}


@pytest.fixture
def packed(game, tmp_path, tab):
    """The project, the URL of its copy in a subfolder, and all that the host was asked."""
    project, asked = game(FILES, "seen"), []
    project.pack(tmp_path / "site/games/mine")
    write_files(tmp_path, {"site/frame.html": '<iframe src="games/mine/index.html" width="400" height="300"></iframe>'})
    files = SharedDataMiddleware(Response('{"token": "sk_live_abcdef0123456789"}'), {"/": str(tmp_path / "site")})

    def host(environ, start):
        asked.append(f"{Request(environ).method} {environ['PATH_INFO']}")
        return files(environ, start)

    with closing(Listener(host)) as listener:
        yield project, listener.origin, asked


def stopped(tab, press):
    with tab.expect_download() as saving:
        press()
    return saving.value.path()


def test_a_play_through_two_pages_is_proven_and_holds_no_secret(packed, tab, tmp_path):
    project, origin, asked = packed
    assert not (tmp_path / "site/games/mine/.env").exists()
    tab.goto(f"{origin}/games/mine/index.html")
    until(tab, "seen.sum")
    tab.locator("#word").press_sequentially("hunter22")
    tab.locator("#word").blur()
    tab.keyboard.press("r")
    until(tab, "seen.loads === 2 && seen.sum")
    tab.keyboard.press("a")
    stopped(tab, lambda: tab.keyboard.press("F9"))
    tab.locator("#remark").fill("It felt \x1b[31mslow")
    path = stopped(tab, tab.get_by_text("Save this play again").click)
    assert "hunter" not in path.read_text() and "sk_live" not in path.read_text()
    assert {line for line in asked if not line.startswith("GET")} == {"POST /games/mine/api/login"}
    home = project.config.path.parent
    done = ghostplay("import", path, "sent", "--json", "out.json", cwd=home)
    assert done.returncode == 0 and "The player says: It felt" in done.stdout and "\x1b" not in done.stdout, done.stdout
    states = [result["final_state"] for result in json.loads((home / "out.json").read_bytes())["results"]]
    assert [(state["loads"], state["keys"]) for state in states] == [(2, "a")] * 3


def test_a_play_in_an_iframe_outlives_its_tab_and_an_error_offers_it(packed, tab):
    project, origin, _ = packed
    tab.goto(f"{origin}/frame.html")
    until(game := tab.frames[1], "seen.sum")
    tab.mouse.click(200, 200)
    tab.keyboard.press("x")
    until(game, "__ghostplayNotice.includes('hit an error')")
    tab.goto("about:blank")
    with closing(tab.context.new_page()) as later:
        later.goto(f"{origin}/games/mine/index.html")
        until(later, "__ghostplayNotice.includes('earlier play')")
        frames(later)
        stopped(later, lambda: later.keyboard.press("F9"))
        results = project.import_play(
            stopped(later, later.get_by_text("Save your play of").click), "crash", rows=["webkit"]
        )
    assert_matched(results)
    assert project.recording("crash").trace.header.viewport == (400, 300)
    assert [error.name for error in results[0].errors] == ["TypeError"]


HEADER = {"entry": "index.html", "seed": 1, "start": "2030-01-01T00:00:00Z", "viewport": [480, 320]}
PLAY = {"ghostplay_play": 1, "header": HEADER, "browser": "", "remark": "", "events": [], "untamed": []}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"states": [], "random_calls": []}, "frames"),
        ({"states": [1, 2]}, "differ in length"),
        ({"ghostplay_play": 2}, "ghostplay_play"),
        ({"header": HEADER | {"entry": "//elsewhere.test/"}}, "entry"),
        ({"events": [{"frame": 1, "type": "fault", "key": "calm", "values": []}]}, "no player can make"),
        ({"events": [{"frame": 2, "type": "keyup"}, {"frame": 1, "type": "keyup"}]}, "out of order"),
    ],
)
def test_a_file_that_is_no_play_leaves_nothing(game, tmp_path, change, words):
    project = game(FILES)
    write_files(tmp_path, {"sent.json": json.dumps(PLAY | {"states": [1], "random_calls": [0]} | change)})
    with pytest.raises(BadInput, match=f"sent.json: .*{words}"):
        project.import_play(tmp_path / "sent.json", "sent")
    assert not project.config.paths.recordings.exists()


def test_only_an_earlier_copy_is_replaced(game, tmp_path):
    project = game(FILES)
    for _ in range(2):
        project.pack(project.config.game.dir / "copy")
    assert not (project.config.game.dir / "copy/copy").exists()
    for taken in (tmp_path, project.config.game.dir / "levels"):
        with pytest.raises(BadInput, match="neither empty nor a copy"):
            project.pack(taken)
