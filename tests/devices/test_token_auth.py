"""Who the devices' port answers, and what becomes of a device that goes away. No browser is needed for either."""

import socket
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import urllib3

from ghostplay.interactive.devices import Matrix, open_devices
from ghostplay.interactive.user_agents import engine_of, name_of
from ghostplay.server.addresses import address_behind, own_addresses
from support.processes import TIMEOUT
from support.projects import make_trace, page, save_trace

JOIN = "/__ghostplay/interactive/join"


class Client:
    def __init__(self, url):
        self.entrance, self.cookies = urlsplit(url).path, []
        self._origin = url.removesuffix(self.entrance)

    def ask(self, path, method="GET", body=None, **headers):
        with urllib3.PoolManager(retries=False) as pool:
            answer = pool.request(
                method, self._origin + path, body, headers={"Cookie": "; ".join(self.cookies)} | headers
            )
        self.cookies += [line.partition(";")[0] for line in answer.headers.getlist("Set-Cookie")]
        return answer


@pytest.fixture
def devices(game):
    project = game(page(""))
    for name in ("one", "two"):
        save_trace(project, name, make_trace())
    matrix = Matrix(project.config)
    with closing(open_devices(project, matrix, lambda _: None, "127.0.0.1")) as server:
        yield server, matrix


def test_only_a_browser_that_opened_the_url_is_answered(devices):
    owner, stranger = (Client(devices[0].url) for _ in range(2))
    welcome = owner.ask(owner.entrance)
    assert "HttpOnly" in welcome.headers["Set-Cookie"]
    key = owner.ask(JOIN, "POST").json()
    script, watch = "/__ghostplay/interactive/static/connection.js", f"/__ghostplay/interactive/{key}/watch/0"
    assert [owner.ask(path).status for path in (script, watch, "/__ghostplay/runtime.js")] == [200] * 3
    assert owner.ask(JOIN, "POST", Origin="http://elsewhere.test").status == 403
    assert owner.ask(script, Host="elsewhere.test").status == 403
    assert owner.ask("/__ghostplay/interactive/static/../server.py").status == 404
    assert owner.ask(f"/__ghostplay/interactive/{key}/act", "POST", '{"do": "anything"}').status == 400
    stranger.cookies = [owner.cookies[0][:-1], owner.cookies[1]]
    paths = ["/", "/index.html", script, watch, "/__ghostplay/runtime.js", "/__ghostplay/enter", owner.entrance[:-1]]
    assert {stranger.ask(path).status for path in paths} | {stranger.ask(JOIN, "POST").status} == {403}


def test_it_listens_only_where_it_is_told_to(devices):
    listening = [link.laddr.ip for link in psutil.Process().net_connections() if link.status == psutil.CONN_LISTEN]
    assert set(listening) == {"127.0.0.1"}
    assert [address_behind(host) for host in ("localhost", "192.0.2.7", "desk.test")] == [
        "127.0.0.1",
        "192.0.2.7",
        "0.0.0.0",
    ]


def test_the_local_networks_address_is_offered_first(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "usb0": "169.254.0.2",
        "wlan0": "192.168.1.5",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards})
    assert own_addresses() == ["192.168.1.5", "172.17.0.1"]


def test_devices_that_leave_early_keep_their_rows_and_do_not_pass(devices):
    server, matrix = devices
    for _ in range(2):
        client = Client(server.url)
        client.ask(client.entrance)
        key = client.ask(JOIN, "POST", **{"User-Agent": "(Android 15) Firefox/140.0"}).json()
        client.ask(f"/__ghostplay/interactive/{key}/act", "POST", '{"do": "leave"}')
        matrix.finished.get(timeout=TIMEOUT)
    rows = ["Android Firefox 140", "Android Firefox 140 (2)"]
    assert [(result.browser, result.outcome) for result in matrix.results()] == [(row, "error") for row in rows * 2]


@pytest.mark.parametrize(
    ("agent", "name", "engine"),
    [
        ("(iPhone; like Mac OS X) AppleWebKit/605 Version/18.1 Safari/604", "iPhone Safari 18", "webkit"),
        ("(iPhone; like Mac OS X) AppleWebKit/605 CriOS/130.0 Safari/604", "iPhone Chrome 130", "webkit"),
        ("(Linux; Android 10; K) AppleWebKit/537 Chrome/131.0 Safari/537", "Android Chrome 131", "chromium"),
        ("(Windows NT 10.0) Chrome/131.0 Safari/537 Edg/131.0", "Windows Edge 131", "chromium"),
        ("<script>../../x", "browser", "webkit"),
    ],
)
def test_a_device_is_named_by_known_words(agent, name, engine):
    assert (name_of(agent), engine_of(agent)) == (name, engine)
