"""How soon `fuzz` finds bugs planted in the shipped games, and how soon `shrink` reaches a known minimum.

    python benchmarks/hunting.py [--seed N] [--browser ROW]... [--only NAME]...

Each bug is a slip of a line or two. It counts only if the recordings that `fuzz` starts from do not show it, and only
the shipped invariants look for it. Browsers stay warm between bugs.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

import merge_island
from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache
from ghostplay.config.file import load_config
from ghostplay.hunt.finding import Finding
from ghostplay.hunt.hunter import HuntProgress
from ghostplay.trace.file import read_trace, write_trace
from ghostplay.trace.schema import Event, Trace

ROOT = Path(__file__).parent.parent
FUZZ_SECONDS, SHRINK_SECONDS, TO_FIND = 60, 30, 10
ISLAND, DASH = ["tap-merges", "drag-merges", "keyboard-merges"], ["dash-coins"]


@dataclass
class Bug:
    name: str
    file: str
    edits: dict[str, str]

    @property
    def recordings(self) -> list[str]:
        return DASH if self.file.startswith("dash") else ISLAND


BUGS = [
    Bug("shop-gives-credit", "island/rules.js", {"state.coins < offer.price": "state.coins < offer.price / 2"}),
    Bug("cursor-leaves-the-board", "island/rules.js", {"slot < board.length)": "slot <= board.length)"}),
    Bug("merge-keeps-the-held-tile", "island/rules.js", {"this.letGo();\n    state.selected": "state.selected"}),
    Bug("an-empty-slot-is-selected", "island/rules.js", {"board[slot] > 0 ? slot": "board[slot] >= 0 ? slot"}),
    Bug(
        "buying-on-a-full-board-hangs",
        "island/rules.js",
        {
            'if (!state.board.includes(0)) return this.#refuse("full");': "",
            "const slot = free[this.#draw(free.length)];": (
                "let slot = free[this.#draw(free.length)];\nwhile (this.state.board[slot] !== 0) slot = this.#draw(12);"
            ),
        },
    ),
    Bug("right-wall-too-far", "dash/rules.js", {"Math.min(WALL,": "Math.min(WIDTH * ONE,"}),
    Bug(
        "jumps-out-of-the-top",
        "dash/rules.js",
        {
            "jump && state.y === FLOOR": "jump && (state.y === FLOOR || Math.abs(state.vy) < GRAVITY)",
            "Math.max(0, Math.min(FLOOR, state.y + vy))": "Math.min(FLOOR, state.y + vy)",
        },
    ),
    Bug(
        "both-ways-divides-by-zero",
        "dash/rules.js",
        {"state.x + vx));": "state.x + vx)) + (left || right ? 0 / (right - left) : 0);"},
    ),
    Bug("restart-forgets-the-keys", "dash/main.js", {"intent: state.intent }": "intent: state.intents }"}),
    Bug(
        "vibrates-where-it-cannot",
        "dash/rules.js",
        {"  const taken =": "  if (x === WALL && state.x < WALL) navigator.vibrate(20);\n  const taken ="},
    ),
]
# It needs the cursor moved right once and down twice, and then M: four key presses, all within one frame.
NEEDLE = Bug(
    "shrink",
    "island/rules.js",
    {"setMuted(muted) {": 'setMuted(muted) {\nif (this.state.cursor === 9) throw new Error("planted");'},
)


@contextmanager
def planted(bug: Bug, browser_cache: BrowserCache) -> Iterator[Project]:
    """The two pages and their files in a folder, with the shipped config and recordings."""
    with tempfile.TemporaryDirectory() as name:
        folder, client = Path(name), merge_island.create_app().test_client()
        shutil.copytree(Path(merge_island.__file__).parent / "static", folder / "game" / "static")
        for page, url in {"index.html": "/", "dash.html": "/dash"}.items():
            (folder / "game" / page).write_bytes(client.get(url).data)
        source = folder / "game" / "static" / bug.file
        for old, new in bug.edits.items():
            text = source.read_text(encoding="utf-8")
            assert text.count(old) == 1, f"{bug.name}: {bug.file} no longer has {old!r} once"
            source.write_text(text.replace(old, new), encoding="utf-8")
        for recording in bug.recordings:
            trace = read_trace(ROOT / "recordings" / recording / "trace.jsonl")
            header = replace(trace.header, entry=f"{trace.header.entry or 'index'}.html")
            write_trace(folder / "recordings" / recording / "trace.jsonl", replace(trace, header=header))
        config = load_config(ROOT)
        config.game.wsgi, config.game.dir = None, folder / "game"
        config.paths.recordings, config.paths.results = folder / "recordings", folder / "results"
        with Project(config, browser_cache=browser_cache) as project:
            yield project


class Stopwatch(HuntProgress):
    def __init__(self) -> None:
        self.began, self.seconds, self.is_fuzzing, self.is_fair = time.perf_counter(), 0.0, False, True

    def begin(self, doing: str, total: int | None) -> None:
        self.is_fuzzing |= doing == "Fuzzing"

    def found(self, finding: Finding) -> None:
        self.seconds = self.seconds or time.perf_counter() - self.began
        self.is_fair &= self.is_fuzzing


def fuzz(bug: Bug, browser_cache: BrowserCache, rows: list[str], seed: int) -> bool:
    with planted(bug, browser_cache) as project:
        watch = Stopwatch()
        hunt = project.fuzz(rows=rows, seed=seed, seconds=FUZZ_SECONDS, first=True, shrink_runs=0, watcher=watch)
    found = [finding.failure.message.splitlines()[0][:70] for finding in hunt.findings if finding.confirmed]
    story = "the recordings show it already" if not watch.is_fair else (found or hunt.troubles or ["not found"])[0]
    print(f"{bug.name:30} {watch.seconds if found else FUZZ_SECONDS:5.1f} s {hunt.runs:4} runs  {story}", flush=True)
    return bool(found) and watch.is_fair and watch.seconds <= FUZZ_SECONDS


def haystack(trace: Trace, seed: int) -> Trace:
    """500 key presses. The failure comes near the end."""
    rng = random.Random(seed)
    keys = rng.choices(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " ", "b", "Escape"], k=480)
    keys += ["ArrowLeft"] * 3 + ["ArrowDown"] * 2 + ["ArrowRight", "m"]
    keys += rng.choices(["ArrowLeft", "m", " "], k=500 - len(keys))
    events = [
        Event(10 + 8 * at + late, kind, "body", key=key, code=key)
        for at, key in enumerate(keys)
        for late, kind in ((0, "keydown"), (4, "keyup"))
    ]
    return Trace(trace.header, events, events[-1].frame + 10)


def shrink(browser_cache: BrowserCache, rows: list[str], seed: int) -> bool:
    with planted(NEEDLE, browser_cache) as project:
        path = project.config.paths.recordings / "haystack" / "trace.jsonl"
        write_trace(path, haystack(project.recordings()[0].trace, seed))
        began = time.perf_counter()
        (finding,) = project.shrink(["haystack"], rows).findings
        seconds = time.perf_counter() - began
    size = finding.size
    print(
        f"shrink: {finding.found_as.events} events to {size.gestures} gestures in {size.frames} frames (least: 4 in 1)"
    )
    print(f"shrink: {seconds:.1f} s (target: {SHRINK_SECONDS})")
    return (size.gestures, size.frames) == (4, 1) and finding.confirmed and seconds < SHRINK_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--browser", action="append", default=[], metavar="ROW")
    parser.add_argument("--only", action="append", choices=[bug.name for bug in [*BUGS, NEEDLE]], metavar="NAME")
    asked = parser.parse_args()
    with closing(BrowserCache()) as browser_cache:
        bugs = [bug for bug in BUGS if not asked.only or bug.name in asked.only]
        found = sum(fuzz(bug, browser_cache, asked.browser, asked.seed) for bug in bugs)
        print(f"fuzz: {found} of {len(bugs)} within {FUZZ_SECONDS} s each (target: {TO_FIND} of {len(BUGS)})")
        shrunk = (
            shrink(browser_cache, asked.browser, asked.seed) if not asked.only or NEEDLE.name in asked.only else True
        )
    return int(len(bugs) - found > len(BUGS) - TO_FIND or not shrunk)


if __name__ == "__main__":
    sys.exit(main())
