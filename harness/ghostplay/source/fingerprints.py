"""Finds the lines that have changed since the goldens were made. These keep a short hash of each line, and no text."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from ghostplay.source.files import MINIFIED_LENGTH, Position, SourceFile

Fingerprints = dict[str, bytes]
"""For each file's key, the hashes of its lines. A file that is not text counts as one line."""
_HASH_BYTES = 3
_MOST_LINES = 30_000
_NO_CODE = re.compile(r"\s*(//|/?\*(?![\w{ ]*\{)|<!--|$)")
# A bundler puts a digest into the names of its files.
_LAYOUT_AND_DIGESTS = re.compile(r"\s+|[.-][\w-]{8,20}(?=\.(?:js|css)\b)")


class Edited(NamedTuple):
    """A stretch of new or changed lines. For a removal it has the lines on either side, as far as there are any."""

    lines: list[Position]
    is_removal: bool = False


def fingerprints_of(files: Iterable[SourceFile], checksums: Mapping[str, int]) -> Fingerprints:
    """`checksums` are those of all other files. Past the limit, the largest sources get an empty entry."""
    found, room = {key: _short(checksum) for key, checksum in checksums.items()}, _MOST_LINES
    for file in sorted(files, key=lambda file: (len(file.lines), file.key)):
        hashes = _hashes(file)
        room -= len(hashes)
        found[file.key] = b"".join(hashes.values()) * (room >= 0)
    return dict(sorted(found.items()))


def changed_files(old: Fingerprints, checksums: Mapping[str, int]) -> list[str]:
    return [key for key, checksum in sorted(checksums.items()) if old.get(key) not in (None, _short(checksum))]


def edits_since(old: Fingerprints, files: Iterable[SourceFile]) -> Iterator[Edited]:
    known = {key: [held[at : at + _HASH_BYTES] for at in range(0, len(held), _HASH_BYTES)] for key, held in old.items()}
    for file in files if old else ():
        hashes = _hashes(file)
        lines, now = [Position(file, number) for number in hashes], list(hashes.values())
        before = known[file.key] if file.key in known else _renamed(known, set(now))
        if before == now or old.get(file.key) == b"":
            continue
        for kind, _, _, start, end in SequenceMatcher(None, before, now).get_opcodes():
            if kind == "delete" and lines:
                yield Edited(lines[max(0, start - 1) : start + 1], True)
            elif kind in ("replace", "insert"):
                yield Edited(lines[start:end])


def _renamed(known: dict[str, list[bytes]], now: set[bytes]) -> list[bytes]:
    return max(known.values(), key=lambda hashes: len(now.intersection(hashes)))


def _hashes(file: SourceFile) -> dict[int, bytes]:
    """By line number. Blank lines, comments and minified lines are left out."""
    return {
        number: _short(zlib.crc32(_LAYOUT_AND_DIGESTS.sub("", line).encode(errors="replace")))
        for number, line in enumerate(file.lines, 1)
        if len(line) <= MINIFIED_LENGTH and not _NO_CODE.match(line)
    }


def _short(checksum: int) -> bytes:
    return checksum.to_bytes(4)[:_HASH_BYTES]
