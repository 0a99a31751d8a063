"""What Playwright's own Firefox and WebKit do differently, played by Chromium."""

from contextlib import closing

import pytest
from playwright.async_api import Page
from playwright.sync_api import Page as SyncPage

from ghostplay.browsers import playwright_options
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.launching import launch
from ghostplay.browsers.playwright_driver import PlaywrightDriver
from ghostplay.recorder import script as scripts
from support.processes import all_end, browser_processes, descendants
from support.projects import assert_matched, make_trace, page, save_trace
from support.recorded_pages import frames

TOGGLE = """(() => {
  const style = Object.assign(document.createElement("style"), { textContent: "body {}" });
  document.head.appendChild(style);
  style.remove();
})()"""


def test_the_style_that_webkit_toggles_for_a_screenshot_reaches_no_observer(game):
    script = """var seen = [];
      new MutationObserver((records) => seen.push(records.length)).observe(document.head, { childList: true });"""
    project = game(page(script), "seen")
    save_trace(project, "play", make_trace(3))
    for row in project.rows():
        with project.play("play", row) as replay:
            replay.run_to(1).evaluate(TOGGLE)
            replay.run_to(2).evaluate('void document.head.append(document.createElement("style"))')
            assert replay.run_to().state == [1], row


@pytest.mark.browser
def test_a_browser_whose_process_cannot_be_found_is_closed_all_the_same(monkeypatch):
    monkeypatch.setattr(playwright_options, "adopt_browser", lambda _: None)
    before = descendants()
    with closing(launch(Launch("chromium"))):
        processes = browser_processes(before)
    assert processes
    assert all_end(processes)


def test_a_resize_ends_although_playwright_waits_for_its_event(game, monkeypatch):
    set_size = Page.set_viewport_size

    async def waiting(self, size):
        await set_size(self, size)
        await self.evaluate("location.port && new Promise((done) => addEventListener('resize', done))")

    project = game(page("var seen = []; onresize = () => seen.push(innerWidth)"), "seen")
    monkeypatch.setattr(Page, "set_viewport_size", waiting)
    with project.pool.worker("chromium") as worker:
        driver = worker.driver()
        assert isinstance(driver, PlaywrightDriver)
        monkeypatch.setattr(driver, "_direct", False)
        trace = make_trace(4, [{"frame": 2, "type": "resize", "values": [400, 300]}], scale=1.25)
        try:
            assert worker.observe(trace).final_state == [400]
        finally:
            driver.close()


def test_a_script_reloads_without_waiting_for_the_load_event(game, monkeypatch):
    monkeypatch.setattr(scripts, "_engine_of", lambda _: "firefox")
    waits, reload = [], SyncPage.reload
    monkeypatch.setattr(SyncPage, "reload", lambda self, **how: waits.append(how) or reload(self, **how))

    def play(tab):
        tab.reload()
        tab.mouse.click(5, 5)
        frames(tab)

    script = "var seen = [sessionStorage.loads = +sessionStorage.loads + 1 || 1]; onclick = () => seen.push('click')"
    results = game(page(script), "seen").record("play", play, rows=["chromium"])
    assert_matched(results)
    assert (waits, results[0].final_state) == ([{"wait_until": "commit"}], [2, "click"])
