"""Turns positions in the pages and scripts that were served back into positions in the user's files."""

import codecs
import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from ghostplay.protocol.batch import Batch
from ghostplay.server.rewriting.edits import Edit
from ghostplay.source.build import IN_STACK
from ghostplay.source.maps import Place


class Shift(NamedTuple):
    """Where an edit starts and ends in what was served, and where in the user's file."""

    served_start: Place
    served_end: Place
    start: Place
    end: Place
    adds_tags: bool


_MOST_REDIRECTS = 20
# WebKit's stacks leave out the query.
_ANY_QUERY = "?*"


class Positions:
    def __init__(self, files: dict[str, str]) -> None:
        """`files` outlives the run, as does a script that the browser has cached."""
        self._files = files
        self.charsets: dict[str, str] = {}
        """The encoding of each page, by its URL."""

    def served(self, target: str, shifts: list[Shift]) -> None:
        self._keep(target, shifts)

    def redirected(self, target: str, to: str) -> None:
        """A stack may name a script by the URL that was first asked for."""
        self._keep(target, to)

    def _keep(self, target: str, known: list[Shift] | str) -> None:
        for name in (target, target.partition("?")[0] + _ANY_QUERY):
            self._files[_key(name)] = msgspec.json.encode(known).decode()

    def restore(self, batch: Batch) -> None:
        """Correct the positions in a batch's stacks."""
        for error in batch.errors:
            error.stack = self.restored(error.stack)
        batch.effects = [replace(effect, stack=self.restored(effect.stack)) for effect in batch.effects]
        if batch.failure:
            batch.failure = self.restored(batch.failure)

    def restored(self, stack: str) -> str:
        return IN_STACK.sub(self._restored, stack)

    def _restored(self, found: re.Match[str]) -> str:
        line, column = original(self._shifts(found[1]), (int(found[2]), int(found[3] or 1)))
        return f"{found[1]}:{line}:{column}" if found[3] else f"{found[1]}:{line}"

    def _shifts(self, target: str) -> list[Shift]:
        for _ in range(_MOST_REDIRECTS):
            kept = self._files.get(_key(target)) or self._files.get(_key(target + _ANY_QUERY), "[]")
            if not isinstance(known := _decoded_shifts(kept), str):
                return known
            target = known
        return []


@lru_cache(maxsize=16)
def _decoded_shifts(kept: str) -> list[Shift] | str:
    known: list[Shift] | str = msgspec.json.decode(kept, type=list[Shift] | str)
    return known


def _key(target: str) -> str:
    return "positions " + unquote(target.partition("#")[0]).removesuffix("?")


def original(shifts: list[Shift], place: Place) -> Place:
    if not (index := bisect(shifts, place, key=lambda shift: shift.served_start)):
        return place
    _, served_end, start, end, adds_tags = shifts[index - 1]
    if place < served_end:
        # No code runs in our tags. Such a position is a handler's, whose columns some engines count from its own start.
        return place if adds_tags else start
    if place[0] == served_end[0]:
        return end[0], end[1] + place[1] - served_end[1]
    return end[0] + place[0] - served_end[0], place[1]


@lru_cache(maxsize=256)
def script_shifts(source: bytes, edits: tuple[Edit, ...], charset: str | None) -> list[Shift]:
    return shifts_of(source, edits, charset or "utf-8", "\n\u2028\u2029")


def shifts_of(source: bytes, edits: tuple[Edit, ...], charset: str, line_ends: str = "\n") -> list[Shift]:
    """`edits` are in order."""
    done = len(codecs.BOM_UTF8) if source.startswith(codecs.BOM_UTF8) else 0
    charset = "utf-8" if done else charset

    def extent(data: bytes) -> Place:
        """Its count of line ends, and the length of its last line."""
        text = _decoded(data, charset)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        last = text[max(map(text.rfind, line_ends)) + 1 :]
        return sum(map(text.count, line_ends)), len(last.encode("utf-16-le", "replace")) // 2

    shifts, served, own = [], (1, 1), (1, 1)
    for start, end, text in _narrowed(source, edits):
        between = extent(source[done:start])
        served_start, own_start = _after(served, between), _after(own, between)
        served, own, done = _after(served_start, extent(text)), _after(own_start, extent(source[start:end])), end
        shifts.append(Shift(served_start, served, own_start, own, text.startswith(b"<")))
    return shifts


def _after(place: Place, extent: Place) -> Place:
    lines, length = extent
    return place[0] + lines, length + (1 if lines else place[1])


def _narrowed(source: bytes, edits: tuple[Edit, ...]) -> Iterator[Edit]:
    """Without what each edit leaves as it was at either end."""
    for start, end, text in edits:
        head = _shared_length(source[start:end], text)
        tail = _shared_length(source[start + head : end][::-1], text[head:][::-1])
        yield start + head, end - tail, text[head : len(text) - tail]


def _shared_length(one: bytes, other: bytes) -> int:
    length = min(len(one), len(other))
    return next((at for at in range(length) if one[at] != other[at]), length)


def _decoded(data: bytes, charset: str) -> str:
    try:
        return data.decode(charset, "replace")
    except (LookupError, ValueError):
        return data.decode("latin-1")
