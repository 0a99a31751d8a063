"""Each job through each interface that has it, small and at ten times the size. `many_recordings.py` goes further.

python benchmarks/interfaces.py [JOB]...
"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from games.walker import write_project
from measuring import GHOSTPLAY, ROOT, print_head, print_row, shipped_game_in, timed

SIZES = (1, 10)
ONE, TWO = "--browser chromium", "--browser chromium --browser firefox"
ROW = "rows=['chromium']"
_PROGRAM = "import ghostplay\nwith ghostplay.Project() as project:\n  "


def write_suite(folder: Path, size: int) -> None:
    """Copies of one short recording of the shipped game."""
    shipped_game_in(folder)
    for number in range(size):
        shutil.copytree(ROOT / "recordings/tap-merges", folder / f"recordings/copy-{number}")


def write_results(folder: Path, size: int) -> None:
    write_suite(folder, size)
    for part in (1, 2):
        timed([*GHOSTPLAY, *f"replay {ONE} --shard {part}/2 --results part-{part}".split()], folder)


@dataclass(frozen=True)
class Job:
    """The command's words, pytest's flags, and a statement. A job that has no use for more recordings takes SIZE."""

    cli: str
    pytest: str = ""
    python: str = ""
    prepare: Callable[[Path, int], None] = write_suite
    status: int = 0
    """The command's exit status."""


JOBS = {
    "replay": Job(f"replay {ONE}", ONE, f"project.replay({ROW})"),
    "update": Job(f"replay --update {ONE}", f"--ghostplay-update {ONE}", f"project.update({ROW})"),
    "repair": Job(f"repair {ONE}", "", f"project.repair({ROW})"),
    "coverage": Job("coverage", "", "project.coverage()"),
    "compat": Job(f"compat {TWO}", "", "project.compat(rows=['chromium', 'firefox'])"),
    "profile": Job("profile", "", "project.profile()"),
    "check": Job(f"check --runs 2 {ONE}", "", f"project.check({ROW}, runs=2)"),
    "chaos": Job(f"chaos --runs 2 {ONE}", "", f"project.chaos({ROW}, runs=2)"),
    "fuzz": Job(f"fuzz --runs SIZE0 {ONE}", "", f"project.fuzz({ROW}, runs=SIZE0)"),
    "video": Job("video copy-0 a.mp4 --to SIZE0", "", "project.video('copy-0', 'a.mp4', to_frame=SIZE0)"),
    "goldens": Job("goldens"),
    "merge": Job("merge part-1 part-2", prepare=write_results),
    "record": Job(
        "record new --script walk.py",
        "test_walk.py",
        "with project.author('new') as game: __import__('walk').author(game)",
        write_project,
    ),
    "import": Job("import play.json new", "", "project.import_play('play.json', 'new')", write_project),
    "pack": Job("pack packed", "", "project.pack('packed')", write_project),
    "trim": Job("trim walk --to 30", "", "project.trim('walk', 30)", write_project),
    "shrink": Job("shrink fall", "", "project.shrink(['fall'])", write_project, status=1),
}


def seconds_of(command: list[str], prepared: Path, status: int = 0) -> str:
    """In a copy, since some jobs change their project."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(prepared, Path(scratch, "project"))
        return f"{timed([word.replace('SIZE', prepared.name) for word in command], folder, status=status):.1f}"


def main() -> None:
    print_head("seconds", *(f"{name}: {size}" for name in ("CLI", "pytest", "Python") for size in SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or JOBS:
            job = JOBS[name]
            folders = [Path(scratch, job.prepare.__name__, str(size)) for size in SIZES]
            for folder in (folder for folder in folders if not folder.exists()):
                folder.mkdir(parents=True)
                job.prepare(folder, int(folder.name))
            interfaces = [
                ([*GHOSTPLAY, *job.cli.split()], job.status),
                ([sys.executable, "-m", "pytest", *job.pytest.split()] if job.pytest else [], 0),
                ([sys.executable, "-c", _PROGRAM + job.python] if job.python else [], 0),
            ]
            times = (seconds_of(one, folder, status) if one else "" for one, status in interfaces for folder in folders)
            print_row([name, *times])


if __name__ == "__main__":
    main()
