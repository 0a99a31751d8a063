"""`video`."""

from pathlib import Path

import click

from ghostplay.cli import flags


@click.command()
@click.argument("name")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--browser", "row", metavar="ROW", help="Film on this row. [default: the first Chromium]")
@click.option("--from", "from_frame", type=int, default=1, metavar="FRAME", help="Start here.")
@click.option("--to", "to_frame", type=int, metavar="FRAME", help="End here.")
@click.option("--game", metavar="DIR_OR_URL", help="Film this build, not the config's.")
@click.option("--against", metavar="DIR_OR_URL", help="Show this older build beside it.")
@flags.config
def video(
    name: str,
    path: Path,
    row: str | None,
    from_frame: int,
    to_frame: int | None,
    game: str | None,
    against: str | None,
    config_path: Path | None,
) -> None:
    """Write a replay as .mp4, .webm or .gif, with its input drawn."""
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.project import Project
    from ghostplay.reports.console import Counting

    with Project(Overrides(game).apply(load_config(config_path))) as project, Counting("Filming") as terminal:
        project.video(
            name, path, row, from_frame=from_frame, to_frame=to_frame, against=against, on_picture=terminal.hear
        )
    click.echo(f"Wrote {path}.")
