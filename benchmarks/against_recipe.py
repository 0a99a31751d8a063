"""Ghostplay beside Playwright's own recipe, on the same play in the same browser.

    python benchmarks/against_recipe.py [FOLDER]... [--browser ROW]... [--only shipped|samples|given] [--runs N]
        [--release CHECKOUT]

Each FOLDER holds a playwright.config and its recordings. `docs/benchmarks.md` gives the method.
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from measuring import GHOSTPLAY, ROOT, family_size, matched, print_head, print_row, timed, with_peak

from ghostplay import Project
from ghostplay.browsers import playwright_options
from ghostplay.browsers.discovery import find
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.firefox_prefs import proxy_preferences
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.replay.recordings import Recording
from ghostplay.replay.rows import screen_of
from ghostplay.server.games import game_factory
from ghostplay.server.listener import Listener
from ghostplay.server.rewriting import edit_cache, scripts
from ghostplay.trace.schema import Event, Trace

KEPT = ROOT / ".venv" / "benchmarks"
# The last release that can drive a stock Firefox.
STOCK_FIREFOX_PLAYWRIGHT = "playwright==1.64.1"
BUTTONS = ("left", "middle", "right")
Step = tuple[str, dict[str, Any]]


def step_of(event: Event) -> Step | None:
    """The one driver call that makes this event, along with those that follow from it."""
    match event.type:
        case "pointermove" | "dragover" if event.device != "touch":
            return "mouse.move", {"x": event.x or 0, "y": event.y or 0}
        case "pointerdown" | "pointerup" if event.device != "touch":
            return f"mouse.{event.type.removeprefix('pointer')}", {"button": BUTTONS[event.button or 0]}
        case "dragend":
            return "mouse.up", {}
        case "wheel" if event.delta:
            return "mouse.wheel", {"delta_x": event.delta[0], "delta_y": event.delta[1]}
        case "keydown" | "keyup":
            return f"keyboard.{event.type.removeprefix('key')}", {"key": event.code or event.key}
        case "touchstart" if event.touches:
            return "touchscreen.tap", {"x": event.touches[0].x, "y": event.touches[0].y}
        case "reload":
            return "reload", {}
    return None


def steps_of(trace: Trace) -> Iterator[Step]:
    now = 0
    for frame, step in [*((event.frame - 1, step_of(event)) for event in trace.events), (trace.frames, ("title", {}))]:
        if step:
            if (then := frame * 1000 // trace.header.fps) > now:
                yield "clock.run_for", {"ticks": then - now}
                now = then
            yield step


def older_playwright() -> dict[str, str]:
    folder = KEPT / STOCK_FIREFOX_PLAYWRIGHT
    if not folder.exists():
        install = ["install", "--quiet", "--target", str(folder), STOCK_FIREFOX_PLAYWRIGHT]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return {"PYTHONPATH": str(folder)}


def recipe_seconds(project: Project, recording: Recording, row: str) -> float | None:
    """None where Playwright cannot drive the browser."""
    wanted, header = project.config.rows[row], recording.trace.header
    launch = Launch(wanted.engine, wanted.channel)
    if (build := find(launch)).protocol == "webdriver":
        return None
    process_group = ProcessGroup()
    options = playwright_options.launch_options(launch, build, process_group)
    if is_stock := build.protocol == "bidi":
        options |= {"channel": "moz-firefox", "proxy": None}
        options["firefox_user_prefs"] |= proxy_preferences(launch)
    with closing(Listener(game_factory(project.config)())) as game:
        play = {
            "engine": wanted.engine,
            "launch": options,
            "context": playwright_options.context_options(screen_of(wanted, header)),
            "url": f"{game.origin}/{header.entry}",
            "seed": header.seed,
            "start": header.start.timestamp(),
            "state": project.config.game.state,
            "steps": list(steps_of(recording.trace)),
        }
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("recipe.py")],
            input=json.dumps(play, default=str).encode(),
            stdout=subprocess.PIPE,
            env=os.environ | (older_playwright() if is_stock else {}),
        )
    process_group.clear()
    return float(done.stdout) if done.stdout else None


def ghostplay_seconds(folder: Path, name: str, row: str) -> float:
    """In a browser that has just started, as the recipe's has, and with no script rewritten yet."""
    scripts._script_edits.cache_clear()
    with (
        TemporaryDirectory() as cache,
        patch.object(edit_cache, "_folder", lambda: Path(cache)),
        Project(folder) as project,
    ):
        return matched(project.replay([name], [row]))[0].seconds


def release_seconds(checkout: Path, folder: Path, name: str, row: str, runs: int) -> float:
    """Another checkout replays a copy of the game, against goldens of its own."""
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "copy"), ignore=shutil.ignore_patterns("golden.json", "frame-*"))
        command, results = [*GHOSTPLAY, "replay", name, "--browser", row, "--json", "out.json"], copy / "out.json"
        timed([*command, "--update"], copy, checkout)
        seconds = []
        for _ in range(runs):
            timed(command, copy, checkout)
            seconds.append(float(json.loads(results.read_bytes())["results"][0]["seconds"]))
        return median(seconds)


def samples() -> Iterator[Path]:
    """30 s of each engine sample, recorded once and kept."""
    subprocess.run(["node", ROOT / "tests/samples/build.mjs"], check=True)
    os.environ["PLAY_SECONDS"] = "30"
    for script in sorted(ROOT.glob("tests/samples/*/play.py")):
        folder = shutil.copytree(script.parent, KEPT / script.parent.name, dirs_exist_ok=True)
        if not (folder / "recordings/play/golden.json").exists():
            with Project(folder) as project:
                matched(project.record("play", runpy.run_path(str(script))["play"], force=True))
        yield folder


def compare(folders: list[Path], row: str, runs: int, release: Path | None) -> None:
    print_head(row, "play, s", "recipe, s", "Ghostplay, s", "ratio", "× real time", "peak MB", "release, s")
    ratios, gains = [], []
    for folder in folders:
        with Project(folder) as project:
            for recording in project.recordings():
                name, length = recording.name, recording.trace.frames / recording.trace.header.fps
                _, peak = with_peak(lambda: ghostplay_seconds(folder, name, row), family_size)  # noqa: B023
                ours = median(ghostplay_seconds(folder, name, row) for _ in range(runs))
                theirs = recipe_seconds(project, recording, row)
                ratios += [theirs / ours] if theirs else []
                versus = (f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}") if theirs else ("", f"{ours:.2f}", "")
                before = ""
                if release and folder != ROOT:
                    gains.append(release_seconds(release, folder, name, row, runs) / ours)
                    before = f"{gains[-1] * ours:.2f}"
                label = name if folder == ROOT else f"{folder.resolve().name}/{name}"
                print_row([label, f"{length:.0f}", *versus, f"{length / ours:.0f}", f"{peak:.0f}", before])
    if ratios:
        print(f"\nGeometric mean of {len(ratios)}: {geometric_mean(ratios):.1f}×. Worst: {min(ratios):.1f}×.")
    if gains:
        print(f"That is {geometric_mean(gains):.2f} times the release's.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--browser", action="append")
    parser.add_argument("--only", action="append", choices=["shipped", "samples", "given"])
    parser.add_argument("--runs", type=int, default=3, help="Ghostplay's time is the median of this many")
    parser.add_argument("--release", type=lambda path: Path(path).resolve(), help="a checkout to time as well")
    given = parser.parse_args()
    parts = given.only or ["shipped", "samples", "given"]
    games = [*(samples() if "samples" in parts else ()), *(given.folders if "given" in parts else ())]
    for row in given.browser or ["chromium", "firefox", "webkit"]:
        for folders in ([ROOT] if "shipped" in parts else [], games):
            if folders:
                compare(folders, row, given.runs, given.release)


if __name__ == "__main__":
    main()
