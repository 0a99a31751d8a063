"""`coverage` and `profile`."""

import sys
from pathlib import Path

import click

from ghostplay.cli import flags

_rows = click.option(
    "--browser", "rows", multiple=True, metavar="ROW", help="Measure on this row. May be repeated. [default: one row]"
)
_game = click.option("--game", metavar="DIR_OR_URL", help="Measure this build, not the config's.")


@click.command()
@flags.names
@flags.tags
@_rows
@click.option("--lcov", "lcov_path", type=click.Path(dir_okay=False, path_type=Path), help="Write lcov here.")
@_game
@flags.json
@flags.results
@flags.config
def coverage(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    rows: tuple[str, ...],
    lcov_path: Path | None,
    game: str | None,
    json_path: Path | None,
    results_path: Path | None,
    config_path: Path | None,
) -> None:
    """Show which lines of the game's own source the recordings run."""
    from msgspec.json import encode

    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.coverage.terminal import CoverageTerminal
    from ghostplay.project import Project
    from ghostplay.reports.writing import write_named

    config = Overrides(game, results=results_path).apply(load_config(config_path))
    with Project(config) as project, CoverageTerminal() as terminal:
        recordings = project.recordings(names, tags)
        terminal.expect(len(recordings) * len(project.lead_rows(rows)))
        measured = project.coverage(recordings, rows, on_replay=terminal.hear)
        status = terminal.finish(measured, config.paths.results)
    if lcov_path:
        write_named(lcov_path, measured.lcov().encode(errors="replace"))
    if json_path:
        write_named(json_path, encode(measured) + b"\n")
    sys.exit(status)


@click.command()
@flags.names
@flags.tags
@_rows
@click.option("--against", metavar="DIR_OR_URL", help="Compare with this older build.")
@_game
@flags.json
@flags.results
@flags.config
def profile(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    rows: tuple[str, ...],
    against: str | None,
    game: str | None,
    json_path: Path | None,
    results_path: Path | None,
    config_path: Path | None,
) -> None:
    """Measure the game's time and memory, and fail if it has become slower or leaks."""
    from msgspec.json import encode

    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.profile.terminal import ProfileTerminal
    from ghostplay.project import Project
    from ghostplay.reports.writing import write_named

    config = Overrides(game, against, results=results_path).apply(load_config(config_path))
    with Project(config) as project, ProfileTerminal() as terminal:
        recordings = project.recordings(names, tags)
        terminal.expect(len(recordings) * len(project.lead_rows(rows)))
        profiles = project.profile(recordings, rows, on_result=terminal.hear)
        status = terminal.finish(profiles, config.paths.results)
    if json_path:
        write_named(json_path, encode({"profiles": profiles}) + b"\n")
    sys.exit(status)
