"""Each job through each interface that has it, on one short recording and on ten. `many_recordings.py` goes further.

python benchmarks/interfaces.py
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measuring import GHOSTPLAY, ROOT, print_head, print_row, shipped_game_in, timed

SIZES = (1, 10)
ONE, TWO = ["--browser", "chromium"], ["--browser", "chromium", "--browser", "firefox"]
PYTEST = [sys.executable, "-m", "pytest"]
# The command's words, pytest's flags, and the call of a Project. A job that has no use for more recordings takes SIZE.
JOBS: dict[str, tuple[list[str], list[str] | None, str]] = {
    "replay": (["replay", *ONE], ONE, "replay(rows=['chromium'])"),
    "update": (["replay", "--update", *ONE], ["--ghostplay-update", *ONE], "update(rows=['chromium'])"),
    "repair": (["repair", *ONE], None, "repair(rows=['chromium'])"),
    "coverage": (["coverage"], None, "coverage()"),
    "compat": (["compat", *TWO], None, "compat(rows=['chromium', 'firefox'])"),
    "profile": (["profile"], None, "profile()"),
    "check": (["check", "--runs", "2", *ONE], None, "check(rows=['chromium'], runs=2)"),
    "chaos": (["chaos", "--runs", "2", *ONE], None, "chaos(rows=['chromium'], runs=2)"),
    "fuzz": (["fuzz", "--runs", "SIZE0", *ONE], None, "fuzz(rows=['chromium'], runs=SIZE0)"),
    "video": (["video", "copy-0", "a.mp4", "--to", "SIZE0"], None, "video('copy-0', 'a.mp4', to_frame=SIZE0)"),
}


def suite_of(size: int, folder: Path) -> Path:
    folder.mkdir()
    shipped_game_in(folder)
    for number in range(size):
        shutil.copytree(ROOT / "recordings/tap-merges", folder / f"recordings/copy-{number}")
    return folder


def seconds_of(command: list[str], suite: Path) -> str:
    return f"{timed([word.replace('SIZE', suite.name) for word in command], suite):.1f}"


def main() -> None:
    print_head("seconds", *(f"{name}: {size}" for name in ("CLI", "pytest", "Python") for size in SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        suites = [suite_of(size, Path(scratch, str(size))) for size in SIZES]
        for job, (words, flags, call) in JOBS.items():
            program = [sys.executable, "-c", f"import ghostplay\nwith ghostplay.Project() as project: project.{call}"]
            commands = [[*GHOSTPLAY, *words], flags and [*PYTEST, *flags], program]
            print_row([job, *(seconds_of(one, suite) if one else "" for one in commands for suite in suites)])


if __name__ == "__main__":
    main()
