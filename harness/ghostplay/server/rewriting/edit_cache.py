"""Keeps the edits of large scripts in the user's cache folder, since parsing a bundle takes longer than a replay.

The cache is only ever a shortcut: an entry that is missing, damaged or cannot be written is worked out again.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from ghostplay import files
from ghostplay.errors import GhostplayError
from ghostplay.server.rewriting.edits import Edit

MOST_ENTRIES = 100
_LARGEST_ENTRY = 1 << 18
_SEAL_BYTES = 32
_REWRITER = ("scripts.py", "powers.py", "syntax.py", "edits.py", "edit_cache.py")
_PARSER = ("tree_sitter", "tree_sitter_javascript")
# A user may have no home folder, which is a RuntimeError.
_TROUBLES = (OSError, RuntimeError, GhostplayError)


def cached_edits(source: bytes, find: Callable[[], tuple[Edit, ...]]) -> tuple[Edit, ...]:
    name = None
    with suppress(*_TROUBLES):
        name = hashlib.sha256(_version() + hashlib.sha256(source).digest()).hexdigest()
        if (kept := _read(_folder() / name)) is not None:
            return kept
    edits = find()
    if name:
        with suppress(*_TROUBLES):
            _write(_folder() / name, edits)
    return edits


def _folder() -> Path:
    return files.cache_folder() / "edits"


@cache
def _version() -> bytes:
    """Changes with the rewriter's code, and whenever the parser is installed anew."""
    code = b"".join(Path(__file__).with_name(name).read_bytes() for name in _REWRITER)
    installed = [Path(spec.origin).stat().st_ctime_ns for spec in map(find_spec, _PARSER) if spec and spec.origin]
    return hashlib.sha256(code + str(installed).encode()).digest()


def _seal(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def _read(path: Path) -> tuple[Edit, ...] | None:
    entry = files.read_bytes(path, _SEAL_BYTES + _LARGEST_ENTRY, "")
    if entry[:_SEAL_BYTES] != _seal(path, body := entry[_SEAL_BYTES:]):
        return None
    with suppress(OSError):
        os.utime(path)
    return msgspec.msgpack.decode(body, type=tuple[Edit, ...])


def _write(path: Path, edits: tuple[Edit, ...]) -> None:
    if len(body := msgspec.msgpack.encode(edits)) > _LARGEST_ENTRY:
        return
    files.replace(path, _seal(path, body) + body)
    for unused in sorted(path.parent.iterdir(), key=lambda entry: entry.stat().st_mtime_ns)[:-MOST_ENTRIES]:
        unused.unlink(missing_ok=True)
