"""A game behind a URL, with an API, a socket and a login. Replays get their answers from the trace."""

import secrets
import threading
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from websockets.sync.server import serve
from werkzeug import Request, Response
from werkzeug.serving import make_server

from ghostplay import Project
from ghostplay.reports.writing import write_reports
from ghostplay.server.listener import Listener
from network.arcade import COOKIE, PASSWORD, TICKET, TOKEN, Arcade
from support.projects import assert_matched, outcomes, write_files
from support.recorded_pages import record, until

VIP = "v1p-4c4c4c"


def running(stack, server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stack.callback(server.shutdown)
    return f"127.0.0.1:{server.socket.getsockname()[1]}"


def outside_host(stack, calls):
    @Request.application
    def app(request):
        calls.append(request.host)
        return Response(str(secrets.randbits(40)), headers={"Access-Control-Allow-Origin": "*"}, mimetype="text/json")

    return running(stack, make_server("127.0.0.1", 0, app))


@pytest.fixture(scope="module")
def world(tmp_path_factory, browser_cache):
    arcade, folder, calls = Arcade(), tmp_path_factory.mktemp("traffic"), []

    def room(connection):
        calls.append(connection.request.path)
        connection.send(f"{connection.recv()} {secrets.randbits(40)}")
        connection.send(bytes([1, 200]))
        connection.close(4000, "over")

    def play(page):
        until(page, "seen.waited && seen.socket.length == 3 && seen.picture && seen.feed.length == 3")
        arcade.news.set()
        page.click("#word")
        page.keyboard.type(PASSWORD + "\n")
        until(page, "seen.stranger && seen.news")

    with ExitStack() as stack:
        url = stack.enter_context(closing(Listener(arcade.app))).origin
        allowed, refused = outside_host(stack, calls), outside_host(stack, calls)
        socket = running(stack, serve(room, "127.0.0.1", 0))
        config = f"""[game]\nurl = "{url}"\nentry = "?allowed={allowed}&refused={refused}&socket={socket}"
            state = "seen"\nstorage.cookies.vip = "{VIP}"\n[network]\nallow = ["{allowed}", "{socket}"]"""
        write_files(folder, {"playwright.config": config})
        played = record(stack.enter_context(Project(folder, browser_cache=browser_cache)), play)
        yield SimpleNamespace(played=played, arcade=arcade, calls=calls, allowed=allowed, refused=refused)


def test_every_frame_matches_the_live_run(world):
    assert_matched(world.played.results)
    assert [result.untamed for result in world.played.results] == [[]] * 3


SEEN = {
    "level": {"walls": 3},
    "answer": [201, "CREATED", "9", "application/json"],
    "map": [0, 255, 128],
    "moved": [404, True, "/api/missing"],
    "waited": True,
    "news": "dragon",
    "refused": "TypeError",
    "picture": "error",
    "typed": len(PASSWORD),
    "cookies": ["vip", "hint", "team", "csrf"],
    "known": True,
    "stranger": [None] * 5,
}


@pytest.mark.parametrize("case", SEEN)
def test_the_page_sees(world, case):
    assert world.played.saw(case) == SEEN[case]


def test_one_url_answers_differently_each_time(world):
    rolls = world.played.saw("rolls")
    assert len({answer["roll"] for answer in rolls}) == 3
    assert {answer["secret"] for answer in rolls} == {"crane"}


def test_a_socket_s_messages_come_in_order(world):
    greeting, *rest = world.played.saw("socket")
    assert greeting.startswith("ping ")
    assert rest == [[1, 200], "4000 over"]


def test_an_event_stream_passes_the_proxy_before_it_ends(world):
    assert world.played.saw("feed")[1:] == ["up", "7"]


def test_only_the_live_run_reaches_an_api_or_an_allowed_host(world):
    assert isinstance(world.played.saw("outside"), int)
    assert world.arcade.calls.count("/api/roll") == 3
    assert world.calls == [world.allowed, "/room"]


def test_a_blocked_host_is_told_with_the_line_that_allows_it(world):
    for result in world.played.results:
        for host in (world.refused, "pictures.invalid"):
            assert any(f'[network] allow = ["{host}"]' in note for note in result.notes)


@pytest.mark.parametrize(
    "secret",
    [PASSWORD, "hunter", quote(PASSWORD), TOKEN, TICKET, COOKIE, COOKIE[::-1], VIP, "made-by-script", "k" * 20],
)
def test_no_file_holds_a_credential(world, secret):
    folder = world.played.project.config.path.parent
    write_reports(world.played.results, folder / "reports", junit=folder / "j.xml", markdown=folder / "s.md")
    written = [path for path in folder.rglob("*.*") if path.name != "playwright.config"]
    assert len(written) > 2
    assert [path for path in written if secret.encode() in path.read_bytes()] == []


def test_a_password_cannot_be_pieced_together_from_its_keys(world):
    typed = [event for event in world.played.trace.events if event.target == "#word"]
    assert {(event.key, event.code, event.key_code) for event in typed if event.key} == {
        ("*", "", None),
        ("Enter", "Enter", 13),
    }
    assert set("".join((event.data or "") + (event.value or "") for event in typed)) == {"*"}


def test_the_game_s_files_come_from_today_s_build(world, monkeypatch):
    monkeypatch.setattr(world.arcade, "level", '{"walls": 4}')
    results = world.played.project.replay(rows=["chromium"])
    assert outcomes(results) == {"diverged"}
    assert results[0].final_state["level"] == {"walls": 4}
