"""`compat`."""

import sys
from pathlib import Path

import click

from ghostplay.cli import flags


@click.command()
@flags.names
@flags.tags
@flags.rows
@click.option("--game", metavar="DIR_OR_URL", help="Compare on this build, not the config's.")
@flags.json
@flags.results
@flags.config
def compat(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    rows: tuple[str, ...],
    game: str | None,
    json_path: Path | None,
    results_path: Path | None,
    config_path: Path | None,
) -> None:
    """Show where a player on one row would see or hear something else. It needs no goldens."""
    from msgspec.json import encode

    from ghostplay.compat.terminal import CompatTerminal
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.project import Project
    from ghostplay.reports.writing import write_named

    config = Overrides(game, results=results_path).apply(load_config(config_path))
    with Project(config) as project, CompatTerminal() as terminal:
        recordings = project.recordings(names, tags)
        terminal.expect(len(recordings))
        results = project.compat(recordings, rows, on_results=terminal.hear)
        status = terminal.finish(results, config.paths.results)
    if json_path:
        write_named(json_path, encode({"results": results}) + b"\n")
    sys.exit(status)
