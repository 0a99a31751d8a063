"""How often a replay passes a bug, and how often it fails a commit that nobody could notice.

    python benchmarks/commits.py [--browser ROW]... [--game NAME]... [--only COMMIT]...

Each game in `games/` has one play, no `state`, and a table of commits. Each commit is applied to a fresh copy of its
game, and replayed against the goldens of the unchanged one. Browsers stay warm between commits.
"""

import sys
from collections import Counter
from contextlib import closing

from checkouts import checked_out, chosen_games, commit_parser, recorded
from games.game import Game
from measuring import matched, print_head, print_row

from ghostplay.browsers.cache import BrowserCache

FAULTS = ("false pass", "false failure", "no verdict")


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
    with recorded(game, rows, browser_cache) as unchanged:
        counts = {result.browser: Counter[str]() for result in matched(unchanged.replay(rows=rows))}
        for name, edits in commits.items():
            with checked_out(game, edits, unchanged, browser_cache) as project:
                results = project.replay(rows=rows)
            for result in results:
                counts[result.browser]["bugs" if name in game.bugs else "harmless"] += 1
                if fault := fault_in(result.outcome, name in game.bugs):
                    counts[result.browser][fault] += 1
                    said = result.message.partition("\n")[0]
                    print(f"{fault}: {game.name} {name} on {result.browser} is {result.outcome}. {said}", flush=True)
    return counts


def main() -> int:
    parser = commit_parser(__doc__)
    asked = parser.parse_args()
    games = chosen_games(parser, asked, lambda game: game.harmless | game.bugs)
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
