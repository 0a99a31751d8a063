"""Reads source maps."""

from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

Place = tuple[int, int]
"""A line and a column, both from 1. Engines and maps count a column in UTF-16 units."""
_DIGITS = {digit: at for at, digit in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")}
_GUARD = b")]}'"


class _Offset(Struct):
    line: int
    column: int


class _Section(Struct):
    offset: _Offset
    map: "_File"


class _File(Struct, rename="camel"):
    sources: list[str | None] = []
    sources_content: list[str | None] | None = None
    source_root: str | None = None
    mappings: str = ""
    ignore_list: list[int] = []
    older_ignore_list: list[int] = msgspec.field(default_factory=list, name="x_google_ignoreList")
    sections: list[_Section] = []


class MappedSource(NamedTuple):
    url: str
    text: str | None
    is_ignored: bool
    """The bundler knows it to be a library's."""


class SourceMap:
    def __init__(self, file: _File) -> None:
        self.sources: list[MappedSource] = []
        self._parts: list[tuple[_Section, int]] = []
        for section in file.sections or [_Section(_Offset(0, 0), file)]:
            part = section.map
            self._parts.append((section, len(self.sources)))
            root, texts = (part.source_root or "").removesuffix("/"), dict(enumerate(part.sources_content or ()))
            ignored = {*part.ignore_list, *part.older_ignore_list}
            self.sources += [
                MappedSource(f"{root}/" * bool(root) + (url or ""), texts.get(index), index in ignored)
                for index, url in enumerate(part.sources)
            ]

    def original(self, place: Place) -> tuple[int, Place] | None:
        """The index of the source that a place comes from, and the place there."""
        index = bisect_right(self._segments, place, key=lambda segment: segment[0])
        if not index:
            return None
        start, source, original = self._segments[index - 1]
        return (source, original) if start[0] == place[0] and 0 <= source < len(self.sources) else None

    def first_place(self, sources: Container[int]) -> Place | None:
        return next((place for place, source, _ in self._segments if source in sources), None)

    @cached_property
    def _segments(self) -> list[tuple[Place, int, Place]]:
        """Only a place that is asked for pays for decoding them."""
        return sorted(segment for section, first in self._parts for segment in _decoded(section, first))


@lru_cache(maxsize=8)
def read_map(data: bytes) -> SourceMap | None:
    """None for anything else, such as the page with which a dev server answers every unknown address."""
    try:
        text = (data.partition(b"\n")[2] if data.startswith(_GUARD) else data).decode("utf-8-sig")
        found = SourceMap(msgspec.json.decode(text, type=_File))
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return None
    return found if found.sources else None


def _decoded(section: _Section, source: int) -> Iterator[tuple[Place, int, Place]]:
    """Each segment's place, the index of its source, and its place there. The bundler's own code has the index -1."""
    line_there = column_there = 1
    for index, segments in enumerate(section.map.mappings.split(";")):
        line, column = section.offset.line + index + 1, 1 + section.offset.column * (index == 0)
        for steps in filter(None, map(_numbers, segments.split(","))):
            column += steps[0]
            if len(steps) < 4:
                yield (line, column), -1, (0, 0)
                continue
            source, line_there, column_there = source + steps[1], line_there + steps[2], column_there + steps[3]
            yield (line, column), source, (line_there, column_there)


@lru_cache(maxsize=1 << 16)
def _numbers(segment: str) -> tuple[int, ...]:
    """Each digit has five bits of a number, the lowest first, and one that says whether more follow."""
    numbers, value, shift = [], 0, 0
    for digit in (_DIGITS.get(letter, 0) for letter in segment[:64]):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return tuple(numbers)
