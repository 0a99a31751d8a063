"""The server answers its own pages, with the game's files and nothing else."""

import os
from contextlib import closing

import psutil
import pytest
from werkzeug import Request, Response

from ghostplay.protocol.options import Options
from ghostplay.server.listener import Listener
from support.projects import make_trace, write_files, write_game

FILES = {
    "index.html": "Game",
    "关卡 1.txt": "level",
    "maps/index.html": "Maps",
    ".env": "private",
    ".git/config": "private",
}


@pytest.fixture
def server(tmp_path, serve):
    write_files(write_game(tmp_path, FILES), {"notes.txt": "private", "game-2/notes.txt": "private"})
    (tmp_path / "game/outside.txt").symlink_to(tmp_path / "notes.txt")
    (tmp_path / "game/hidden.txt").symlink_to(tmp_path / "game/.env")
    return serve(tmp_path)


def test_it_listens_on_loopback_alone(server):
    ours = [link for link in psutil.Process().net_connections() if link.status == "LISTEN"]
    assert [link.laddr.ip for link in ours if link.laddr.port == server.url.port] == ["127.0.0.1"]


def test_it_serves_the_game_s_folder(server):
    assert server.ask("/%E5%85%B3%E5%8D%A1%201.txt").body == b"level"
    assert server.ask("/maps").headers["Location"] == "maps/"
    assert server.ask("/maps/").body == b"Maps"
    assert server.ask("/index.html", {"Range": "bytes=1-2"}).body == b"am"


def test_it_serves_nothing_outside_and_no_dot_file(server, tmp_path):
    targets = [
        "/.env",
        "/%2eenv",
        "/.git/config",
        "/maps/../.env",
        "/hidden.txt",
        "/outside.txt",
        "/a%00",
        "/" + "a" * 300,
    ]
    targets += ["/../notes.txt", "/%2e%2e/notes.txt", "/..%2fnotes.txt", "/..\\notes.txt", "/../game-2/notes.txt"]
    targets += [f"/{tmp_path}/notes.txt", "/__ghostplay/../../notes.txt"]
    assert {target: server.ask(target).status for target in targets} == dict.fromkeys(targets, 404)


def test_a_file_that_is_built_again_within_a_second_is_not_taken_from_the_cache(server, tmp_path):
    path = tmp_path / "game/index.html"
    first, stamp = server.ask("/index.html"), path.stat().st_mtime
    assert server.ask("/index.html", {"If-None-Match": first.headers["ETag"]}).status == 304
    path.write_text("Next")
    os.utime(path, (stamp, stamp))
    assert server.ask("/index.html", {"If-Modified-Since": first.headers["Last-Modified"]}).body == b"Next"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_another_site_is_refused(server, headers):
    assert server.ask("/index.html", {"Origin": f"http://{server.url.netloc}"}).status == 200
    assert server.ask("/index.html", headers).status == 403


@pytest.mark.parametrize(("endpoint", "method"), [("events", "GET"), ("batches", "POST"), ("cookies", "POST")])
def test_an_endpoint_needs_the_token_of_the_open_run(server, endpoint, method):
    def status(address):
        return server.ask(f"/__ghostplay/{address}/{endpoint}", method=method, body="[]").status

    address = server.session.address
    assert (status(address), status("wrong/" + address.partition("/")[2])) == (200, 403)
    server.worker.serve(make_trace(), Options())
    assert status(address) == 403


def test_the_proxy_reaches_the_configured_game_alone(tmp_path, serve):
    asked = []

    def upstream(name):
        @Request.application
        def app(request):
            asked.append(name)
            headers = {"Location": other.origin} if request.path == "/away" else {}
            return Response(
                f"{request.host_url}a.js ws://{request.host}/b", 302 if headers else 200, headers, "text/html"
            )

        return closing(Listener(app))

    with upstream("game") as game, upstream("other") as other:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{game.origin}"'})
        server, host = serve(tmp_path), other.origin.removeprefix("http://")
        own = server.url.netloc
        assert server.ask("/").body.decode() == f"http://{own}/a.js ws://{own}/b"
        for target in (f"{other.origin}/", f"//{host}/", f"/@{host}/", "/away"):
            server.ask(target, {"Host": own, "X-Forwarded-Host": host})
    assert set(asked) == {"game"}
