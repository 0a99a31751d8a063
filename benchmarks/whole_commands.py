"""How long `ghostplay replay` takes from start to exit, side by side with another checkout on its own recordings.

git worktree add ../release COMMIT
python benchmarks/whole_commands.py ../release
"""

import argparse
import tempfile
from pathlib import Path

from measuring import GHOSTPLAY, ROOT, print_head, print_row, timed

CELLS = {f"one cell on {row}": ["tap-merges", "--browser", row] for row in ("chromium", "firefox", "webkit")}
WHOLE: dict[str, list[str]] = {"all recordings on three engines": []}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, help="the folder of the other checkout")
    parser.add_argument("--runs", type=int, default=3, help="of each command, of which the best counts")
    given = parser.parse_args()
    print_head("seconds", "release", "now", "ratio")
    with tempfile.TemporaryDirectory() as results:
        for name, words in (CELLS | WHOLE).items():
            command = [*GHOSTPLAY, "replay", *words, "--results", results]
            sides = given.checkout.resolve(), ROOT
            runs = [[timed(command, side, side) for side in sides] for _ in range(given.runs)]
            old, new = map(min, zip(*runs, strict=True))
            print_row([name, f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}"])


if __name__ == "__main__":
    main()
