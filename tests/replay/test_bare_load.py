"""A fault is laid on Ghostplay only if the game does not have it without the runtime."""

from contextlib import closing
from datetime import UTC, datetime
from threading import Thread
from wsgiref.simple_server import make_server

import pytest
from flask import Flask, Response, request

from ghostplay.protocol.observation import Observation, PageError
from ghostplay.replay.bare_load import runtime_faults
from ghostplay.replay.faults import Faults, gist
from ghostplay.server.listener import Listener
from support.projects import ENGINES, make_trace, page, write_files

TAMED = "const tamed = !/native code/.test(Math.random.toString()); const later = (act) => setTimeout(act, 20);"
OWN_FAULTS = """
  later(() => { throw new Error(`own ${performance.now()} at ${location.href}`) });
  later(() => missing.member);
  for (const kept of [localStorage.save, sessionStorage.tab, document.cookie]) later(() => { throw new Error(kept) });
  indexedDB.open("kept").onsuccess = ({ target }) => { throw new Error(`in ${target.result.objectStoreNames[0]}`) };
  addEventListener("keydown", () => { throw new Error("pressed") });
  fetch(`${outside}/level.json`);
  fetch("nothing.json");
  new Image().src = "damaged.png";
  import("./damaged.js").catch(() => {});
  import("./nothing.js");
  new Worker("nothing.js"); new Worker("nothing.js", { type: "module" }); new Worker("throws.js");
  document.head.append(Object.assign(document.createElement("script"), { src: "fine.js", integrity: "sha256-AAAA" }));
  fetch("other.js", { integrity: "sha256-AAAA" }).catch(() => {});
  navigator.serviceWorker?.register("fine.js");
  alert("Welcome");
"""
OWN_FILES = {"damaged.png": "no", "damaged.js": 'import "./nothing.js"', "throws.js": "throw new Error('in a worker')"}
OWN_FILES |= {"fine.js": "", "other.js": "", "lazy.png": "no"}
LAZY = '<div style="height:20000px"></div><img loading="lazy" src="lazy.png"><img loading="lazy" src="nothing.png">'
STORAGE = {
    "local": {"save": "one"},
    "session": {"tab": "two"},
    "cookies": {"name": "three"},
    "indexed_db": [{"name": "kept", "stores": [{"name": "levels"}]}],
}
PRESS = {"frame": 3, "type": "keydown", "key": "a", "code": "KeyA"}


@pytest.fixture
def outside():
    """Another host's origin, and the requests that have reached it."""
    reached = []

    def app(environ, start):
        reached.append(environ["PATH_INFO"])
        return Response(headers={"Access-Control-Allow-Origin": "*"})(environ, start)

    with make_server("127.0.0.1", 0, app) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}", reached
        server.shutdown()


def faults_by_row(project, trace, rows=ENGINES):
    """Each row's replay, and what is said of it."""

    def look(worker):
        run = worker.observe(trace)
        return run, runtime_faults(worker, trace, run)

    started = {row: project.pool.submit(row, look, len(rows)) for row in rows}
    return {row: work.result() for row, work in started.items()}


def test_only_what_the_runtime_causes_is_laid_on_it(game, outside):
    origin, reached = outside
    script = f"""const outside = "{origin}"; {TAMED} {OWN_FAULTS}
      later(() => {{ if (tamed) throw new Error("Math.random is not native") }});
      fetch("engine.js", {{ integrity: tamed ? "sha256-AAAA" : "" }}).catch(() => {{}});"""
    project = game({"index.html": page(script, LAZY), "engine.js": "", **OWN_FILES})
    for run, said in faults_by_row(project, make_trace(10, [PRESS], storage=STORAGE)).values():
        messages = {error.message for error in run.errors}
        assert {"pressed", "one", "two", "name=three", "in levels"} <= messages
        assert "The worker from /nothing.js did not start." in messages
        assert {load.path for load in run.failed_loads} == {
            *("/nothing.json", "/nothing.js", "/nothing.png", "/damaged.png", "/damaged.js", "/lazy.png"),
            *("/fine.js", "/other.js", "/engine.js"),
        }
        assert said == [
            "With Ghostplay's runtime the page has an uncaught Error (Math.random is not native) in frame 2, "
            "and without it the page does not. That is a fault in Ghostplay, not in the game.",
            "With Ghostplay's runtime /engine.js fails to load in frame 1, and without it the file loads. "
            "That is a fault in Ghostplay, not in the game.",
        ]
    assert reached == []


def test_chance_the_date_and_the_locale_are_not_laid_on_the_runtime(game):
    dice = game(page("var first = Math.random()"), "first")
    first = faults_by_row(dice, make_trace(1), ["chromium"])["chromium"][0].final_state
    script = f"""{TAMED}
      if (Math.random() === {first}) later(() => {{ throw new Error("unlucky") }});
      if (new Date().getFullYear() === 2001) later(() => {{ throw new Error("out of date") }});
      if (navigator.language === "is-IS") later(() => {{ throw new Error("no such words") }});"""
    trace = make_trace(5, start=datetime(2001, 6, 1, tzinfo=UTC), locale="is-IS")
    run, said = faults_by_row(game(page(script)), trace, ["chromium"])["chromium"]
    assert [error.message for error in run.errors] == ["unlucky", "out of date", "no such words"]
    assert said == []


def test_the_game_s_server_gets_no_call_again(tmp_path, open_project):
    script = """fetch("/api/start", { method: "POST" }).then((got) => got.json()).then(({ level }) => {
        throw new Error(`${level} has no map`) });
      fetch("/api/unrecorded", { method: "POST" })"""
    app, posts = Flask(__name__), []
    app.get("/index.html", endpoint="page")(lambda: page(script))
    app.post("/api/<name>", endpoint="call")(lambda name: posts.append(request.path) or "")
    call = {"frame": 1, "method": "POST", "url": "/api/start"}
    answer = call | {"type": "response", "status": 200, "data": '{"level": "Cave"}'}
    with closing(Listener(app)) as server:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{server.origin}"'})
        trace = make_trace(5, [call | {"type": "request"}, answer])
        run, said = faults_by_row(open_project(tmp_path), trace, ["chromium"])["chromium"]
    assert [error.message for error in run.errors] == ["Cave has no map"]
    assert (said, posts) == ([], ["/api/unrecorded"])


def test_another_host_gets_no_call_again(game, outside):
    origin, reached = outside
    script = f"""{TAMED} fetch("{origin}/scores", {{ method: "POST" }}).catch(() => {{}});
      later(() => {{ throw new Error("own") }})"""
    project = game(page(script), config=f'[network]\nallow = ["{origin.removeprefix("http://")}"]')
    call = {"frame": 1, "method": "POST", "url": f"{origin}/scores"}
    trace = make_trace(5, [call | {"type": "request"}, call | {"type": "response", "status": 200}])
    run, said = faults_by_row(project, trace, ["chromium"])["chromium"]
    assert ([error.message for error in run.errors], said, reached) == (["own"], [], [])


def test_a_run_without_faults_needs_no_browser():
    assert runtime_faults(None, make_trace(), Observation()) == []


@pytest.mark.parametrize(
    ("with_runtime", "without", "is_explained"),
    [
        (("Error", "lost at 12.5 in http://a:1/b"), ("Error", "lost at 7.25 in http://a:2/c"), True),
        (("TypeError", "Failed to fetch"), ("TypeError", "Load failed"), True),
        (("Error", "No level: Failed to fetch"), ("Error", "No level: Load failed"), True),
        (("Error", "Not native"), ("Error", "No level"), False),
        (("TypeError", "Too far"), ("RangeError", "Too far"), False),
    ],
)
def test_an_error_may_be_worded_otherwise_without_the_runtime(with_runtime, without, is_explained):
    faults = Faults.of(Observation(errors=[PageError(1, "error", *with_runtime, "")]), 1)
    assert bool(faults.without({gist(*without)}, set())) != is_explained
