"""A page is not stuck while its files arrive. Polls and endless streams do not keep it alive."""

import itertools
from contextlib import closing
from types import SimpleNamespace

import pytest
from werkzeug import Client, Request, Response

from ghostplay.config.file import load_config
from ghostplay.protocol.options import Options
from ghostplay.server import session as sessions
from ghostplay.server.app import create_app
from ghostplay.server.games.proxy import proxy_app
from ghostplay.server.listener import Listener
from support.projects import make_trace, write_game

STEP = 10


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A session with a timeout of 30 s, on a clock that moves by STEP each time that `wait` is called."""
    run = SimpleNamespace(now=0, stuck_at=None)
    monkeypatch.setattr(sessions, "time", SimpleNamespace(monotonic=lambda: run.now))

    def wait():
        run.now += STEP
        try:
            run.session.check_progress()
        except sessions.Stuck:
            run.stuck_at = run.stuck_at or run.now

    def start(game):
        run.session = sessions.Session(load_config(write_game(tmp_path, "")), game, make_trace(), Options(), {})
        return Client(create_app(lambda: run.session))

    run.wait, run.start = wait, start
    return run


@pytest.mark.parametrize(
    ("url", "kind", "count", "stuck_at"),
    [
        ("/tiles/{}.png", "image/png", 50, None),
        ("/tile?number={}", "image/png", 50, None),
        ("/levels/{}.json", "application/json", 50, None),
        ("/status.json?time={}", "application/json", 50, 40),
        ("/ping.gif", "image/gif", 50, 40),
        ("/status/{}", "application/json", 100, 620),
    ],
)
def test_many_small_answers(run, url, kind, count, stuck_at):
    client = run.start(Response("x", mimetype=kind))
    for number in range(count):
        client.get(url.format(number), buffered=True)
        run.wait()
    assert run.stuck_at == stuck_at


@pytest.mark.parametrize(
    ("kind", "size", "has_length", "stuck_at"),
    [
        ("application/wasm", 10, True, None),
        ("application/wasm", 100_000, False, None),
        ("text/plain", 10, False, 40),
        ("text/event-stream", 100_000, False, 40),
    ],
)
def test_one_slow_answer(run, kind, size, has_length, stuck_at):
    def parts():
        for _ in range(9):
            yield b"x" * size
            run.wait()

    headers = {"Content-Length": str(9 * size)} if has_length else {}
    client = run.start(Response(parts(), headers=headers, mimetype=kind))
    assert (len(client.get("/big", buffered=True).data), run.stuck_at) == (9 * size, stuck_at)


def test_a_browser_that_takes_a_large_file_slowly(run):
    with run.start(Response(b"x" * 600_000)).get("/big") as response:
        for _ in itertools.islice(response.response, 9):
            run.wait()
    assert (run.now, run.stuck_at) == (90, None)


def test_a_script_that_the_proxy_reads_whole_counts_as_it_comes(run, monkeypatch):
    notes = []
    monkeypatch.setattr(sessions.Session, "note_progress", lambda _: notes.append(1))
    with closing(Listener(Response(b" " * 600_000, mimetype="text/javascript"))) as server:
        proxy = proxy_app(server.origin, 30)

        @Request.application
        def game(request):
            response = Response.from_app(proxy, request.environ)
            run.notes_before_the_answer = len(notes)
            return response

        run.start(game).get("/big.js", buffered=True)
    assert run.notes_before_the_answer == 600_000 >> 16
