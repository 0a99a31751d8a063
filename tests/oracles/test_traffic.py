"""What a game sends, saves, fails to load and logs. One page holds all cases, and `NEW` tells its two builds apart."""

import json
from dataclasses import replace

import pytest

from ghostplay.compare.difference import Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles import console, loads, requests, storage
from ghostplay.config.schema import Compare
from ghostplay.goldens.schema import pack_facts
from support.fake_runs import scene
from support.projects import ENGINES, make_trace, observe, page, write_files

KEY, COOKIE = "AIza" + "Sy0a" * 8 + "xyz", "c00kie-Zq81LmNx"
SCRIPT = """
const post = (url, body) => fetch(url, {method: "POST", body}).catch(() => {});
const xhr = (url, body, async) => { const r = new XMLHttpRequest(); r.open("POST", url, async); r.send(body) };
const json = JSON.stringify, score = NEW ? 0 : 900;
const form = new FormData(); form.append("b", "2"); form.append("a", "1");
const socket = new WebSocket("ws://" + location.host + "/play");
const store = (act) => { const t = db.transaction("slots", "readwrite"); act(t.objectStore("slots"), t) };
let db, frame = 0;
const opening = indexedDB.open("game");
opening.onupgradeneeded = () => (db = opening.result).createObjectStore("slots");
const steps = {
  2() {
    post("/api/score", json({score}));
    if (NEW) xhr("/api/same?b=2&a=1", '{ "y": 2, "x": 1 }', true); else post("/api/same?a=1&b=2", json({x: 1, y: 2}));
    post("/api/form", NEW ? "a=1&b=2" : form);
    for (const n of NEW ? [2, 1] : [1, 2]) post("/api/order", json({n}));
    post("/api/own", json({url: location.href, blob: URL.createObjectURL(new Blob([])), port: location.port}));
    post("/api/secret?key=" + KEY + "&token=" + (NEW ? "Zx81kQp0aaB7" : "Qw34Er56"), json({seen: document.cookie}));
    fetch("level.json?v=" + NEW); fetch(NEW ? "pack-b2" : "pack-a1");
    localStorage.same = NEW ? '{"b":2, "a":1}' : json({a: 1, b: 2});
    localStorage.save = json(NEW ? {} : {level: 7});
    localStorage.gone = localStorage.kept = 1;
    localStorage.authToken = "Lk29Hs77Pq";
    localStorage.huge = json({coins: score, map: "x".repeat(4e6)});
    store((slots) => { slots.put({hp: 3, bytes: new Uint8Array([0, 1])}, "one"); slots.put(1, "two") });
  },
  3() {
    navigator.sendBeacon("/beacon", new Blob([json({score})]));
    xhr("/api/sync", json({score}), false);
    fetch(new Request("/api/bytes", {method: "PUT", body: new Uint8Array([0, score])}).clone());
    post("https://stats.example/hit?score=" + score);
    socket.send("42" + json(["move", {score}]));
    if (NEW) { localStorage.probe = 1; localStorage.removeItem("probe"); localStorage.kept = 2; localStorage.kept = 1 }
    sessionStorage.turn = score;
    document.cookie = "best=" + score;
    if (NEW) store((slots, transaction) => { slots.put(1, "undone"); transaction.abort() });
    console.error(NEW ? "e is odd" : "enemy is odd");
  },
  4() {
    if (NEW) { fetch("/api/new"); delete localStorage.gone } else post("/api/old");
    store((slots) => { slots.put({hp: score}, "one"); if (!NEW) slots.delete(IDBKeyRange.lowerBound("t")) });
    new Image().src = "never.png";
  },
  5() {
    if (!NEW) return;
    new Image().src = "broken.png"; new Audio("hit.wav").load(); fetch("map.json"); fetch("main.js.map");
    new FontFace("a", "url(a.woff2)").load().catch(() => {});
    document.body.style.background = "url(sky.png)";
    console.error("No sprite for", new TypeError(KEY)); console.assert(true, "fine"); console.assert(false, "hp < 0");
  },
  6() { post("/api/last", json({score})); location.reload() },
};
const tick = () => { steps[++frame]?.(); requestAnimationFrame(tick) };
if (!sessionStorage.turn) requestAnimationFrame(tick);
"""
BUSY = """
let frame = 0;
const map = Array.from({length: 2000}, (_, at) => at);
const tick = () => {
  map[++frame % 2000] = Math.random();
  localStorage.save = JSON.stringify({build: NEW ? "b10" : "b9", map, level: NEW && frame >= 900 ? 0 : 7});
  requestAnimationFrame(tick);
};
requestAnimationFrame(tick);
"""


def both_builds(project, script, trace, **settings):
    """For each row, the old build's run and the new one's."""
    runs = []
    for is_new in (False, True):
        source = page(f"const NEW = {json.dumps(is_new)}, KEY = '{KEY}';{script}")
        write_files(project.config.game.dir, {"index.html": source})
        runs.append(observe(project, trace, **settings))
    return {row: (runs[0][row], runs[1][row]) for row in runs[0]}


def told(oracle, old, new, *ignore):
    expected, rules = replace(Expected.from_run(old), exact=True), Rules(Compare(ignore=list(ignore)))
    return sorted((found.frame, found.message) for found in oracle.differences(expected, new, rules))


@pytest.fixture(scope="module")
def runs(shared_game):
    files = {"index.html": "", "level.json": "{}", "pack-a1": "a", "pack-b2": "a", "broken.png": scene(1)[:9]}
    project = shared_game(files, None, f'[game.storage]\ncookies = {{ sid = "{COOKIE}" }}')
    trace = make_trace(9, [{"frame": 1, "type": "socket", "url": "/play", "key": "open"}])
    return both_builds(project, SCRIPT, trace, screenshots=[5])


@pytest.mark.parametrize("row", ENGINES)
def test_calls_are_compared_by_value(runs, row):
    assert told(requests, *runs[row]) == [
        (2, "POST /api/score: body.score: 900 -> 0"),
        (3, "POST /api/sync: body.score: 900 -> 0"),
        (3, "POST /beacon: body.score: 900 -> 0"),
        (3, 'POST https://stats.example/hit: query.score: "900" -> "0"'),
        (3, "PUT /api/bytes: body, which is compared only as a whole, differs"),
        (3, 'WebSocket /play: message["42"][1].score: 900 -> 0'),
        (4, "GET /api/new is now sent"),
        (4, "POST /api/old is no longer sent"),
        (6, "POST /api/last: body.score: 900 -> 0"),
    ]


@pytest.mark.parametrize("row", ENGINES)
def test_what_is_stored_at_the_end_of_a_frame_counts(runs, row):
    assert told(storage, *runs[row]) == [
        (2, "huge.coins: 900 -> 0"),
        (2, "save.level: 7 -> missing"),
        (3, "cookie.best: 900 -> 0"),
        (3, "sessionStorage.turn: 900 -> 0"),
        (4, "gone: 1 -> missing"),
        (4, "indexedDB.game.slots.one.hp: 900 -> 0"),
        (4, "indexedDB.game.slots.two: missing -> 1"),
    ]


@pytest.mark.parametrize("row", ENGINES)
def test_only_a_file_that_now_fails_to_load_counts(runs, row):
    assert told(loads, *runs[row]) == [
        (1, "/sky.png fails to load (404) in the play that starts"),
        (5, "/a.woff2 fails to load (404)"),
        (5, "/broken.png fails to load (it is not an image)"),
        (5, "/hit.wav fails to load (404)"),
        (5, "/map.json fails to load (404)"),
    ]
    assert told(loads, *reversed(runs[row])) == []


@pytest.mark.parametrize("row", ENGINES)
def test_only_a_new_logged_error_counts(runs, row):
    assert told(console, *runs[row]) == [
        (5, "A console.assert (hp < 0) is new"),
        (5, "A console.error (No sprite for TypeError: ***) is new"),
    ]
    assert told(console, *reversed(runs[row])) == []


def test_facts_are_the_same_on_each_engine_and_hold_no_secret(runs):
    first, *others = (new.facts for _, new in runs.values())
    assert others == [first, first]
    for secret in (KEY, COOKIE, "Zx81kQp0aaB7", "Lk29Hs77Pq"):
        assert secret not in repr(first)


def test_ignore_takes_a_name_as_the_message_spells_it(runs):
    old, new = runs["chromium"]
    calls = ["/api/old", "GET /api/n*", "body.score", "https://stats.example/hit: query", "*.score", "/api/bytes"]
    assert told(requests, old, new, *calls) == []
    assert told(storage, old, new, "huge.coins", "save", "cookie.best", "turn", "gone", "indexedDB.game.*") == []
    assert told(loads, old, new, "*.png", "/a.woff2", "/hit.wav", "/map.json") == []
    assert told(console, old, new, "hp < 0", "No sprite*") == []


@pytest.mark.parametrize("oracle", [requests, storage, loads, console])
def test_an_older_golden_is_not_held_to_what_it_lacks(runs, oracle):
    old, new = runs["chromium"]
    assert told(oracle, replace(old, facts={"presses": []}), new) == []


def test_a_save_in_every_frame_stays_small_and_still_names_its_fields(game):
    ((old, new),) = both_builds(game(""), BUSY, make_trace(1000), rows=["chromium"]).values()
    assert len(pack_facts(old.facts["storage"])) < 10_000
    assert told(storage, old, new) == [(1, 'save.build: "b9" -> "b10"')]
    ((frame, message),) = told(storage, old, new, "save.build")
    assert (frame, "save.level" in message) == (900, True)
