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
# The command's words, pytest's flags, and the call of a Project.
JOBS: dict[str, tuple[list[str], list[str] | None, str]] = {
    "replay": (["replay", *ONE], ONE, "replay(rows=['chromium'])"),
    "update": (["replay", "--update", *ONE], ["--ghostplay-update", *ONE], "update(rows=['chromium'])"),
    "repair": (["repair", *ONE], None, "repair(rows=['chromium'])"),
    "coverage": (["coverage"], None, "coverage()"),
    "compat": (["compat", *TWO], None, "compat(rows=['chromium', 'firefox'])"),
}


def suite_of(size: int, folder: Path) -> Path:
    folder.mkdir()
    shipped_game_in(folder)
    for number in range(size):
        shutil.copytree(ROOT / "recordings/tap-merges", folder / f"recordings/copy-{number}")
    return folder


def main() -> None:
    print_head("seconds", *(f"{name}: {size}" for name in ("CLI", "pytest", "Python") for size in SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        suites = [suite_of(size, Path(scratch, str(size))) for size in SIZES]
        for job, (words, flags, call) in JOBS.items():
            program = [sys.executable, "-c", f"import ghostplay\nwith ghostplay.Project() as project: project.{call}"]
            commands = [[*GHOSTPLAY, *words], flags and [*PYTEST, *flags], program]
            print_row([job, *(f"{timed(one, suite):.1f}" if one else "" for one in commands for suite in suites)])


if __name__ == "__main__":
    main()
