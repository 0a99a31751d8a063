"""How often a replay passes a bug, and how often it fails a commit that nobody could notice.

    python benchmarks/commits.py [--browser ROW]... [--game NAME]... [--only COMMIT]...

Each game in `games/` has one play, no `state`, and a table of commits. Each commit is applied to a fresh copy of its
game, and replayed against the goldens of the unchanged one. Browsers stay warm between commits.
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from games.edits import Edit
from games.game import Game
from games.pairs import PAIRS
from games.starfall import STARFALL
from measuring import matched, print_head, print_row

from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache
from ghostplay.trace.file import write_trace

GAMES = {game.name: game for game in (STARFALL, PAIRS)}
FAULTS = ("false pass", "false failure", "no verdict")


@contextmanager
def built(game: Game, edits: Sequence[Edit] = ()) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(game.source, folder, dirs_exist_ok=True)
        game.make_assets(folder)
        for edit in edits:
            edit(folder)
        if game.build:
            game.build(folder)
        yield folder


def fault_in(outcome: str, is_bug: bool) -> str | None:
    """A bug counts as caught only if it is `diverged`: an error or a flake names no difference."""
    if not is_bug:
        return None if outcome == "matched" else "false failure"
    return {"diverged": None, "matched": "false pass"}.get(outcome, "no verdict")


def measure(game: Game, only: list[str], rows: list[str], browser_cache: BrowserCache) -> dict[str, Counter[str]]:
    """For each row, the counts of bugs, of harmless commits and of each kind of wrong verdict."""
    commits = {name: edits for name, edits in (game.harmless | game.bugs).items() if not only or name in only}
    if not commits:
        return {}
    with built(game) as unchanged:
        write_trace(unchanged / "recordings/play/trace.jsonl", game.play)
        with Project(unchanged, browser_cache=browser_cache) as project:
            matched(project.update(rows=rows))
            counts = {result.browser: Counter[str]() for result in matched(project.replay(rows=rows))}
        for name, edits in commits.items():
            with built(game, edits) as folder:
                shutil.copytree(unchanged / "recordings", folder / "recordings")
                with Project(folder, browser_cache=browser_cache) as project:
                    results = project.replay(rows=rows)
            for result in results:
                counts[result.browser]["bugs" if name in game.bugs else "harmless"] += 1
                if fault := fault_in(result.outcome, name in game.bugs):
                    counts[result.browser][fault] += 1
                    said = result.message.partition("\n")[0]
                    print(f"{fault}: {game.name} {name} on {result.browser} is {result.outcome}. {said}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--browser", action="append", default=[], metavar="ROW")
    parser.add_argument("--game", action="append", choices=list(GAMES))
    parser.add_argument("--only", action="append", default=[], metavar="COMMIT")
    asked = parser.parse_args()
    games = [GAMES[name] for name in asked.game or GAMES]
    if unknown := set(asked.only) - {name for game in games for name in game.harmless | game.bugs}:
        parser.error(f"no such commit: {', '.join(sorted(unknown))}")
    with closing(BrowserCache()) as browser_cache:
        measured = {game.name: measure(game, asked.only, asked.browser, browser_cache) for game in games}
    print_head("game", "row", "bugs", "false passes", "no verdict", "harmless commits", "false failures")
    columns = ("bugs", "false pass", "no verdict", "harmless", "false failure")
    for name, rows in measured.items():
        for row, counts in rows.items():
            print_row([name, row, *(counts[column] for column in columns)])
    return int(any(counts[fault] for rows in measured.values() for counts in rows.values() for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
