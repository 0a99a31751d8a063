"""The viewer in a real browser, worked by keyboard."""

import json

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from ghostplay.hunt.failure import Failure
from ghostplay.hunt.finding import Finding, Size, write_finding
from ghostplay.trace.file import read_trace
from support.projects import assert_matched, make_trace, page, save_trace, write_files

expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=top.attacked=1>"
GAME = page(
    """
    var state = { frame: 0, loads: +sessionStorage.loads + 1 || 1, keys: [], held: 0, luck: 0, NOTE: NOTE };
    sessionStorage.loads = state.loads;
    addEventListener("keydown", ({ key }) => { state.keys.push(key); state.held++; });
    addEventListener("keyup", () => state.held--);
    (function tick() {
      requestAnimationFrame(() => {
        state.frame += STEP;
        state.luck = Math.random();
        if (state.frame === 3) document.querySelector("input").focus();
        tick();
        if (state.frame === 8) throw new Error(NOTE);
      });
    })();
    """.replace("NOTE", json.dumps(MARKUP)),
    "<input>",
)
EVENTS = [
    {"frame": 10, "type": "pointerdown", "x": 120, "y": 80, "buttons": 1},
    {"frame": 14, "type": "pointerup", "x": 150, "y": 90},
    {"frame": 20, "type": "keydown", "key": MARKUP, "code": "KeyA"},
    {"frame": 40, "type": "keyup", "key": MARKUP, "code": "KeyA"},
]


@pytest.fixture
def project(game):
    project = game(GAME.replace("STEP", "1"), "state", "[rows.chromium]")
    save_trace(project, "a&lt;b", make_trace(700, EVENTS))
    return project


def state_in(tab):
    return tab.frames[1].evaluate("state")


def press(tab, key, frame):
    """The viewer and the game itself must both come to stand at `frame`."""
    tab.keyboard.press(key)
    tab.wait_for_selector(f'body[data-mode="paused"][data-frame="{frame}"]')
    assert state_in(tab)["frame"] == frame
    expect(tab.locator("#state .leaf", has_text="frame:")).to_have_text(f"frame: {frame}")
    expect(tab.locator("#frame")).to_have_value(str(frame))


def test_it_steps_and_seeks_both_ways_though_the_game_takes_the_focus(project, view, tab):
    view(project, "a&lt;b", 4)
    luck = state_in(tab)["luck"]
    expect(tab.locator("#state .changed")).to_have_text(["4", str(luck)])
    press(tab, "ArrowRight", 5)
    assert state_in(tab)["luck"] != luck
    press(tab, "ArrowLeft", 4)
    assert state_in(tab)["luck"] == luck
    press(tab, "]", 10)
    press(tab, "Shift+ArrowRight", 70)
    press(tab, "[", 40)
    press(tab, "End", 700)
    press(tab, "Home", 0)
    tab.locator("#frame").fill("33")
    press(tab, "Enter", 33)
    tab.locator("#frame").fill("33")
    tab.keyboard.press("Enter")
    press(tab, "ArrowRight", 34)
    tab.locator("#seek").click()
    expect(tab.locator("body")).to_have_attribute("data-frame", "350")


def test_it_plays_at_its_speed_and_pauses(project, view, tab):
    view(project, "a&lt;b", 50)
    for _ in range(3):
        tab.keyboard.press("-")
    expect(tab.locator("#speed")).to_have_value("0.1")
    began = tab.evaluate("performance.now()")
    tab.keyboard.press("Space")
    expect(tab.get_by_role("button", name="Pause")).to_be_visible()
    expect(tab.locator("body")).not_to_have_attribute("data-frame", "50")
    tab.keyboard.press("Space")
    expect(tab.locator("body")).to_have_attribute("data-mode", "paused")
    # Six frames a second. A busy machine can only make it slower.
    assert 0 < state_in(tab)["frame"] - 50 <= 6 * (tab.evaluate("performance.now()") - began) / 1000
    for _ in range(7):
        tab.keyboard.press("+")
    press(tab, "Space", 700)


def test_inputs_are_drawn_and_markup_stays_text(project, view, tab):
    view(project, "a&lt;b", 10)
    game, circle = (tab.locator(name).bounding_box() for name in ("iframe", "#ghost .press"))
    centre = circle["x"] + circle["width"] / 2 - game["x"], circle["y"] + circle["height"] / 2 - game["y"]
    assert centre == pytest.approx((120, 80), abs=0.5)
    tab.keyboard.press("i")
    expect(tab.locator("#ghost")).to_be_hidden()
    tab.keyboard.press("i")
    press(tab, "]", 14)
    expect(tab.locator("#ghost .press")).to_have_count(0)
    press(tab, "]", 20)
    expect(tab.locator("h1")).to_have_text("a&lt;b")
    for place in ("#keys", "#events", "#errors", "#state"):
        expect(tab.locator(place)).to_contain_text(MARKUP)
    tab.locator("#state summary").focus()
    tab.keyboard.press("Enter")
    expect(tab.locator("#state details .leaf")).to_have_text(f'0: "{MARKUP}"')
    assert (tab.locator("img").count(), tab.evaluate("window.attacked")) == (0, None)


def test_it_finds_where_the_game_leaves_its_golden(project, view, tab):
    assert_matched(project.update())
    view(project, "a&lt;b", 25)
    expect(tab.locator("#verdict")).to_have_text("Matches the golden")
    write_files(project.config.game.dir, {"index.html": GAME.replace("STEP", "state.frame === 24 ? 2 : 1")})
    press(tab, "ArrowLeft", 24)
    expect(tab.locator("#verdict")).to_have_text("The state differs from frame 25")
    tab.keyboard.press("End")
    tab.get_by_role("button", name="The state differs from frame 25").press("Enter")
    expect(tab.locator("body")).to_have_attribute("data-frame", "25")
    write_files(project.config.game.dir, {"index.html": GAME.replace("STEP", "1")})
    press(tab, "ArrowLeft", 24)
    press(tab, "ArrowRight", 25)
    expect(tab.locator("#verdict")).to_have_text("Matches the golden")


def test_a_take_over_from_a_finding_becomes_a_proven_recording(project, view, tab, tmp_path):
    events = [{"frame": 5, "type": "reload"}, *EVENTS]
    size, failure = Size(1, 1, 1), Failure("invariant", 30, "Too many coins")
    finding = Finding(version=1, failure=failure, recording="a", browser="chromium", found_as=size, size=size)
    write_finding(replace(finding, path=str(tmp_path / "finding")), make_trace(700, events))
    view(project, tmp_path / "finding", 30, by_itself=True)
    expect(tab.locator("#verdict")).to_have_text("Found: invariant at frame 30")
    recordings = project.config.paths.recordings

    def take_over(name):
        tab.keyboard.type(name)
        tab.keyboard.press("Enter")

    tab.keyboard.press("t")
    take_over("a&lt;b")
    expect(tab.locator("#refusal")).to_contain_text("exists already")
    tab.keyboard.press("ControlOrMeta+a")
    take_over("given up")
    expect(tab.locator("#go")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tab.locator("body")).to_have_attribute("data-mode", "paused")
    tab.keyboard.press("t")
    take_over("mine")
    expect(tab.locator("#go")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.locator("body")).to_have_attribute("data-mode", "recording")
    tab.frames[1].locator("ghostplay-controls").wait_for(state="attached")
    for key in ("x", "F9"):
        tab.keyboard.press(key)
    expect(tab.locator("#notice")).to_contain_text("proven on chromium")

    assert sorted(path.name for path in recordings.iterdir()) == ["a&lt;b", "mine"]
    assert read_trace(recordings / "a&lt;b" / "trace.jsonl").frames == 700
    assert read_trace(recordings / "mine" / "trace.jsonl").events[:4] == make_trace(30, events[:4]).events
    (result,) = project.replay(["mine"])
    assert result.outcome == "matched"
    assert [result.final_state[key] for key in ("keys", "held", "loads")] == [[MARKUP, "x"], 0, 2]
    tab.get_by_role("button", name="View it").press("Enter")
    expect(tab.locator("h1")).to_have_text("mine")


def test_a_game_that_cannot_open_is_told_and_can_be_tried_again(project, view, tab):
    view(project, "a&lt;b", 2)
    index = project.config.game.dir / "index.html"
    aside = index.rename(index.with_suffix(".aside"))
    tab.keyboard.press("ArrowLeft")
    expect(tab.locator("#notice")).to_contain_text("404")
    aside.rename(index)
    press(tab, "ArrowRight", 2)


CHANGES = {
    "A new error at frame 12": ("tick();\n", "tick(); if (state.frame === 12) null.x;\n"),
    "The drawing differs from frame 1": ("<input>", "<style>body { background: red }</style><input>"),
}


@pytest.mark.parametrize("verdict", CHANGES)
def test_it_shows_what_fails_a_replay_and_a_take_over_does_not_keep_that(project, view, tab, verdict):
    save_trace(project, "short", make_trace(40))
    assert_matched(project.update(["short"]))
    write_files(project.config.game.dir, {"index.html": GAME.replace("STEP", "1").replace(*CHANGES[verdict])})
    view(project, "short", 30)
    expect(tab.locator("#verdict")).to_have_text(verdict)
    for key in ("t", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#refusal")).to_contain_text(f"already differs from its golden. {verdict}.")
    assert [recording.name for recording in project.recordings()] == ["a&lt;b", "short"]

    # Only the error leaves frames before it that agree.
    for frame, force in [(11, "error" not in verdict), (30, True)]:
        view(project, "short", frame, force=force)
        for key in ("t", "Enter"):
            tab.keyboard.press(key)
        expect(tab.locator("#go")).to_be_focused()


def test_a_take_over_in_mid_drag_lets_go_of_what_was_held(game, view, tab):
    script = """var held = [];
      onpointerdown = () => held.push(true);
      onpointerup = onpointercancel = () => held.push(false);"""
    project = game(page(script), "held", "[rows.chromium]")
    save_trace(project, "drag", make_trace(40, EVENTS[:2]))
    view(project, "drag", 12)
    for key in ("t", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#go")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.locator("body")).to_have_attribute("data-mode", "recording")
    tab.frames[1].locator("ghostplay-controls").wait_for(state="attached")
    tab.keyboard.press("F9")
    expect(tab.locator("#notice")).to_contain_text("proven on chromium")
    assert project.replay(["drag-from-12"])[0].final_state == [True, False]
