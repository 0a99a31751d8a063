"""`view`."""

import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ghostplay.cli import flags

if TYPE_CHECKING:
    from ghostplay.project import Project


@click.command()
@click.argument("name")
@click.option("--frame", type=click.IntRange(0), help="Open at this frame. [default: the first, or a finding's]")
@click.option("--browser", "row", metavar="ROW", help="Open in this row's browser. [default: your own]")
@click.option("--game", metavar="DIR_OR_URL", help="Show this build, not the config's.")
@click.option("--no-open", is_flag=True, help="Only print the URL.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free port]")
@click.option("--force", is_flag=True, help="Let a take-over keep play that differs from its golden.")
@flags.config
def view(
    name: str,
    frame: int | None,
    row: str | None,
    game: str | None,
    no_open: bool,
    port: int,
    force: bool,
    config_path: Path | None,
) -> None:
    """Watch a recording, step through it, or take over at any frame.

    NAME may also be the path of a recording's folder, such as a finding of `fuzz`.
    """
    import webbrowser

    from ghostplay.browsers.display import has_display
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.interactive.viewer import open_viewer
    from ghostplay.project import Project
    from ghostplay.reports.terminal import Terminal

    with (
        Project(Overrides(game).apply(load_config(config_path))) as project,
        Terminal(project.config.paths.results) as terminal,
        closing(open_viewer(project, name, terminal.say, frame, port, force)) as viewer,
        suppress(KeyboardInterrupt),
    ):
        terminal.say(f"The viewer is at {viewer.url} (Ctrl-C stops)")
        if row and not no_open:
            return _show_on(project, row, viewer.url)
        if not no_open and has_display():
            webbrowser.open(viewer.url)
        while True:
            time.sleep(1)


def _show_on(project: "Project", row: str, url: str) -> None:
    """Returns when the window is closed."""
    from ghostplay.browsers.launching import launch
    from ghostplay.errors import BadInput
    from ghostplay.replay.rows import launch_of

    (row,) = project.rows([row])
    if project.config.rows[row].remote:
        raise BadInput(f"The row {row!r} is remote, and has no window here. Choose a local one.")
    with closing(launch(launch_of(project.config, project.config.rows[row], headed=True))) as driver:
        driver.fill_window(url)
        while driver.alive():
            time.sleep(0.3)
