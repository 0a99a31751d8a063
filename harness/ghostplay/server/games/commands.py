"""Runs the config's `build`, and keeps the server that its `start` starts."""

import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.config.schema import Config
from ghostplay.errors import CouldNotRun

_START_SECONDS = 120
_SHOWN_LINES = 20


def run_command(command: str, folder: Path) -> None:
    process_group = ProcessGroup()
    try:
        if status := process_group.start(_in_shell(command), folder=folder).wait():
            raise process_group.error_with_output(
                f"`{command}` failed in {folder}, with status {status}.", _SHOWN_LINES
            )
    finally:
        process_group.clear()


class GameServer:
    """It is up from `start` to `close`. With no `start` in the config there is nothing to do."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._process_group: ProcessGroup | None = None

    def start(self) -> None:
        command, url = self._config.game.start, self._config.game.url
        if not command or not url:
            return
        if _is_listening(url):
            raise CouldNotRun(
                f"Something answers at {url} already, and it may serve another build than `{command}` would. "
                f"Stop it, or use it as it is with `--game {url}`."
            )
        self._process_group = process_group = ProcessGroup(gently=True)
        try:
            process_group.start(_in_shell(command), folder=self._config.path.parent)
            timeout = max(_START_SECONDS, self._config.replay.timeout)
            process_group.await_ready(f"`{command}`, the server for {url},", lambda: _is_listening(url), timeout)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._process_group:
            self._process_group.clear()


def prepare_game(config: Config) -> GameServer:
    """Build it and start it. The caller closes the result."""
    if config.game.build:
        run_command(config.game.build, config.path.parent)
    server = GameServer(config)
    server.start()
    return server


def _in_shell(command: str) -> list[str]:
    return [os.environ.get("COMSPEC", "cmd.exe"), "/c", command] if os.name == "nt" else ["/bin/sh", "-c", command]


def _is_listening(url: str) -> bool:
    parts = urlsplit(url)
    try:
        socket.create_connection((parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)), 1).close()
    except OSError:
        return False
    return True
