"""Decides who unpacks a script, Wasm or data file that a build has left as `.gz` or `.br`.

Some builds expect the host to send Content-Encoding, so that the browser does it. Others are made for hosts that
cannot, and do it themselves.
"""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from werkzeug import Request

_UNITY_MARK = b"UnityWeb Compressed Content"
_HEAD_BYTES = 512
_CODE = (".html", ".htm", ".js", ".mjs", ".cjs")
# Minifying leaves these in an unpacker's exports and messages, or in the name of the browser's own.
_UNPACKER_WORDS = (b"decompress", b"inflate", b"gunzip", b"ungzip", b"pako", b"fflate", b"brotli", b"gzip", b"zlib")


def game_unpacks(path: Path, request: Request, root: Path, results: Path) -> bool:
    """`root` is the game's folder, in which `results` is no part of the game."""
    # A script element or a worker cannot unpack. Beyond loopback, browsers do not say who asks.
    unsaid = "script" if path.stem.endswith(_CODE) else "empty"
    if request.headers.get("Sec-Fetch-Dest", unsaid) != "empty" or _is_unity(path):
        return False
    return any(_has_unpacker(file, file.stat().st_mtime_ns) for file in _code_files(root, results))


def _is_unity(path: Path) -> bool:
    """Its loader names both formats in its complaints, but unpacks only files that are named `.unityweb`."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return _UNITY_MARK in head or any(any(path.parent.glob(name)) for name in ("*.loader.js", "*.framework.js*"))


def _code_files(root: Path, results: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        inner[:] = [
            name for name in inner if name[0] != "." and name != "node_modules" and Path(folder, name) != results
        ]
        yield from filter(Path.is_file, (Path(folder, name) for name in names if name.endswith(_CODE)))


@lru_cache(maxsize=1024)
def _has_unpacker(file: Path, modified: int) -> bool:
    code = file.read_bytes().lower()
    return any(word in code for word in _UNPACKER_WORDS)
