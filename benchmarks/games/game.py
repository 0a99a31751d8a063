"""What a game gives the benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from games.edits import Commits
from ghostplay.trace.schema import Trace


@dataclass(frozen=True)
class Game:
    name: str
    source: Path
    make_assets: Callable[[Path], None]
    build: Callable[[Path], None] | None
    play: Trace
    harmless: Commits
    """In this play, no frame looks or sounds different, and nothing else is sent, saved or thrown."""
    bugs: Commits
    """In this play, the player or the server meets each one."""
