"""Same-origin iframes share the page's clock, random stream and trace, however they are made."""

from pathlib import Path

import pytest

from support.projects import assert_matched, make_trace, observe, page
from support.recorded_pages import record, until

FILES = {
    "index.html": (Path(__file__).with_name("pages") / "frames.html").read_bytes(),
    "inner.html": page('parent.enter("served", self); onclick = () => { location.href = "other.html" }'),
    "other.html": page('parent.enter("navigated", self); frameElement.style.width = "70px"'),
    "written.js": 'parent.enter("written", self)',
}
NAMES = ["served", "srcdoc", "assigned", "written", "parsed"]


def play(page):
    until(page, "Object.keys(seen.clocks).length == 5")
    for place in reversed(range(5)):
        page.mouse.click(80 * place + 10, 20)
    until(page, "seen.clocks.navigated && seen.resized")
    page.mouse.click(30, 40)


@pytest.fixture(scope="module")
def played(shared_game):
    return record(shared_game(FILES, "seen"), play)


def test_every_frame_matches_the_live_run(played):
    assert_matched(played.results)
    assert [result.untamed for result in played.results] == [[]] * 3


def test_each_gets_its_input(played):
    assert played.saw("clicks") == [*(f"{name} 10 20" for name in reversed(NAMES)), "navigated 30 40"]


def test_each_has_the_clock_and_the_random_stream(played):
    assert played.saw("clocks") == dict.fromkeys([*NAMES, "navigated"], True)
    assert len(set(played.saw("draws"))) == 7


def test_each_page_loads_once(played):
    assert sorted(played.saw("loads")) == ["served", "served", "srcdoc"]


def test_one_that_the_game_resizes_hears_so(played):
    assert played.saw("resized") == "navigated 70"


def test_one_that_cannot_be_entered_is_named(game):
    project = game(page("", '<iframe sandbox="allow-scripts" srcdoc="Advert"></iframe>'))
    (run,) = observe(project, make_trace(2), rows=["chromium"]).values()
    assert run.untamed == {"an iframe that is sandboxed, made from a blob, or of another origin"}
