"""What replays and updates of the shipped recordings cost, side by side with another checkout of Ghostplay.

git worktree add ../release COMMIT
python benchmarks/against_release.py ../release
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from measuring import ROOT, environment_of, print_head, print_row

RECORDINGS = ["dash-coins", "drag-merges", "five-minutes"]


class Side:
    """A checkout at work on a copy of its own recordings, in a process that keeps its browser warm."""

    def __init__(self, checkout: Path, process: subprocess.Popen[str]) -> None:
        self._checkout, self._process = checkout, process

    def measure(self, action: str, recording: str, row: str) -> dict[str, float]:
        """The result's `seconds`, and the processor time that Python and the browser took."""
        assert self._process.stdin
        assert self._process.stdout
        before = self._processor_time()
        print(json.dumps([action, recording, row]), file=self._process.stdin, flush=True)
        outcome, message, seconds = json.loads(self._process.stdout.readline() or '["error", "It stopped.", 0]')
        if outcome != "matched":
            sys.exit(f"In {self._checkout}, the {action} of {recording} on {row} is {outcome}: {message}")
        return {"seconds": seconds, "CPU seconds": self._processor_time() - before}

    def _processor_time(self) -> float:
        total, own = 0.0, psutil.Process(self._process.pid)
        for process in [own, *own.children(recursive=True)]:
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total


@contextmanager
def side_of(checkout: Path) -> Iterator[Side]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(checkout / "playwright.config", folder)
        shutil.copytree(checkout / "recordings", Path(folder, "recordings"))
        env = environment_of(checkout)
        command = [sys.executable, str(Path(__file__).with_name("checkout_side.py")), folder]
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            yield Side(checkout, process)


def measure_row(
    checkouts: list[Path], row: str, cases: list[tuple[str, str, int]], unit: str
) -> Iterator[tuple[float, float]]:
    """Each case's best run on either side. The sides take turns, so that a change in the machine's load hits both."""
    with ExitStack() as stack:
        sides = [stack.enter_context(side_of(checkout)) for checkout in checkouts]
        for side in sides:
            side.measure("replay", cases[0][1], row)
        for action, recording, runs in cases:
            figures = [[side.measure(action, recording, row)[unit] for side in sides] for _ in range(runs)]
            old, new = map(min, zip(*figures, strict=True))
            yield old, new


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, help="the folder of the other checkout")
    parser.add_argument("--browser", action="append", metavar="ROW", help="default: chromium and firefox")
    parser.add_argument("--recording", action="append", metavar="NAME", help=f"default: {', '.join(RECORDINGS)}")
    parser.add_argument("--runs", type=int, default=4, help="of each replay, of which the best counts (default: 4)")
    parser.add_argument("--update-runs", type=int, default=1, help="of each update (default: 1); 0 leaves them out")
    parser.add_argument("--cpu", action="store_true", help="give processor time, which other work disturbs less")
    args = parser.parse_args()
    checkouts, rows = [args.checkout.resolve(), ROOT], args.browser or ["chromium", "firefox"]
    recordings, unit = args.recording or RECORDINGS, "CPU seconds" if args.cpu else "seconds"
    for checkout in checkouts:
        for needed in ["harness/ghostplay", "playwright.config", *(f"recordings/{name}" for name in recordings)]:
            if not (checkout / needed).exists():
                parser.error(f"{checkout} has no {needed}.")
    actions = {"replay": args.runs, "update": args.update_runs}
    cases = [(action, name, runs) for action, runs in actions.items() if runs > 0 for name in recordings]
    if not cases:
        parser.error("With no runs there is nothing to measure.")
    columns = [list(measure_row(checkouts, row, cases, unit)) for row in rows]
    print_head(unit, *(name for row in rows for name in (f"{row}: release", "now", "ratio")))
    for (action, name, _), *pairs in zip(cases, *columns, strict=True):
        print_row([f"{action} `{name}`", *(f"{cell:.2f}" for old, new in pairs for cell in (old, new, new / old))])


if __name__ == "__main__":
    main()
