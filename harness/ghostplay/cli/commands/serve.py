"""`serve`."""

import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urljoin

import click

from ghostplay.cli import flags


@click.command()
@flags.config
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free port]")
def serve(config_path: Path | None, port: int) -> None:
    """Serve the game as it is, to play."""
    from ghostplay.config.file import load_config
    from ghostplay.server.games import base_path, game_factory
    from ghostplay.server.games.commands import prepare_game
    from ghostplay.server.listener import Listener

    config = load_config(config_path)
    with (
        closing(prepare_game(config)),
        closing(Listener(game_factory(config)(), port=port)) as listener,
        suppress(KeyboardInterrupt),
    ):
        click.echo(f"Play at {listener.origin}{urljoin(base_path(config), config.game.first_page)} (Ctrl-C stops)")
        # On Windows, Ctrl-C does not end a wait that has no timeout.
        while True:
            time.sleep(1)
