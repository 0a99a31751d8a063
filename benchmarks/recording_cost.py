"""What recording adds to a frame of Merge Island: the same script plays with Ghostplay, and on the bare page.

    python benchmarks/recording_cost.py

A frame's cost is the time that the page's main thread spends in JavaScript between two frames of the display, which
Chromium's own tracing tells. So it includes input, digests and saving.
"""

import json
import runpy
import tempfile
from bisect import bisect
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import quantiles

from measuring import ROOT, matched, print_head, print_row, shipped_game_in
from playwright.sync_api import Page

from ghostplay import Project
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page
from ghostplay.server.games import game_factory
from ghostplay.server.listener import Listener

MERGES = 40
SCRIPT_EVENTS = {"FunctionCall", "RunMicrotasks"}


def frame_costs(page: Page) -> list[float]:
    gestures = runpy.run_path(str(ROOT / "tests/plays/gestures.py"))
    browser = page.context.browser
    assert browser
    page.wait_for_timeout(1000)
    browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute"])
    gestures["merge"](page, gestures["Mouse"](page).drag, times=MERGES)
    events = sorted(json.loads(browser.stop_tracing())["traceEvents"], key=lambda event: event["ts"])
    main_thread = next((event["pid"], event["tid"]) for event in events if event["name"] == "PrePaint")
    events = [event for event in events if (event["pid"], event["tid"]) == main_thread]
    frames = [event["ts"] for event in events if event["name"] == "PrePaint"]
    costs: Counter[int] = Counter()
    outer_end = 0
    for event in events:
        # Only the outermost call counts.
        if event["name"] in SCRIPT_EVENTS and event["ts"] >= outer_end:
            outer_end = event["ts"] + event.get("dur", 0)
            costs[bisect(frames, event["ts"])] += event.get("tdur", 0)
    return [cost / 1000 for cost in costs.values()]


def main() -> None:
    recorded: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        config = shipped_game_in(Path(scratch))
        with Project(config) as project:
            matched(project.record("play", lambda page: recorded.extend(frame_costs(page)), rows=["chromium"]))
    with (
        closing(Listener(game_factory(config)())) as game,
        scripted_page(Launch("chromium"), Screen(800, 600), ProcessGroup()) as (bare, _),
    ):
        bare.goto(game.origin)
        plain = frame_costs(bare)
    print_head("ms in a frame", "frames", "median", "99th percentile")
    marks = {name: quantiles(costs, n=100) for name, costs in {"bare": plain, "recorded": recorded}.items()}
    for name, costs in (("bare", plain), ("recorded", recorded)):
        print_row([name, len(costs), f"{marks[name][49]:.2f}", f"{marks[name][98]:.2f}"])
    print_row(["added", "", *(f"{marks['recorded'][at] - marks['bare'][at]:.2f}" for at in (49, 98))])


if __name__ == "__main__":
    main()
