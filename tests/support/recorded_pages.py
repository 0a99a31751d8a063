"""Pages that are recorded once with real input, for many tests to look at. Each keeps what it saw in `seen`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ghostplay import Project
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page
from ghostplay.server.games import game_factory
from ghostplay.server.listener import Listener
from support.projects import ENGINES


@dataclass
class Played:
    project: Project
    results: list
    live: Any

    @property
    def trace(self):
        return self.project.recordings(["play"])[0].trace

    @property
    def trace_text(self):
        return self.project.recordings(["play"])[0].trace_path.read_text(encoding="utf-8")

    def saw(self, case):
        """One part of the state, after checking that the live run and each engine's replay agree on it."""
        replayed = {result.browser: (result.final_state or {}).get(case, result.message) for result in self.results}
        assert replayed == dict.fromkeys(ENGINES, self.live.get(case))
        return self.live[case]


def frames(page, count=2):
    """Wait for the game's own frames, however slow the machine is."""
    page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame) }", count)


def until(page, condition):
    page.wait_for_function(f"() => {{ try {{ return {condition} }} catch {{}} }}", polling=10)


def _to_the_end(page, script):
    script(page)
    frames(page)
    return page.evaluate("seen")


def record(project, script, **header):
    live = []
    results = project.record("play", lambda page: live.append(_to_the_end(page, script)), **header)
    return Played(project, results, *live)


def play_bare(project, script):
    """What the page sees of the same play in Chromium without Ghostplay."""

    def play():
        with (
            closing(Listener(game_factory(project.config)())) as listener,
            scripted_page(Launch("chromium"), Screen(*project.config.game.viewport), ProcessGroup()) as (page, _),
        ):
            page.goto(listener.origin)
            return _to_the_end(page, script)

    with ThreadPoolExecutor() as threads:
        return threads.submit(play).result()
