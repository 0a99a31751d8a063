"""Whether `profile` tells a slower or leaking build from noise, while other processes keep every core busy.

    python benchmarks/profiling.py [--browser ROW]... [--runs N]

The game moves and draws 300 balls for 5 s. One commit does each frame's work twice, and another keeps 50 KB of each
frame. Each is profiled `--runs` times against the unchanged game, and the unchanged game twice as often against itself.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from games.plays import play
from measuring import print_head, print_row

from ghostplay import Profile, Project
from ghostplay.trace.file import write_trace

GAME = """<!doctype html><canvas width="400" height="300"></canvas><script>
const context = document.querySelector("canvas").getContext("2d");
const balls = Array.from({ length: 300 }, () => ({ x: Math.random() * 400, y: Math.random() * 300, dx: 1, dy: 1 }));
const journal = [];
function collide() {
  for (const one of balls) {
    one.near = 0;
    for (const other of balls) if ((one.x - other.x) * (one.x - other.x) + Math.abs(one.y - other.y) < 30) one.near++;
  }
}
function draw() {
  context.clearRect(0, 0, 400, 300);
  for (const ball of balls) context.fillRect(ball.x, ball.y, 1 + ball.near, 2);
}
function work() {
  collide();
  draw();
}
requestAnimationFrame(function tick() {
  for (const ball of balls) {
    if ((ball.x += ball.dx) > 400 || ball.x < 0) ball.dx *= -1;
    if ((ball.y += ball.dy) > 300 || ball.y < 0) ball.dy *= -1;
  }
  work();
  // more
  requestAnimationFrame(tick);
});
</script>"""
# For each commit: its code, the right outcome, and what must be named first.
COMMITS = {
    "unchanged": ("", "steady", ""),
    "twice the time": ("work();", "slower", "function collide"),
    "a leak": ("journal.push(Array.from({ length: 6250 }, (_, at) => at + 0.5));", "leaks", "const journal"),
}


@contextmanager
def busy_cores() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(os.cpu_count() or 1):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        yield


def first_named(profile: Profile) -> str:
    if profile.growing:
        return dict(profile.growing[0].code)[profile.growing[0].line or 0]
    return f"function {profile.functions[0].function}" if profile.functions else ""


def measure(project: Project, row: str, commit: str, runs: int) -> bool:
    code, outcome, name = COMMITS[commit]
    folder = project.config.path.parent
    (folder / "new/index.html").write_text(GAME.replace("// more", code), encoding="utf-8")
    profiles, seconds = [], []
    for _ in range(runs * (1 if code else 2)):
        began = time.perf_counter()
        profiles += project.profile(rows=[row], against=folder / "old")
        seconds.append(time.perf_counter() - began)
    right = [profile for profile in profiles if outcome in profile.outcome]
    named = sum(name in first_named(profile) for profile in right) if name else ""
    print_row([row, commit, len(profiles), len(right), named, f"{median(seconds):.0f}"])
    return len(right) == len(profiles)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--browser", action="append", default=[], metavar="ROW")
    parser.add_argument("--runs", type=int, default=10)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for build in ("old", "new"):
            (folder / build).mkdir()
            (folder / build / "index.html").write_text(GAME, encoding="utf-8")
        (folder / "playwright.config").write_text('[game]\ndir = "new"\n', encoding="utf-8")
        write_trace(folder / "recordings/play/trace.jsonl", play(1, 300))
        print_head("row", "commit", "profiles", "right outcome", "right place", "median (s)")
        with Project(folder) as project, busy_cores():
            rows = project.rows(asked.browser)
            held = [measure(project, row, commit, asked.runs) for row in rows for commit in COMMITS]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
