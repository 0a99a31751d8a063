import json
import re
import socket
import sys
from contextlib import closing, contextmanager

import pytest
import urllib3

from browsers.probe import painted
from ghostplay import Project
from ghostplay.browsers.discovery import find
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.launching import launch
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.errors import CouldNotRun
from support.processes import descendants, eventually, matching
from support.projects import assert_matched, make_trace, page, save_trace, write_game

pytestmark = pytest.mark.browser

GAME = page("var seen = [innerWidth]; fetch('index.html').then(({ status }) => seen.push(status));")


@pytest.fixture
def server():
    process_group = ProcessGroup()
    yield process_group
    process_group.clear()


def assert_shows(driver, probe, screen):
    probe.show(driver, screen)
    probe.ask("paint(9, 99, 199)")
    assert probe.ask("[innerWidth, innerHeight]") == [screen.width, screen.height]
    image = probe.shoot(driver)
    assert image.size == (screen.width * screen.scale, screen.height * screen.scale)
    assert painted(image, screen.scale) == [(9, 99, 199)] * 3
    assert driver.alive()


@contextmanager
def replayed(folder, row):
    """The remote row is held to a golden that a local browser made."""
    with Project(write_game(folder, GAME, "seen", f"[rows.chromium]\n[rows.far]\n{row}")) as project:
        save_trace(project, "play", make_trace(20, [{"frame": 5, "type": "reload"}], viewport=(320, 400)))
        assert_matched(project.update(rows=["chromium"]))
        (result,) = project.replay(rows=["far"])
        assert_matched([result])
        assert ("remote at" in result.build, result.final_state) == (True, [320, 200])
        with project.pool.worker("far") as worker:
            yield worker.url(make_trace().header)


def test_a_playwright_server(server, probe, tmp_path):
    config = server.folder / "server.json"
    executable = find(Launch("chromium")).executable
    config.write_text(json.dumps({"host": "127.0.0.1"} | ({"executablePath": executable} if executable else {})))
    command = [sys.executable, "-m", "playwright", "launch-server", "--browser", "chromium", "--config", str(config)]
    server.start(command, browser_environment(Launch("chromium"), server.folder, wants_x=False))
    url = server.await_ready("The server", lambda: re.search(r"(ws://\S+)\s", server.output()), 30)[1]
    for screen in (Screen(640, 480), Screen(320, 568, 2)):
        with closing(launch(Launch("chromium", remote=url))) as driver:
            assert re.fullmatch(r"Chromium [\d.]+ \(remote at 127.0.0.1:\d+\)", driver.build)
            assert_shows(driver, probe, screen)
    with replayed(tmp_path, f'engine = "chromium"\nremote = "{url}"') as game_url:
        assert game_url.startswith("http://127.0.0.1:")


def test_a_webdriver_server(server, probe, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server.start(
        ["WebKitWebDriver", f"--port={port}"], browser_environment(Launch("webkit"), server.folder, wants_x=True)
    )

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    server.await_ready("The server", listening, 30)
    before = descendants()
    with closing(launch(Launch("webkit", remote=f"http://127.0.0.1:{port}"))) as driver:
        assert driver.build.endswith(f"(remote at 127.0.0.1:{port})")
        assert_shows(driver, probe, Screen(640, 480))
        assert_shows(driver, probe, Screen(320, 568, 2))
        assert matching(descendants() - before, "MiniBrowser")
    assert eventually(lambda: not matching(descendants() - before, "MiniBrowser"))
    row = f'engine = "webkit"\nremote = "http://127.0.0.1:{port}"'
    with replayed(tmp_path, row) as game_url, urllib3.PoolManager() as stranger:
        assert stranger.request("GET", game_url).status == 403


@pytest.mark.parametrize("scheme", ["ws", "http"])
def test_a_server_that_is_down(scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(CouldNotRun, match=f"(?s)could not start.*{address}"):
            launch(Launch("chromium", remote=f"{scheme}://{address}"))


def test_a_serve_on_that_is_not_this_machines_fails_only_its_row(game):
    far = 'engine = "webkit"\nremote = "http://127.0.0.1:1"\nserve_on = "192.0.2.7"'
    project = game(GAME, "seen", f"[rows.chromium]\n[rows.far]\n{far}")
    save_trace(project, "play", make_trace())
    near, remote = project.update()
    assert (near.outcome, remote.outcome) == ("matched", "error")
    assert "Could not listen on 192.0.2.7" in remote.message
