"""How often a failure names the line that a faulty commit changed.

    python benchmarks/source_lines.py [--browser ROW]... [--game NAME]... [--only COMMIT]... [--harmless N] [--against]

Each bug of `commits.py` is replayed against the goldens of the unchanged game. With `--harmless`, that many harmless
commits, chosen at random, have changed other lines since the goldens were made.
"""

import random
import sys
import tempfile
import time
from contextlib import closing, suppress
from difflib import SequenceMatcher
from pathlib import Path
from shutil import copytree

from checkouts import checked_out, chosen_games, commit_parser, recorded
from games.edits import Edit
from games.game import Game
from measuring import print_head, print_row

from ghostplay import Result
from ghostplay.browsers.cache import BrowserCache

FIRST, AMONG_THREE = 0.8, 0.95


def files_after(game: Game, edits: list[Edit]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as name:
        copytree(game.source, folder := Path(name), dirs_exist_ok=True)
        game.make_assets(folder)
        for edit in edits:
            edit(folder)
        return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_harmless(game: Game, bug: str, count: int) -> list[Edit]:
    """Harmless commits that fit together, and after which the bug still applies."""
    chosen: list[Edit] = []
    for edits in random.Random(bug).sample(list(game.harmless.values()), len(game.harmless)):
        with suppress(ValueError, OSError):
            if count and files_after(game, [*chosen, *edits, *game.bugs[bug]]):
                chosen, count = chosen + edits, count - 1
    return chosen


def is_right(file: str, line: int | None, code: str, before: dict[str, bytes], after: dict[str, bytes]) -> bool:
    """A line is known by its text, since a bundler moves those of a page. A removal is where the code was."""
    name = Path(file).name
    if gone := before.keys() - after.keys():
        return any(name in code for name in gone)
    if before.get(name) == after.get(name) or line is None:
        return before.get(name) != after.get(name)
    old, new = (files[name].decode().splitlines() for files in (before, after))
    for kind, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and (
            start < line <= max(end, start + 1) or code in filter(None, map(str.strip, new[start:end]))
        ):
            return True
    return False


def rank_of(result: Result, before: dict[str, bytes], after: dict[str, bytes]) -> int | None:
    for rank, suspect in enumerate(result.diagnosis.suspects if result.diagnosis else (), 1):
        if is_right(suspect.file, suspect.line, dict(suspect.code).get(suspect.line or 0, "").strip(), before, after):
            return rank
    return None


def measure(
    game: Game, only: list[str], rows: list[str], harmless: int, against: bool, browser_cache: BrowserCache
) -> dict[str, list[tuple[int | None, float]]]:
    """For each row and bug, the rank of the right line, and the seconds that naming it took."""
    found: dict[str, list[tuple[int | None, float]]] = {}
    with recorded(game, rows, browser_cache) as unchanged:
        for bug in (bug for bug in game.bugs if not only or bug in only):
            earlier = with_harmless(game, bug, harmless)
            before, after = files_after(game, earlier), files_after(game, earlier + game.bugs[bug])
            with checked_out(game, earlier + game.bugs[bug], unchanged, browser_cache) as project:
                project.config.replay.against = str(unchanged.config.game.dir) if against else None
                for row in project.rows(rows):
                    began = time.perf_counter()
                    (result,) = project.replay(rows=[row])
                    rank = rank_of(result, before, after)
                    found.setdefault(row, []).append((rank, time.perf_counter() - began - result.seconds))
                    if rank != 1:
                        named = [suspect.place for suspect in result.diagnosis.suspects] if result.diagnosis else []
                        print(f"{game.name} {bug} on {row}: rank {rank} in {named}. {result.message}", flush=True)
    return found


def main() -> int:
    parser = commit_parser(__doc__)
    parser.add_argument("--harmless", type=int, default=0, metavar="N")
    parser.add_argument("--against", action="store_true", help="Give each replay the old build.")
    asked = parser.parse_args()
    games = [
        game
        for game in chosen_games(parser, asked, lambda game: game.bugs)
        if {*(asked.only or game.bugs)} & {*game.bugs}
    ]
    with closing(BrowserCache()) as cache:
        measured = {
            (game.name, row): bugs
            for game in games
            for row, bugs in measure(game, asked.only, asked.browser, asked.harmless, asked.against, cache).items()
        }
    print_head("game", "row", "bugs", "named first", "among the first three", "longest search (s)")
    for cell, bugs in measured.items():
        ranks = [rank for rank, _ in bugs]
        print_row([*cell, len(bugs), ranks.count(1), len(bugs) - ranks.count(None), f"{max(s for _, s in bugs):.1f}"])
    ranks = [rank for bugs in measured.values() for rank, _ in bugs]
    return int(ranks.count(1) < FIRST * len(ranks) or len(ranks) - ranks.count(None) < AMONG_THREE * len(ranks))


if __name__ == "__main__":
    sys.exit(main())
