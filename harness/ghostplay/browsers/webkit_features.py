"""Turns on what Safari has and WebKitGTK leaves off. A MiniBrowser does not start with a feature that it lacks."""

import hashlib
import subprocess
from contextlib import suppress
from pathlib import Path

from ghostplay import files
from ghostplay.errors import CouldNotRun

# An engine that draws in a worker stays blank without this.
_WANTED = ["AllowWebGLInWorkers"]
# A user may have no home folder, which is a RuntimeError.
_TROUBLES = (OSError, RuntimeError, CouldNotRun, subprocess.SubprocessError)


def feature_flags(executable: str, env: dict[str, str], timeout: float) -> list[str]:
    known = _listing(executable, env, timeout).split()
    return [f"--features=+{name}" for name in _WANTED if name.encode() in known]


def _listing(executable: str, env: dict[str, str], timeout: float) -> bytes:
    """Asking takes a quarter as long as a start, so each build's answer is kept in the cache folder."""
    with suppress(*_TROUBLES):
        return _kept(executable).read_bytes()
    listing = b""
    with suppress(*_TROUBLES):
        command = [executable, "--features=help"]
        listing = subprocess.run(command, env=env, capture_output=True, timeout=timeout, check=True).stdout
        files.replace(_kept(executable), listing)
    return listing


def _kept(executable: str) -> Path:
    build = f"{executable} {Path(executable).stat().st_mtime_ns}"
    return files.cache_folder() / "webkit" / hashlib.sha256(build.encode()).hexdigest()[:16]
