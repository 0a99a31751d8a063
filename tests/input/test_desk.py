"""Mouse, keyboard, forms and gamepads: the page sees what it sees without Ghostplay, live and on every engine."""

from pathlib import Path

import pytest

from support.projects import assert_matched
from support.recorded_pages import frames, play_bare, record, until

PAGE = Path(__file__).with_name("pages") / "desk.html"
PLUG = """([pressed, axis]) => {
  const pad = {id: "Pad", index: 0, mapping: "standard", buttons: [{pressed, value: +pressed}], axes: [axis, 0]};
  navigator.getGamepads = () => [pad];
}"""


def fill_in_form(page):
    until(page, "seen.focus")
    page.keyboard.type("Zoë")
    page.keyboard.press("Backspace")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    page.click("#label")
    page.click("#hard")
    page.select_option("#colour", "green")
    page.press("#volume", "ArrowRight")
    page.click("#go")
    page.press("#player", "Enter")
    page.click("#note")
    page.keyboard.type("hi")
    page.click("#chat")
    page.keyboard.type("gg")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")


def press_keys(page):
    for _ in range(3):
        page.keyboard.down("ArrowLeft")
        frames(page, 1)
    page.keyboard.up("ArrowLeft")
    page.keyboard.press("ShiftRight+A")


def point(page):
    mouse = page.mouse
    mouse.move(20.5, 20.25)
    mouse.down()
    page.keyboard.down("Control")
    mouse.move(40.75, 30.5)
    page.keyboard.up("Control")
    mouse.up()
    mouse.click(50, 30, button="right")
    mouse.wheel(0, 120)
    until(page, "seen.wheel")
    mouse.move(130, 20)
    mouse.wheel(0, -120)
    until(page, "seen['old wheel']")
    mouse.down()
    mouse.move(130, 250)
    mouse.up()
    mouse.move(300, 20)
    mouse.down()
    mouse.move(380, 30, steps=3)
    mouse.up()
    until(page, "seen.drop.length == 2")
    mouse.click(260, 120)
    mouse.click(210, 20)
    until(page, "seen.lock")
    # A headless Chromium holds a locked pointer at the corner.
    mouse.move(217, 23)
    until(page, "seen.lock.length == 3")


def change_the_window(page):
    page.mouse.click(340, 120)
    page.keyboard.press("Escape")
    until(page, "seen.dialog.length == 2")
    page.mouse.move(180, 120)
    page.mouse.wheel(0, 50)
    until(page, "seen.list == 50")
    page.mouse.move(300, 250)
    page.mouse.wheel(0, 200)
    until(page, "seen.scroll == 200")
    page.mouse.click(300, 250)
    page.set_viewport_size({"width": 500, "height": 360})
    until(page, "seen.resize && seen.query")
    page.evaluate("dispatchEvent(new DeviceOrientationEvent('deviceorientation', {alpha: 1, beta: 2.5, gamma: -3}))")
    for count, held in enumerate([(False, 0), (True, -0.5)], 1):
        page.evaluate(PLUG, held)
        until(page, f"seen.pad.length == {count}")


def play(page):
    for part in (fill_in_form, press_keys, point, change_the_window):
        part(page)


@pytest.fixture(scope="module")
def played(shared_game):
    return record(shared_game(PAGE.read_bytes(), "seen"), play)


def test_every_frame_matches_the_live_run(played):
    assert_matched(played.results)


def test_the_page_sees_the_same_without_ghostplay(played):
    # Only a real gamepad makes the browser announce it.
    assert play_bare(played.project, play) | {"pads": played.live["pads"]} == played.live


SEEN = {
    "keys": [
        *["keypress Enter Enter 13 13 13 0 false false", "keyup Enter Enter 13 13 0 0 false false"],
        "keydown ArrowLeft ArrowLeft 37 37 0 0 false false",
        *["keydown ArrowLeft ArrowLeft 37 37 0 0 true false"] * 2,
        "keyup ArrowLeft ArrowLeft 37 37 0 0 false false",
        "keydown Shift ShiftRight 16 16 0 2 false true",
        *["keydown A KeyA 65 65 0 0 false true", "keypress A KeyA 65 65 65 0 false true"],
        *["keyup A KeyA 65 65 0 0 false true", "keyup Shift ShiftRight 16 16 0 2 false false"],
        *["keydown Control ControlLeft 17 17 0 1 false false", "keyup Control ControlLeft 17 17 0 1 false false"],
    ],
    "drag": [
        "pointerdown 20.5 20.25 10.5 false false",
        "pointermove 40.75 30.5 30.75 false true",
        "pointerup 40.75 30.5 30.75 false false",
        *["pointerdown 50 30 40 false false", "pointerup 50 30 40 false false"],
    ],
    "clicks": ["click 0 1 40 30 true", "contextmenu 2 3 50 40 true", "auxclick 2 3 50 40 true"],
    "wheel": ["0 120 0"],
    "old wheel": ["1"],
    "capture": ["gotpointercapture 250 true", "pointerup 250 true", "lostpointercapture 250 false"],
    "lock": ["lock", "217 23", "free"],
    "drop": ["ace move 380", "dragend move"],
    "fields": [
        *(f"input player {text}" for text in ("Z", "Zo", "Zoë", "Zo")),
        "change player Zo",
        *(
            f"{kind} {edit}"
            for edit in ("sound true", "sound false", "hard hard", "colour green", "volume 6")
            for kind in ("input", "change")
        ),
    ],
    "submit": ["player=Zo&mode=hard&colour=green&volume=6&via=go"] * 2,
    "focus": [f"{name} {name}" for name in ("player", "sound", "sound", "hard", "volume", "go", "player")],
    "note": ["h", "hi"],
    "caret": ["1 1", "2 2", "1 1"],
    "chat": ["change gg", "blur gg"],
    "shadow": ["true"],
    "dialog": ["cancel true", "close false"],
    "list": 50,
    "scroll": 200,
    "scrolled click": ["250 450"],
    "width": [480, 480],
    "resize": ["500 360 500"],
    "query": ["true"],
    "tilt": ["1 2.5 -3"],
    "pads": ["gamepadconnected Pad"],
    "pad": ["false 0", "true -0.5"],
}


@pytest.mark.parametrize("case", SEEN)
def test_the_page_sees(played, case):
    assert played.saw(case) == SEEN[case]
