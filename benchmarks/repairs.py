"""How often `repair` brings a play back, and whether `--update` tells a lost recording from a tweak.

    python benchmarks/repairs.py [--browser ROW]... [--game NAME]... [--table NAME]... [--only COMMIT]...

Each commit is applied to a fresh copy of its game, which has the recording of the unchanged one. `--update` must refuse
it after a commit in `broken`, and accept it after one in `tweaks` or `harmless`. After one in `breaking` or `broken`,
the old recording is then repaired, and judged by the game's `ending`.
"""

import json
import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from checkouts import checked_out, chosen_games, commit_parser, recorded, restore_recordings
from games.edits import Edit
from games.game import Game
from measuring import print_head, print_row

from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache

TABLES = ("breaking", "broken", "tweaks", "harmless")
FAULTS = ("false success", "lost recording accepted", "tweak refused", "trace changed")
Endings = dict[str, str]
"""As JSON, for each row."""


@dataclass
class Trial:
    """What became of one commit."""

    table: str
    verdicts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0


def commits_in(game: Game, tables: list[str]) -> list[tuple[str, str, list[Edit]]]:
    return [(table, name, edits) for table in tables for name, edits in getattr(game, table).items()]


def endings_of(game: Game, project: Project, rows: list[str]) -> Endings:
    endings = {}
    for row in project.rows(rows):
        with project.play("play", row) as playback:
            endings[row] = json.dumps(playback.run_to().evaluate(game.ending))
    return endings


def described(endings: Endings) -> str:
    return " or ".join(dict.fromkeys(endings.values()))


def refusal_of_update(project: Project, rows: list[str]) -> str | None:
    """One row follows the route, and so decides. It saves much time to leave the others out."""
    refused = (result for result in project.update(rows=project.rows(rows)[:1]) if result.outcome != "matched")
    return next((f"{result.outcome}, {result.message}".partition("\n")[0] for result in refused), None)


def try_update(trial: Trial, game: Game, project: Project, rows: list[str]) -> None:
    if refusal := refusal_of_update(project, rows):
        trial.notes.append(f"Update refused: {refusal}")
        if trial.table in ("tweaks", "harmless"):
            trial.verdicts.append("tweak refused")
    elif trial.table in ("breaking", "broken"):
        trial.notes.append(f"Update accepted the ending {described(endings_of(game, project, rows))}.")
        trial.verdicts.append("lost recording accepted" if trial.table == "broken" else "other ending accepted")
    else:
        trial.notes.append("Update accepted.")


def try_repair(trial: Trial, game: Game, project: Project, rows: list[str], original: Endings) -> None:
    (recording,) = project.recordings()
    before = recording.trace_path.read_bytes()
    (repair,) = project.repair(rows=rows)
    trial.seconds = repair.seconds
    said = "; ".join(repair.edits) or repair.message.partition("\n")[0]
    trial.notes.append(f"Repair said {repair.outcome} in {repair.seconds:.1f} s: {said}")
    if repair.outcome != "repaired" and recording.trace_path.read_bytes() != before:
        trial.verdicts.append("trace changed")
    if repair.outcome in ("failed", "error"):
        return
    endings = endings_of(game, project, rows)
    if trial.table == "broken" or endings != original:
        trial.verdicts.append("false success")
        trial.notes.append(f"The play then ends with {described(endings)}.")
    elif refusal := refusal_of_update(project, rows):
        trial.notes.append(f"Update then refused: {refusal}")
    elif repair.outcome == "repaired":
        trial.verdicts.append("brought back")


def measure(
    game: Game, tables: list[str], only: list[str], rows: list[str], browser_cache: BrowserCache
) -> list[Trial]:
    commits = [(table, name, edits) for table, name, edits in commits_in(game, tables) if not only or name in only]
    if not commits:
        return []
    trials = []
    with recorded(game, rows, browser_cache) as unchanged:
        original = endings_of(game, unchanged, rows)
        print(f"{game.name} ends with {described(original)}.", flush=True)
        for table, name, edits in commits:
            trials.append(trial := Trial(table))
            with checked_out(game, edits, unchanged, browser_cache) as project:
                try_update(trial, game, project, rows)
                if table in ("breaking", "broken"):
                    restore_recordings(project, unchanged)
                    try_repair(trial, game, project, rows, original)
            if table == "breaking" and "brought back" not in trial.verdicts:
                trial.verdicts.append("not brought back")
            verdict = ", ".join(trial.verdicts) or "as it should be"
            print(f"{game.name} {table} {name}: {verdict}", *trial.notes, sep=" | ", flush=True)
    return trials


def print_table(measured: dict[str, list[Trial]]) -> None:
    shares = {
        "brought back": ("brought back", ["breaking"]),
        "false successes": ("false success", ["breaking", "broken"]),
        "lost recordings accepted": ("lost recording accepted", ["broken"]),
        "other endings accepted": ("other ending accepted", ["breaking"]),
        "tweaks refused": ("tweak refused", ["tweaks", "harmless"]),
    }
    print_head("game", *shares, "slowest repair (s)")
    for name, trials in measured.items():
        sizes = Counter(trial.table for trial in trials)
        counts = Counter(verdict for trial in trials for verdict in trial.verdicts)
        cells = [f"{counts[verdict]} of {sum(sizes[table] for table in tables)}" for verdict, tables in shares.values()]
        print_row([name, *cells, f"{max(trial.seconds for trial in trials):.1f}"])


def main() -> int:
    parser = commit_parser(__doc__)
    parser.add_argument("--table", action="append", choices=TABLES)
    asked = parser.parse_args()
    tables = [table for table in TABLES if table in (asked.table or TABLES)]
    games = chosen_games(parser, asked, lambda game: [name for _, name, _ in commits_in(game, tables)])
    with closing(BrowserCache()) as browser_cache:
        measured = {game.name: measure(game, tables, asked.only, asked.browser, browser_cache) for game in games}
    print_table({name: trials for name, trials in measured.items() if trials})
    return int(any(fault in trial.verdicts for trials in measured.values() for trial in trials for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
