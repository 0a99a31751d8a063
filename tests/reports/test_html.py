"""The HTML report in a real browser, worked by keyboard alone."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from ghostplay.reports import html
from ghostplay.reports.writing import write_reports
from support.projects import ENGINES, agreed_state, make_trace


@pytest.fixture
def show(tab, tmp_path):
    """Opens a report of some results. Nothing may go wrong in it, and it may ask for no other file."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "console": lambda message: troubles.append(message.text),
        "request": lambda request: request.url.endswith("/report.html") or troubles.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield lambda results: tab.goto(write_reports(results, tmp_path).as_uri()) and tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert troubles == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown(page):
    return page.locator("#matrix tbody tr:visible th").all_text_contents()


def test_it_opens_on_the_first_failure_with_its_whole_diagnosis(show, results):
    page = show(results)
    assert shown(page) == ["broken", "shaky", results[-1].recording, "calm"]
    assert "480×320 at 1x" in page.locator("#rows button").first.inner_text()
    detail = page.locator("#detail")
    for told in ["broken on chromium", "diverged at frame 3", "A regression", "fillRect(2)", "ghostplay replay r"]:
        assert told in detail.inner_text()
    assert detail.locator(".state tbody tr > *").all_inner_texts() == ["score", "1", "2"]
    assert [page.locator(part).count() for part in [".lane", ".film img", ".pace polyline"]] == [4, 2, 2]
    assert (
        detail.locator(".stage img").evaluate_all(
            "all => Promise.all(all.map(i => i.decode().then(() => i.naturalWidth)))"
        )
        == [16] * 3
    )


def test_the_keyboard_moves_through_the_matrix_and_works_the_slider(show, results):
    page = show(results)
    assert "replay r --update" in page.locator("section.next code").inner_text()
    title = page.locator("#detail h2")
    press(page, *["Tab"] * 9, "ArrowRight", "ArrowDown")
    assert title.inner_text() == "shaky on firefox"
    assert page.locator(":focus").get_attribute("aria-label") == "error"
    press(page, "End")
    assert "A known difference: rounds up" in page.locator("#detail").inner_text()
    press(page, "n")
    assert title.inner_text() == "broken on chromium"
    press(page, "n", "n", "p")
    assert title.inner_text() == "broken on firefox"
    press(page, "Enter", *["Tab"] * 6, "ArrowLeft", "ArrowLeft")
    expect(page.locator(".stack img + img")).to_have_css("clip-path", "inset(0px 0px 0px 48%)")
    press(page, "Shift+Tab", "Shift+Tab", "Space")
    assert page.locator(".stage figcaption").all_inner_texts() == ["Expected", "Actual", "Diff"]
    press(page, "Escape")
    assert page.locator(":focus").get_attribute("aria-label") == "diverged at 3"


def test_filters_narrow_the_matrix(show, results):
    page = show(results)
    press(page, "Tab", "Tab", "Space")
    assert shown(page) == ["shaky"]
    assert page.locator("#detail h2").inner_text() == "shaky on chromium"
    press(page, "Space", "/", "C", "a", "l")
    assert shown(page) == ["calm"]
    press(page, "Tab", "Tab", "Enter")
    assert page.locator("#matrix thead th:visible").all_inner_texts() == ["recording", "firefox"]
    press(page, "/", "z")
    assert page.locator("#nothing").inner_text() == "Nothing fits the filters."


def test_markup_shows_as_text(show, results):
    markup = results[-1].recording
    page = show(results[-1:])
    for part in ["#matrix tbody th", "h2", ".notes", ".errors pre", ".again .command:first-of-type code", ".verdict"]:
        assert markup in page.locator(part).text_content()
    for part in ["section.state", ".final"]:
        assert "</script><img src=x" in page.locator(part).text_content()
    assert page.locator("img:not([src^='data:image/'])").count() == 0


def test_pictures_past_the_size_limit_are_named_instead(show, results, monkeypatch):
    monkeypatch.setattr(html, "_IMAGE_BYTES", 100)
    assert results[2].pictures[0].diff in show(results).locator(".stage").inner_text()


def test_a_report_of_nothing_says_so(show):
    assert show([]).locator("#nothing").inner_text() == "No results."


def test_every_engine_shows_it(game, results, tmp_path):
    seen = "[document.querySelector('h2').textContent, document.querySelectorAll('#matrix td').length]"
    project = game(write_reports(results, tmp_path).read_bytes(), seen)
    trace = make_trace(2, [{"frame": 2, "type": "keydown", "key": "n", "code": "KeyN"}])
    assert agreed_state(project, trace) == ["broken on firefox", 8]


def test_keys_work_at_once_and_an_outcomes_filter_leaves_only_its_cells(show, results):
    page = show(results)
    press(page, "ArrowDown")
    expect(page.locator("#detail h2")).to_contain_text("shaky")
    page.locator("#filters .diverged").click()
    assert {chip.get_attribute("class") for chip in page.locator("#matrix td span:visible").all()} == {"diverged"}
    assert " UTC" in page.locator("#summary").inner_text()


def test_on_a_phone_every_column_and_the_end_of_a_long_name_show(show, results):
    name = "a-recording-with-a-very-long-name-that-ends-in-"
    cells = [replace(results[0], recording=name + end, browser=row) for end in "12" for row in ENGINES]
    page = show(cells)
    page.set_viewport_size({"width": 360, "height": 640})
    fits = "(element) => element.scrollWidth <= element.clientWidth"
    assert all(part.evaluate(fits) for part in page.locator("#overview, #matrix tbody th").all())
    page.set_viewport_size({"width": 1280, "height": 800})
