"""Ghostplay beside the floor of a replay, on the same play in the same browser.

    python benchmarks/against_floor.py FOLDER... [--browser ROW]... [--runs N]

Each FOLDER holds a playwright.config and its recordings. `docs/benchmarks.md` gives the method.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean, median

from floor import floor_seconds
from measuring import matched, print_head, print_row

from ghostplay import Project


def compare(folders: list[Path], row: str, runs: int) -> None:
    print_head(row, "floor, s", "Ghostplay, s", "ratio", "random numbers: floor", "Ghostplay")
    ratios = []
    for folder in folders:
        with Project(folder) as project:
            for recording in project.recordings():
                with project.play(recording.name, row) as playback:
                    draws = playback.run_to().observation.random_calls[-1]
                floors, ours = [], []
                for _ in range(runs):
                    floors.append(floor_seconds(project, recording, row))
                    ours.append(matched(project.replay([recording], [row]))[0].seconds)
                floor, seconds = median(seconds for seconds, _ in floors), median(ours)
                ratios.append(seconds / floor)
                label = f"{folder.resolve().name}/{recording.name}"
                print_row([label, f"{floor:.2f}", f"{seconds:.2f}", f"{ratios[-1]:.1f}", floors[0][1], draws])
    print(f"\nGeometric mean of {len(ratios)}: {geometric_mean(ratios):.2f}×. Worst: {max(ratios):.1f}×.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--browser", action="append")
    parser.add_argument("--runs", type=int, default=3, help="each time is the median of this many")
    given = parser.parse_args()
    for row in given.browser or ["chromium", "firefox", "webkit"]:
        compare(given.folders, row, given.runs)


if __name__ == "__main__":
    main()
