"""A WSGI app or a server as the game, and requests that the trace does not answer."""

import itertools
import socket
import sys
import threading
from contextlib import closing

import pytest
from websockets.sync.client import connect
from websockets.sync.server import serve

from ghostplay.errors import CouldNotRun
from ghostplay.server.games.proxy import proxy_app
from ghostplay.server.listener import Listener
from support.projects import agreed_state, assert_matched, make_trace, observe, page, save_trace, write_files
from support.recorded_pages import record, until

APP = """
import secrets, time
from flask import Flask, make_response, request

def create_app():
    app, visits = Flask(__name__), []

    @app.get("/")
    def index():
        if "broken" in request.args:
            raise KeyError("level")
        response = make_response(PAGE.replace("TEAM", request.cookies.get("team", "none")))
        response.set_cookie("visit", "1")
        return response

    @app.get("/api/count")
    def count():
        visits.append(1)
        return [len(visits)]

    @app.post("/api/count")
    def save():
        time.sleep(0.05)
        return count()

    @app.get("/stuck.json")
    def stuck():
        time.sleep(120)
        return {}

    @app.get("/api/roll")
    def roll():
        return [secrets.randbits(40)]

    return app

def plain(environ, start):
    raise KeyError("level")
"""
FETCH = """var seen = [];
  const get = (url) => fetch(url).then((got) => got.json(), (error) => error.name);
  (async () => { for (const url of %s) seen.push(await get(url)) })()"""
names = (f"wsgi_game_{number}" for number in itertools.count())


@pytest.fixture
def wsgi_game(tmp_path, open_project, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def make(script, app="create_app", config=""):
        name = next(names)
        config = f'[game]\nwsgi = "{name}:{app}"\nstate = "seen"\n{config}'
        write_files(tmp_path, {f"{name}.py": f"PAGE = {page(script)!r}{APP}", "playwright.config": config})
        return open_project(tmp_path)

    return make


def answer(url, data):
    return {"frame": 1, "type": "response", "method": "GET", "url": url, "status": 200, "data": data}


def test_each_run_gets_a_new_app_and_its_steady_answers_are_not_blamed(wsgi_game):
    project = wsgi_game(FETCH % ["/api/count", "/api/count"])
    for _ in range(2):
        runs = observe(project, make_trace(5, entry=""), rows=["chromium"])
        assert (runs["chromium"].final_state, runs["chromium"].untamed) == ([[1], [2]], set())


def test_a_live_answer_that_differs_between_runs_is_named(wsgi_game):
    project = wsgi_game(FETCH % ["/api/count", "/api/roll"], config='[network]\nlive = ["/api/*"]')
    save_trace(project, "rolls", make_trace(5, [answer("/api/roll", "[4]")], entry=""))
    (result,) = project.update(rows=["chromium"])
    assert result.outcome == "unrepeatable"
    assert "GET /api/roll, which the game's server answers differently" in result.message
    assert "/api/count" not in result.message


def test_a_call_beyond_those_in_the_trace_fails_and_is_told(wsgi_game):
    project = wsgi_game(FETCH % ["/api/roll", "/api/roll", "/scores.json"], config='[network]\nrecord = ["/scores.*"]')
    (run,) = observe(project, make_trace(5, [answer("/api/roll", "[4]")], entry=""), rows=["chromium"]).values()
    assert run.final_state == [[4], "TypeError", "TypeError"]
    assert sorted(note.split(",")[0] for note in run.notes) == [
        f"The trace has no answer to every GET {url}" for url in ("/api/roll", "/scores.json")
    ]


def test_cookies_pass_between_the_server_and_scripts(wsgi_game):
    script = """var seen = ["TEAM", document.cookie];
      if (seen[0] === "none") { document.cookie = "team=red"; location.reload() }"""
    assert agreed_state(wsgi_game(script), make_trace(3, entry="")) == ["red", "visit=1; team=red"]


def test_what_a_page_saves_as_it_goes_is_there_for_the_next(wsgi_game):
    script = FETCH % ["/api/count"] + ';onpagehide = () => navigator.sendBeacon("/api/count")'
    assert agreed_state(wsgi_game(script), make_trace(4, [{"frame": 2, "type": "reload"}], entry="")) == [[3]]


def test_a_reload_while_a_load_is_awaited_replays(wsgi_game):
    script = """var seen = {ticks: Number(sessionStorage.ticks ?? 0), pages: sessionStorage.ticks ? 2 : 1};
      (function tick() { sessionStorage.ticks = ++seen.ticks; requestAnimationFrame(tick) })();
      onkeydown = () => requestAnimationFrame(() => { window.asked = fetch("/stuck.json") })"""

    def play(page):
        page.keyboard.press("a")
        until(page, "Boolean(window.asked)")
        page.reload()

    played = record(wsgi_game(script), play, rows=["chromium"])
    assert_matched(played.results)
    assert [event.late for event in played.trace.events if event.type == "reload"] == [True]


def test_a_socket_passes_the_proxy():
    def echo(connection):
        connection.send(f"{connection.request.path} {connection.recv()}")

    with serve(echo, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        proxy = proxy_app(f"http://127.0.0.1:{server.socket.getsockname()[1]}", 30)
        with closing(Listener(proxy)) as listener, connect(f"ws{listener.origin[4:]}/room?a=1", proxy=None) as client:
            client.send("ping")
            assert client.recv() == "/room?a=1 ping"


def test_an_app_that_raises_is_an_error_that_says_so(wsgi_game):
    with pytest.raises(CouldNotRun, match="answered 500 KeyError"):
        observe(wsgi_game("", "plain"), make_trace(entry=""), rows=["chromium"])


def test_a_server_that_is_down_is_an_error_that_says_so(tmp_path, open_project):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "http://127.0.0.1:{unused.getsockname()[1]}"'})
        with pytest.raises(CouldNotRun, match=r"does not answer\. Start the game's server"):
            observe(open_project(tmp_path), make_trace(entry=""), rows=["chromium"])
