"""Copies of the games in `games/`, with a commit or without, and the flags that choose among them."""

import shutil
import tempfile
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from games.edits import Edit
from games.game import Game
from games.pairs import PAIRS
from games.starfall import STARFALL
from measuring import matched

from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache
from ghostplay.trace.file import write_trace

GAMES = {game.name: game for game in (STARFALL, PAIRS)}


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


@contextmanager
def recorded(game: Game, rows: Sequence[str], browser_cache: BrowserCache) -> Iterator[Project]:
    """The unchanged game, with its play as the recording `play`."""
    with built(game) as folder:
        write_trace(folder / "recordings/play/trace.jsonl", game.play)
        with Project(folder, browser_cache=browser_cache) as project:
            matched(project.update(rows=rows))
            yield project


@contextmanager
def checked_out(
    game: Game, edits: Sequence[Edit], unchanged: Project, browser_cache: BrowserCache
) -> Iterator[Project]:
    """The game after a commit, with the recording of the unchanged one."""
    with built(game, edits) as folder, Project(folder, browser_cache=browser_cache) as project:
        restore_recordings(project, unchanged)
        yield project


def restore_recordings(project: Project, unchanged: Project) -> None:
    source, target = (each.config.path.parent / "recordings" for each in (unchanged, project))
    if target.exists():
        shutil.rmtree(target)
    shutil.copytree(source, target)


def commit_parser(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--browser", action="append", default=[], metavar="ROW")
    parser.add_argument("--game", action="append", choices=list(GAMES))
    parser.add_argument("--only", action="append", default=[], metavar="COMMIT")
    return parser


def chosen_games(parser: ArgumentParser, asked: Namespace, commits_of: Callable[[Game], Iterable[str]]) -> list[Game]:
    """Exits if `--only` names a commit that none of them has."""
    games = [GAMES[name] for name in asked.game or GAMES]
    if unknown := set(asked.only) - {name for game in games for name in commits_of(game)}:
        parser.error(f"no such commit: {', '.join(sorted(unknown))}")
    return games
