"""Keeps a profile in which Firefox has started once and shown no page. In a copy of it, Firefox starts twice as fast.

It is only ever a shortcut: where it is missing, damaged or cannot be written, Firefox starts in an empty profile.
"""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ghostplay import files

# Preferences come from each launch alone.
_LEFT_OUT = shutil.ignore_patterns("prefs.js", "user.js", "chrome", "*lock", "sessionstore*")
# Firefox writes its version here, and throws its caches away if that has changed.
_VERSION = "compatibility.ini"
# A user may have no home folder, which is a RuntimeError.
_TROUBLES = (OSError, RuntimeError)


def _folder(executable: str) -> Path:
    return files.cache_folder() / "firefox" / hashlib.sha256(executable.encode()).hexdigest()[:16]


def is_wanted(executable: str) -> bool:
    """Whether there is none yet, and one could be kept."""
    with suppress(*_TROUBLES):
        folder = _folder(executable)
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder.parent):
            return not folder.exists()
    return False


def keep(executable: str, profile: Path) -> None:
    with suppress(*_TROUBLES), tempfile.TemporaryDirectory(dir=_folder(executable).parent) as draft:
        shutil.copytree(profile, Path(draft, "profile"), ignore=_LEFT_OUT).rename(_folder(executable))


def copy_to(profile: Path, executable: str) -> None:
    try:
        shutil.copytree(_folder(executable), profile)
    except _TROUBLES:
        shutil.rmtree(profile, ignore_errors=True)
        profile.mkdir()


def drop_if_outdated(executable: str, profile: Path) -> None:
    """`profile` is a copy in which today's Firefox has started."""
    with suppress(*_TROUBLES):
        if not files.holds(_folder(executable) / _VERSION, (profile / _VERSION).read_bytes()):
            shutil.rmtree(_folder(executable))
