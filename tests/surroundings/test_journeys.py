"""What a page finds when it opens, and what becomes of it through reloads, links, forms and history."""

from pathlib import Path

import pytest

from support.projects import agreed_state, assert_matched, make_trace, page
from support.recorded_pages import frames, record, until

PAGES = Path(__file__).with_name("pages")
HEAD = '<!doctype html><meta charset="utf-8"><script src="journal.js"></script>'
FILES = {name: (PAGES / name).read_bytes() for name in ("index.html", "journal.js")} | {
    "second.html": HEAD
    + """<form action="third.html" onsubmit="setTimeout(() => this.remove())">
      <input name="hero" value="Zoë"><button name="class" value="mage" style="width: 50px; height: 20px"></button>""",
    "third.html": HEAD + '<meta http-equiv="refresh" content="0; url=last.html">',
    "last.html": HEAD,
    "worker.js": "onfetch = (event) => event.respondWith(new Response('stale'))",
    "level.txt": "today",
}
STORAGE = """
[game.storage]
local = { level = "3" }
session = { tab = "map" }
cookies = { theme = "dark" }
indexed_db = [{ name = "saves", stores = [{ name = "slots", records = [{ key = "one", value = { gold = 7 } }] }] }]
"""


def play(page):
    answers = iter([lambda d: d.accept(), lambda d: d.accept(), lambda d: d.dismiss(), lambda d: d.accept("Ada")])
    page.on("dialog", lambda dialog: next(answers, lambda d: d.dismiss())(dialog))
    until(page, "seen.database && seen['service worker']")
    page.click("#ask")
    for visits, leave in enumerate([lambda: page.click("#reload"), lambda: page.click("#sly"), page.reload], 2):
        leave()
        until(page, f"seen.visits.length == {visits} && document.readyState == 'complete'")
        # The clock moves only with frames, and a page can be left before its first.
        frames(page)
    page.click("#hash")
    until(page, "seen.history.length == 2")
    page.click("#push")
    page.click("#back")
    until(page, "seen.history.length == 3")
    page.evaluate("history.forward()")
    until(page, "seen.history.length == 4")
    page.click("#away")
    page.click("#next")
    page.click("[name=class]")
    until(page, "location.pathname == '/last.html' && seen")


@pytest.fixture(scope="module")
def played(shared_game):
    return record(shared_game(FILES, "seen", STORAGE), play)


def test_every_frame_matches_the_live_run(played):
    assert_matched(played.results)


SEEN = {
    "start": ["3 map theme=dark level"],
    "database": ["7"],
    "kept": [2_000_000, "theme=dark; kept=2"],
    "service worker": ["/ today"],
    "dialogs": ["undefined true false Ada null"],
    "history": ["popstate #shop null", "hashchange - #shop", "popstate #shop null", 'popstate ?level=2 {"level":2}'],
    "visits": [*["/index.html"] * 4, "/second.html", "/third.html?hero=Zo%C3%AB&class=mage", "/last.html"],
}


@pytest.mark.parametrize("case", SEEN)
def test_the_page_sees(played, case):
    assert played.saw(case) == SEEN[case]


def test_the_clock_and_the_random_stream_carry_on(played):
    dates, ages = zip(*(map(float, line.split()) for line in played.saw("times")), strict=True)
    assert list(dates) == sorted(set(dates))
    assert set(ages) == {0}
    assert len(set(played.saw("draws"))) == len(dates)


def test_only_navigation_that_the_game_did_not_ask_for_is_input(played):
    assert [event.type for event in played.trace.events if event.type in ("reload", "navigate")] == ["reload"] * 2
    assert "__ghostplay" not in played.trace_text


def test_a_link_to_another_site_is_refused_and_told(played):
    for result in played.results:
        assert any("tried to open elsewhere.invalid" in note for note in result.notes)


def test_nothing_passes_from_one_run_to_the_next(game):
    script = """var seen = [localStorage.length, sessionStorage.length, document.cookie, history.length, name];
      localStorage.a = sessionStorage.b = name = 1; document.cookie = "c=1"; history.pushState(null, "", "?d")"""
    project = game(page(script), "seen")
    assert [agreed_state(project, make_trace(2)) for _ in range(2)] == [[0, 0, "", 1, ""]] * 2
