"""Recording on a device whose network goes away. The cut is made in front of the server, on loopback."""

import socket
import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ghostplay.interactive.devices import Matrix, open_devices
from ghostplay.server.listener import Listener
from ghostplay.trace.file import read_trace
from support.desktop import await_frames
from support.processes import eventually
from support.projects import page
from support.recorded_pages import frames

expect.set_options(timeout=30_000)
GAME = page(
    """
    var keys = sessionStorage.keys ?? "";
    onkeydown = ({ key }) => {
      sessionStorage.keys = keys += key;
      if (key === "r") location.reload();
      if (key === "s") Reflect.get(Reflect.get(self, "loca" + "tion"), "reload").call(location);
    };
    """
)


class Network:
    def __init__(self):
        self.refused = []
        """The size of each report that did not get through."""
        self.hangs = False
        self._is_up = threading.Event()
        self.mend, self.cut = self._is_up.set, self._is_up.clear
        self.mend()

    def carry(self, answer, environ, start):
        if self._is_up.is_set():
            return answer(environ, start)
        if environ["PATH_INFO"].endswith("/batches"):
            self.refused.append(int(environ["CONTENT_LENGTH"]))
        if self.hangs:
            # The connection stays open, and nothing ever comes of it.
            environ["wsgi.input"].read()
        environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        raise ConnectionError


class Phone:
    def __init__(self, project, tab, network, server, said):
        self.project, self.tab, self.network, self.server, self.said = project, tab, network, server, said
        self.path = project.config.paths.recordings / "play" / "trace.jsonl"

    def press(self, key):
        self.tab.keyboard.press(key)

    def play(self, key):
        self.press(key)
        frames(self.tab.frames[1])

    def await_word(self, words):
        assert eventually(lambda: any(words in line for line in self.said)), self.said

    def proven_keys(self):
        expect(self.tab.locator("#notice")).to_contain_text("proven on chromium")
        return self.project.replay()[0].final_state


@pytest.fixture
def phone(game, tab, monkeypatch):
    """It is recording, and has pressed `a`."""
    network, guarded, said = Network(), Listener._guarded, []
    project = game(GAME, "keys", "[rows.chromium]")
    with monkeypatch.context() as patch:
        patch.setattr(Listener, "_guarded", lambda self, *call: network.carry(guarded.__get__(self), *call))
        server = open_devices(project, Matrix(project.config), said.append, "127.0.0.1")
    with closing(server):
        tab.goto(server.url)
        tab.locator("#new-name").fill("play")
        tab.locator("#record").click()
        phone = Phone(project, tab, network, server, said)
        await_frames(phone.path)
        tab.frame_locator("iframe").locator("ghostplay-controls").wait_for(state="attached")
        phone.play("a")
        yield phone
        network.mend()


def test_a_play_that_reloads_and_is_stopped_in_a_long_cut_arrives_whole(phone, monkeypatch):
    phone.network.cut()
    phone.play("b")
    monkeypatch.setattr("ghostplay.interactive.browser.ManualBrowser.alive", lambda _: False)
    phone.await_word("does not answer. Ghostplay waits for it.")
    phone.press("r")
    assert eventually(lambda: phone.tab.frames[1].evaluate("keys") == "abr")
    phone.press("F9")
    assert eventually(lambda: len(phone.network.refused) > 8)
    assert set(phone.network.refused[-3:]) == {len("[]")}
    monkeypatch.undo()
    phone.network.mend()
    assert phone.proven_keys() == "abr"


def test_a_stop_arrives_although_requests_hang(phone):
    phone.network.hangs = True
    phone.network.cut()
    phone.play("b")
    phone.press("F9")
    assert eventually(lambda: len(phone.network.refused) > 1)
    phone.network.mend()
    assert phone.proven_keys() == "ab"


def test_a_page_that_the_cut_kept_from_loading_is_loaded_again(phone):
    phone.network.cut()
    phone.play("b")
    phone.press("s")
    phone.tab.wait_for_function("() => !document.querySelector('iframe').contentDocument")
    phone.network.mend()
    phone.tab.frame_locator("iframe").locator("ghostplay-controls").wait_for(state="attached")
    phone.press("F9")
    assert eventually(lambda: "Saved" in phone.said[-1])
    assert [event.key for event in read_trace(phone.path).events if event.type == "keydown"] == list("abs")


def test_closing_the_page_saves_the_play(phone):
    phone.tab.goto("about:blank")
    phone.await_word("proven on chromium")
    assert phone.project.replay()[0].final_state == "a"


def test_a_play_whose_end_never_arrives_is_called_cut(phone, monkeypatch):
    monkeypatch.setattr("ghostplay.recorder.recorder.FINAL_REPORT_SECONDS", 0)
    phone.network.cut()
    phone.play("b")
    phone.tab.goto("about:blank")
    # A beacon outlives its page.
    assert eventually(lambda: sum(size > len("[]") for size in phone.network.refused) > 1)
    phone.network.mend()
    phone.tab.goto(phone.server.url)
    words = f"was cut at frame {read_trace(phone.path).frames:,}:"
    expect(phone.tab.locator("#notice")).to_contain_text(words)
    phone.await_word(words)
    assert not any("Saved" in line for line in phone.said)
