"""One build of the game, which is asked for its files and their source maps only when a position is needed."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import urlopen

from ghostplay import limits
from ghostplay.source.files import MINIFIED_LENGTH, Position, Served, SourceFile, is_library
from ghostplay.source.maps import MappedSource, SourceMap, read_map

Fetch = Callable[[str], bytes | None]
"""Gives what the game's server has at a path and query."""
IN_STACK = re.compile(r"(?<![^\s(@])(/[^\s<]*?):(\d{1,9})(?::(\d{1,9}))?(?![^\s),])")
"""A position in a stack, from whose URLs the page has taken its origin."""
_MAP_COMMENT = re.compile(rb"/[/*][#@] sourceMappingURL=([^\s*]+)\s*(?:\*/\s*)?(?:\n//[#@] .*\s*)*\Z")
_SCHEME = re.compile(r"^(?:[a-z-]+://[^/]*|/@fs(?=/))")
_RUNTIME = "/__ghostplay/"


class Build:
    def __init__(self, fetch: Fetch, home: Path, folders: Callable[[], Sequence[Path]]) -> None:
        """Files are named from `home`, and looked for in `folders`."""
        self._fetch, self._home, self._folders = fetch, home, folders
        self._served: dict[str, Served] = {}

    def served(self, target: str, content: bytes | None = None) -> Served:
        """`content` saves asking for it again."""
        if target not in self._served or content not in (None, self._served[target].content):
            content = (self._fetch(target) or b"") if content is None else content
            path = unquote(urlsplit(target).path)
            itself = self._file(path + "index.html" * path.endswith("/"), content.decode("utf-8-sig", "replace"))
            base, found = self._map_of(target, content)
            sources = tuple(self._mapped(base, source) for source in found.sources) if found else ()
            self._served[target] = Served(content, itself, found, sources)
        return self._served[target]

    def own_files(self, targets: Iterable[str]) -> list[SourceFile]:
        """The source that these were made from, without libraries."""
        wanted = (target for target in sorted(targets) if not is_library(urlsplit(target).path))
        return list({file.key: file for target in wanted for file in self.served(target).own_files}.values())

    def asset(self, path: str) -> SourceFile:
        """A file that is not text."""
        return self._file(path, "")

    def own_positions(self, stack: str) -> list[Position]:
        """The calls that the game's own code made, the innermost first."""
        found = (self._position(call) for call in IN_STACK.finditer(stack) if not is_library(urlsplit(call[1]).path))
        return list(dict.fromkeys(at for at in found if at and not at.file.is_library))

    def in_source(self, text: str) -> str:
        """With each position of a stack in the source, and the game's own calls before those of libraries."""

        def mapped(call: re.Match[str]) -> str:
            at = self._position(call) if not call[1].startswith(_RUNTIME) and self.served(call[1]).map else None
            return f"{at}:{at.column}" if at else call[0]

        lines = text.split("\n")
        places = [at for at, line in enumerate(lines) if IN_STACK.search(line)]
        calls = sorted((lines[at] for at in places), key=lambda line: not self.own_positions(line))
        for at, call in zip(places, calls, strict=True):
            lines[at] = IN_STACK.sub(mapped, call)
        return "\n".join(lines)

    def _position(self, call: re.Match[str]) -> Position | None:
        return None if call[1].startswith(_RUNTIME) else self.served(call[1]).locate((int(call[2]), int(call[3] or 1)))

    def _map_of(self, target: str, content: bytes) -> tuple[str, SourceMap | None]:
        """The map, and the address from which its sources count. A minified script's may lie beside it unannounced."""
        comment = _MAP_COMMENT.match(content, max(0, content.rfind(b" sourceMappingURL=") - 3))
        path = urlsplit(target).path
        if comment and comment[1].startswith(b"data:"):
            try:
                with urlopen(comment[1].decode()) as inline:
                    return path, read_map(inline.read())
            except (OSError, ValueError):
                return path, None
        if not comment and not (path.endswith("js") and max(map(len, content.split(b"\n"))) > MINIFIED_LENGTH // 4):
            return path, None
        # No other host is asked. A map that is meant for one may lie here too.
        is_here = comment and not re.match(rb"//|\w+:", comment[1])
        address = urljoin(path, comment[1].decode(errors="replace")) if comment and is_here else f"{path}.map"
        return address, read_map(self._fetch(address) or b"")

    def _mapped(self, base: str, source: MappedSource) -> SourceFile:
        url = unquote(source.url.replace("\\", "/").partition("?")[0])
        path = posixpath.join(posixpath.dirname(unquote(base)), _SCHEME.sub("", url))
        if source.is_ignored or is_library(url.partition("://")[2].partition("/")[2] or url) or "\0" in url:
            return SourceFile(key := _key_of(path), key, "", True)
        return self._file(path, source.text)

    def _file(self, path: str, text: str | None) -> SourceFile:
        key = _key_of(path)
        # A map is the game's data, so it may name only what lies in the project and is not hidden.
        places = (folder / part for folder in self._folders() for part in (path.lstrip("/"), key, path))
        inside = (at for at in map(Path, map(os.path.realpath, places)) if at.is_relative_to(self._home))
        found = next((at for at in inside if os.path.isfile(at) and "/." not in self._name(at, "/")), None)  # noqa: PTH113
        if text is None:
            is_small = found and found.stat().st_size <= limits.SOURCE_BYTES
            data = found.read_bytes() if found and is_small else self._fetch(f"/{key}")
            text = (data or b"").decode("utf-8-sig", "replace")
        return SourceFile(key, self._name(found) if found else key, text, is_library(key))

    def _name(self, path: Path, prefix: str = "") -> str:
        return prefix + path.relative_to(self._home).as_posix()


def _key_of(path: str) -> str:
    return posixpath.normpath("/" + path.replace("\0", "").lstrip("/")).lstrip("/")
