"""Script files. A recording remembers the one that played it, so that it can be recorded again."""

import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ghostplay import files, limits
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.recorder.author import Author
from ghostplay.recorder.script import Script
from ghostplay.replay.recordings import Recording

_NOTE = "script.txt"


@dataclass(frozen=True)
class ScriptFile:
    """It defines one of the two functions."""

    path: Path
    play: Script | None
    author: Callable[[Author], object] | None


def load_script(path: Path) -> ScriptFile:
    # As for `python script.py`, its neighbours can be imported.
    sys.path.insert(0, str(path.absolute().parent))
    try:
        names = runpy.run_path(str(path))
    except Exception as error:
        raise BadInput(f"{path} could not be loaded: {type(error).__name__}: {error}") from error
    play, author = (found if callable(found := names.get(name)) else None for name in ("play", "author"))
    if not play and not author:
        raise BadInput(f"{path} must define `play(page)` or `author(game)`.")
    return ScriptFile(path, play, None if play else author)


def remember_script(config: Config, recording: Recording, script: Path) -> None:
    """One outside the project would be missing on another machine."""
    home = config.path.parent.resolve()
    if script.resolve().is_relative_to(home):
        files.replace(recording.folder / _NOTE, f"{script.resolve().relative_to(home).as_posix()}\n".encode())


def script_of(config: Config, recording: Recording) -> Path | None:
    if not (note := recording.folder / _NOTE).exists():
        return None
    home = config.path.parent.resolve()
    script = (home / files.read_text(note, limits.CONFIG_BYTES, "Delete it.").strip()).resolve()
    if not script.is_relative_to(home) or script.suffix != ".py" or not script.is_file():
        raise BadInput(f"{note} names {script}, which is not a Python file of this project. Mend it, or delete it.")
    return script
