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
    breaking: Commits
    """The game still works, but the play ends otherwise until its input or its random numbers are edited."""
    broken: Commits
    """A feature that the play uses is gone, so no edit of the input brings its ending back."""
    tweaks: Commits
    """The play looks, sounds or scores differently on purpose, and still does all that it was recorded for."""
    ending: str
    """A JavaScript expression that says, after the last frame, how the play ended."""
