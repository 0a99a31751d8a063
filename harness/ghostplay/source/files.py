"""The files of a game's source, and the served scripts that were made from them."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ghostplay.source.maps import Place, SourceMap

_LINE_END = r"\r\n?|\n"
_WIDE = re.compile(rb"[\xc2-\xf4][\x80-\xbf]+")
_LIBRARY = re.compile(
    r"""(^|/)(node_modules|bower_components|vendors?|third.?party|\.yarn|@vite|@id|@react-refresh)([/.-]|$)
    | ^(?!(.*/)?src/)(.*/)?libs?/
    | ^(webpack|vite|\(webpack\))/
    | (^|/)(jquery|phaser|pixi|three|babylon|howler|matter|lodash|underscore|createjs|easeljs|melonjs|p5|modernizr)
      ([.-](min|module|core|esm|slim|v?\d[\d.]*))*\.m?js$""",
    re.IGNORECASE | re.VERBOSE,
)
MINIFIED_LENGTH = 500
"""Nobody wrote a line that is longer."""


def is_library(path: str) -> bool:
    return bool(_LIBRARY.search(path.lstrip("/")))


@dataclass(frozen=True)
class SourceFile:
    key: str
    """Its path as the game's server or the map has it, which does not depend on where the build lies."""
    name: str
    """Its path from the config's folder, if it is found there. Otherwise it is the key."""
    text: str = field(repr=False)
    is_library: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return re.split(_LINE_END, self.text)

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


class Position(NamedTuple):
    file: SourceFile
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}"

    @property
    def text(self) -> str:
        """Its line, or the stretch that it starts in a minified one."""
        text = self.file.line(self.line)
        return text if len(text) <= MINIFIED_LENGTH else text[self.column - 1 : self.column + 80]

    @property
    def whole_line(self) -> "Position":
        return self._replace(column=1) if len(self.file.line(self.line)) <= MINIFIED_LENGTH else self


@dataclass(frozen=True)
class Served:
    """A script, a page or a style sheet, as the game's server gives it."""

    content: bytes = field(repr=False)
    itself: SourceFile
    map: SourceMap | None = None
    sources: tuple[SourceFile, ...] = ()
    """One for each of the map's."""

    @property
    def own_files(self) -> list[SourceFile]:
        return [file for file in self.sources or [self.itself] if not (file.is_library or self.itself.is_library)]

    def locate(self, place: Place) -> Position | None:
        """There is none for code that a bundler has added."""
        if not self.map:
            return Position(self.itself, *place)
        found = self.map.original(place)
        return found and Position(self.sources[found[0]], *found[1])

    def position_at(self, offset: int) -> Position | None:
        line = bisect_right(self._line_starts, offset)
        return self.locate((line, 1 + self._units(offset) - self._units(self._line_starts[line - 1])))

    def first_own_offset(self) -> int:
        """No code of the game's own comes before it."""
        own = {index for index, file in enumerate(self.sources) if not file.is_library}
        line, column = (self.map and self.map.first_place(own)) or (1, 1)
        return self._line_starts[min(line, len(self._line_starts)) - 1] + max(0, column - 1)

    def _units(self, offset: int) -> int:
        starts, spare = self._wide
        return offset - spare[bisect_left(starts, offset)]

    @cached_property
    def _line_starts(self) -> list[int]:
        first = 3 * self.content.startswith(b"\xef\xbb\xbf")
        return [first, *(end.end() for end in re.finditer(_LINE_END.encode(), self.content))]

    @cached_property
    def _wide(self) -> tuple[list[int], list[int]]:
        """Where each character of several bytes starts, and by how much the bytes so far outnumber the units."""
        found = [] if self.content.isascii() else list(_WIDE.finditer(self.content))
        return [one.start() for one in found], [0, *accumulate(min(len(one[0]) - 1, 2) for one in found)]
