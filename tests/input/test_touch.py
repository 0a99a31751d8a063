"""Several fingers at once, on engines with and without touch classes of their own."""

import pytest

from support.projects import agreed_state, assert_matched, make_trace, page
from support.recorded_pages import frames, record, until

BODY = """<style>div { float: left; width: 100px; height: 100px; touch-action: none }</style>
  <div id="stick"></div><div id="fire" ontouchstart="seen.inline = event.touches.length"></div><div id="coin"></div>"""
SCRIPT = """
  var seen = {touches: [], pointers: [], signs: ["ontouchstart" in window, navigator.maxTouchPoints > 0]};
  const list = (touches) => Array.from(touches, (touch) => `${touch.target.id}@${touch.clientX}`).join("+");
  for (const type of ["touchstart", "touchmove", "touchend"])
    addEventListener(type, (e) => seen.touches.push([type, e instanceof TouchEvent,
      list(e.changedTouches), list(e.touches), list(e.targetTouches)].join(" ")));
  onpointerdown = (e) => seen.pointers.push(`${e.pointerType} ${e.isPrimary}`);
  stick.onclick = (e) => { seen.tap = e.clientX };
  const gone = coin;
  gone.ontouchstart = (e) => { e.preventDefault(); e.stopPropagation(); gone.remove() };
  gone.addEventListener("touchend", (e) => { seen.removed = e.changedTouches.item(0).pageX });
"""


def play(page):
    devtools = page.context.new_cdp_session(page)
    for kind, fingers in [
        ("touchStart", {0: 20.5}),
        ("touchStart", {0: 20.5, 1: 150}),
        ("touchMove", {0: 70, 1: 150}),
        ("touchEnd", {0: 70}),
        ("touchEnd", {}),
        ("touchStart", {0: 250}),
        ("touchEnd", {}),
    ]:
        points = [{"id": finger, "x": x, "y": 50} for finger, x in fingers.items()]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        frames(page, 1)
    page.touchscreen.tap(30, 30)
    until(page, "seen.tap")


@pytest.fixture(scope="module")
def played(shared_game):
    return record(shared_game(page(SCRIPT, BODY), "seen", "touch = true"), play)


def test_every_frame_matches_the_live_run(played):
    assert_matched(played.results)


SEEN = {
    "signs": [True, True],
    "touches": [
        "touchstart true stick@20.5 stick@20.5 stick@20.5",
        "touchstart true fire@150 stick@20.5+fire@150 fire@150",
        "touchmove true stick@70 stick@70+fire@150 stick@70",
        "touchend true stick@70 fire@150 ",
        "touchend true fire@150  ",
        "touchstart true stick@30 stick@30 stick@30",
        "touchend true stick@30  ",
    ],
    "pointers": ["touch true", "touch false", "touch true", "touch true"],
    "inline": 2,
    "removed": 250,
    "tap": 30,
}


@pytest.mark.parametrize("case", SEEN)
def test_the_page_sees(played, case):
    assert played.saw(case) == SEEN[case]


def test_a_desktop_shows_no_sign_of_touch(game):
    script = """var seen = ["ontouchstart" in window, navigator.maxTouchPoints, matchMedia("(pointer: fine)").matches];
      try { document.createEvent("TouchEvent") } catch (error) { seen.push(error.name) }"""
    assert agreed_state(game(page(script), "seen"), make_trace(1)) == [False, 0, True, "NotSupportedError"]
