"""A device that reloads, sleeps or comes with an old link, and a person who taps while it is busy."""

import threading
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from ghostplay.interactive.devices import Matrix, device, open_devices
from support.desktop import await_frames
from support.processes import eventually
from support.projects import assert_matched, make_trace, page, save_trace

expect.set_options(timeout=30_000)
GAME = page("var keys = ''; onkeydown = ({ key }) => keys += key;")


@pytest.fixture
def join(game, tab):
    """join(names) opens the device's page on a project with those recordings."""
    with ExitStack() as stack:

        def open_page(names, config=""):
            project = game(GAME, "keys", f"{config}\n[rows.chromium]")
            for name in names:
                save_trace(project, name, make_trace(30))
            if names:
                assert_matched(project.update())
            matrix = Matrix(project.config)
            server = stack.enter_context(closing(open_devices(project, matrix, lambda _: None, "127.0.0.1")))
            tab.goto(server.url)
            return project, matrix

        yield open_page


@pytest.fixture
def held_replay(monkeypatch):
    """The device's first replay waits, once it has been begun, until it is let go."""
    begun, let_go, judge = threading.Event(), threading.Event(), device.judge

    def held(*call):
        if not begun.is_set():
            begun.set()
            let_go.wait(60)
        return judge(*call)

    monkeypatch.setattr(device, "judge", held)
    yield begun, let_go
    let_go.set()


@pytest.mark.parametrize("names", [["only"], ["first", "second"]])
def test_a_reload_in_a_replay_does_not_count_as_done(join, tab, held_replay, names):
    begun, let_go = held_replay
    _, matrix = join(names)
    assert begun.wait(30)
    tab.reload()
    let_go.set()
    matrix.finished.get(timeout=60)
    assert_matched(matrix.results())


def test_a_device_that_leaves_is_done_and_fails(join, tab, held_replay, monkeypatch):
    monkeypatch.setattr("ghostplay.interactive.connection._RELOAD_SECONDS", 0)
    begun, let_go = held_replay
    _, matrix = join(["only"])
    assert begun.wait(30)
    expect(tab.locator("#cells")).to_contain_text("waiting")
    tab.goto("about:blank")
    let_go.set()
    matrix.finished.get(timeout=60)
    assert [(result.outcome, result.message) for result in matrix.results()] == [
        ("error", "The device did not finish it.")
    ]


def test_sleep_is_named_as_a_cause_of_silence(join, tab, held_replay):
    begun, let_go = held_replay
    _, matrix = join(["only"], "[replay]\ntimeout = 5")
    assert begun.wait(30)
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        let_go.set()
        matrix.finished.get(timeout=60)
    finally:
        devtools.send("Emulation.setScriptExecutionDisabled", {"value": False})
    assert "the device may be asleep" in matrix.results()[0].message


def test_record_answers_at_once_during_a_replay_and_a_reload_saves_the_play(join, tab, held_replay):
    begun, let_go = held_replay
    tab.set_viewport_size({"width": 360, "height": 640})
    project, _ = join(["old"])
    assert begun.wait(30)
    tab.locator("#new-name").fill("new")
    tab.locator("#record").click()
    expect(tab.locator("#record")).to_be_disabled()
    expect(tab.locator("#record")).to_have_text("Starting…")
    let_go.set()
    await_frames(project.config.paths.recordings / "new" / "trace.jsonl")
    tab.reload()
    expect(tab.locator("#notice")).to_contain_text("proven on chromium")
    expect(tab.locator("#summary")).to_have_text("2 of 2 matched.")


def test_the_bar_keeps_its_size_on_a_game_that_is_shrunk(join, tab):
    tab.set_viewport_size({"width": 320, "height": 160})
    project, _ = join([])
    tab.locator("#new-name").fill("new")
    tab.locator("#record").click()
    await_frames(project.config.paths.recordings / "new" / "trace.jsonl")
    game = tab.locator("iframe").bounding_box()
    assert game["width"] == 240
    # This is on the lower half of Stop, and below the whole of a bar that shrinks with the game.
    tab.mouse.click(game["x"] + game["width"] - 25, game["y"] + 22)
    assert eventually(lambda: "Saved" in tab.locator("#notice").text_content())


def test_an_old_link_says_that_it_has_expired(join, tab):
    join([])
    old = tab.url[:-4] + "zzzz"
    tab.context.clear_cookies()
    assert tab.goto(old).status == 403
    expect(tab.locator("h1")).to_contain_text("This link has expired")
