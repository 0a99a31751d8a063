"""The viewer in Firefox and WebKit, which have no Playwright page to ask."""

import json
from contextlib import closing

import pytest

from ghostplay.browsers import playwright_host
from ghostplay.browsers.bidi_driver import BidiDriver
from ghostplay.browsers.driver import InputAction, Screen
from ghostplay.browsers.selenium_driver import SeleniumDriver
from ghostplay.interactive.viewer import open_viewer
from support.processes import eventually
from support.projects import assert_matched, make_trace, page, save_trace

GAME = page("var n = 0; requestAnimationFrame(function tick() { n++; requestAnimationFrame(tick) })", "Level 1")
PLACE = "[document.body.dataset.mode, document.body.dataset.frame, frames[0]?.n, window.verdict?.textContent]"
IS_IN_VIEW = """[...document.querySelectorAll("#transport button, #transport input, #take-over")].every((control) => {
  const { right, bottom } = control.getBoundingClientRect();
  return right <= innerWidth && bottom <= innerHeight;
})"""


def evaluate(driver, expression):
    code = f"JSON.stringify(document.body && {expression})"
    if isinstance(driver, BidiDriver):
        answer = driver._send("script.evaluate", expression=code, target={"context": driver._tab}, awaitPromise=False)
        return json.loads(answer["result"]["value"])
    if isinstance(driver, SeleniumDriver):
        return json.loads(driver._script(f"return {code}"))
    return json.loads(playwright_host.run(driver._page.evaluate(code), 30))


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_it_steps_and_seeks_by_keyboard_with_its_controls_in_view(game, engine):
    project = game(GAME, "n", f"[rows.{engine}]")
    save_trace(project, "play", make_trace(90))
    assert_matched(project.update())
    with project.pool.worker(engine) as worker, closing(open_viewer(project, "play", lambda _: None, 4)) as viewer:
        driver = worker.driver()
        driver.open(viewer.url, Screen(900, 600))
        for key, frame in [(None, 4), ("ArrowRight", 5), ("ArrowLeft", 4), ("End", 90)]:
            for kind in ("keydown", "keyup") if key else ():
                driver.perform(InputAction(kind, key=key, code=key))
            expected = ["paused", str(frame), frame, "Matches the golden"]
            assert eventually(lambda expected=expected: evaluate(driver, PLACE) == expected), evaluate(driver, PLACE)
        assert evaluate(driver, IS_IN_VIEW)
        driver.open("about:blank", Screen(900, 600))
