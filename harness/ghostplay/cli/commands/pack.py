"""`pack` and `import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ghostplay.cli import flags

if TYPE_CHECKING:
    from ghostplay.replay.recordings import Recording


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--game", metavar="DIR", help="Pack this build, not the config's.")
@flags.config
def pack(folder: Path, game: str | None, config_path: Path | None) -> None:
    """Write a copy of the game that records its players, for any static host."""
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.project import Project

    with Project(Overrides(game).apply(load_config(config_path))) as project:
        project.pack(folder)
    click.echo(f"Wrote {folder}. Put it on any static host. F9 or Stop gives a player the file for `ghostplay import`.")


@click.command("import")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("name")
@flags.rows
@click.option("--force", is_flag=True, help="Replace a recording of this name.")
@flags.json
@flags.config
def import_play(
    path: Path, name: str, rows: tuple[str, ...], force: bool, json_path: Path | None, config_path: Path | None
) -> None:
    """Make a recording of a play that a packed copy has saved, and prove it."""
    from ghostplay.cli.proving import say_saved, sum_up
    from ghostplay.pack import REMARK
    from ghostplay.project import Project
    from ghostplay.reports.terminal import Terminal

    with Project(config_path) as project, Terminal(project.config.paths.results, json_path) as terminal:

        def on_saved(recording: "Recording") -> None:
            if (remark := recording.folder / REMARK).exists():
                terminal.say(f"The player says: {' '.join(remark.read_text(encoding='utf-8').split())}")
            say_saved(terminal, recording, len(project.rows(rows)))

        results = project.import_play(path, name, rows=rows, force=force, on_saved=on_saved, on_result=terminal.hear)
        status = sum_up(project, terminal, results)
    sys.exit(status)
