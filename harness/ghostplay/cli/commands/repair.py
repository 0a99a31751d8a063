"""`repair`."""

import sys
from pathlib import Path

import click

from ghostplay.cli import flags


@click.command()
@flags.names
@flags.tags
@flags.rows
@click.option("--force", is_flag=True, help="Keep edits that bring the play back, although it ends with other values.")
@click.option("--game", metavar="DIR_OR_URL", help="Mend them for this build, not the config's.")
@flags.headed
@flags.json
@flags.config
def repair(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    rows: tuple[str, ...],
    force: bool,
    game: str | None,
    headed: bool,
    json_path: Path | None,
    config_path: Path | None,
) -> None:
    """Edit traces so that they play on today's build as they did.

    It mends the timing of input, its place, and the random numbers. It writes no goldens, and keeps each old trace
    among the results.
    """
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.project import Project
    from ghostplay.repair.terminal import RepairTerminal

    config = Overrides(game).apply(load_config(config_path))
    with Project(config, headed=headed) as project, RepairTerminal(config) as terminal:
        recordings = project.recordings(names, tags)
        terminal.expect(len(recordings))
        status = terminal.finish(project.repair(recordings, rows, force=force, on_result=terminal.hear), json_path)
    sys.exit(status)
