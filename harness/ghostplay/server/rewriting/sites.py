"""Puts an inspection's probes into the game's own code, and says where in the source each *site* is.

A site's key is made from the text of its line, so two builds agree on it wherever that line has not changed.
"""

import hashlib
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from ghostplay.protocol.inspection import Site
from ghostplay.server.rewriting.blocks import library_spans
from ghostplay.server.rewriting.edits import Edit
from ghostplay.server.rewriting.slots import Found, find_slots
from ghostplay.server.rewriting.syntax import parse
from ghostplay.source.files import Position, Served, SourceFile

# As with `PROBE` in `blocks.py`, these do no harm where there is no runtime.
_STEP = b"0..__gs?.(%d)"
_VALUE = b"(0..__gv??((k,v)=>v))(%d,("
_KEY_BYTES = 6
_OWN_NAME = re.compile(r"(?:(?:async|function|static|get|set)\b[\s*]*(?=[\w$#]))*([\w$#]+)")
_DROPPED_NAME = re.compile(r"(?:async\s+)?function[\s*]+([\w$]+)")
_NAME_BEFORE = re.compile(r"([\w$#]+)\s*[:=]\s*(?:async\s*)?\(?\Z")
_HAS_CODE = re.compile(r"[\w\"'`/]")
_parsing = threading.Lock()


@dataclass(frozen=True)
class Instrumented:
    edits: list[Edit]
    sites: dict[int, Site]


def instrumented(served: Served, script: bytes, is_sparse: bool) -> Instrumented:
    """`script` is all that was served, or one of a page's. Only the first of several rows is to parse it."""
    with _parsing:
        return _instrumented(served, script, is_sparse) if served.own_files else Instrumented([], {})


@lru_cache(maxsize=256)
def _instrumented(served: Served, script: bytes, is_sparse: bool) -> Instrumented:
    tree, offset = parse(script), served.content.find(script)
    libraries = [] if served.map else library_spans(tree)

    def own_position(at: int) -> Position | None:
        position = None if any(start <= at < end for start, end in libraries) else served.position_at(offset + at)
        return position if position and not position.file.is_library else None

    start = max(served.first_own_offset() - offset, 0)
    slots, tokens = find_slots(tree, script, start, is_sparse)
    placed = [
        (found, position)
        for found in slots
        if (position := Position(served.own_files[0], 1) if found.kind == "script" else own_position(_place(found)))
    ]
    keys, names = list(_keys(placed, served.itself)), list(_function_names(placed, own_position))
    lines = _lines(placed, [(at, position) for at in tokens if (position := own_position(at))])
    sites = {
        key: Site(found.kind, position, *name, tuple(lines[index]))
        for index, ((found, position), key, name) in enumerate(zip(placed, keys, names, strict=True))
    }
    return Instrumented(_edits([found for found, _ in placed], keys), sites)


def _place(found: Found) -> int:
    return found.slot.condition[0] if found.kind == "branch" else found.slot.span[0]


def _edits(slots: list[Found], keys: list[int]) -> list[Edit]:
    """At one place, all that ends there is closed from the inside out, before anything is opened."""
    parts = []
    for rank, ((kind, slot, _), key) in enumerate(zip(slots, keys, strict=True), 1):
        at, text = slot.opening
        parts.append((at, rank, text % ((_VALUE if kind == "value" else _STEP) % key)))
        if slot.closing is not None:
            parts.append((slot.closing, -rank, b"))" if kind == "value" else b")"))
    return [(at, at, text) for at, _, text in sorted(parts)]


def _keys(placed: list[tuple[Found, Position]], script: SourceFile) -> Iterator[int]:
    seen: Counter[tuple[object, ...]] = Counter()

    @cache
    def line_digest(file: SourceFile, line: int) -> bytes:
        return hashlib.sha1(repr((file.key.split("/")[-2:], file.line(line).split())).encode()).digest()

    for found, position in placed:
        name = found.kind, script.key if found.kind == "script" else line_digest(position.file, position.line)
        seen[name] += 1
        yield int.from_bytes(hashlib.sha1(repr((name, seen[name])).encode()).digest()[:_KEY_BYTES])


def _function_names(
    placed: list[tuple[Found, Position]], own_position: Callable[[int], Position | None]
) -> Iterator[tuple[str, bool]]:
    """Names are read from the source. A function that has none goes by that of the one around it."""
    around: list[tuple[int, str]] = []
    for found, position in placed:
        while around and around[-1][0] <= found.slot.span[0]:
            around.pop()
        outer, name = around[-1][1] if around else "", None
        if found.kind == "function":
            named = own_position(found.name) if found.name is not None else None
            text, column = position.file.line(position.line), position.column - 1
            name = named and _OWN_NAME.match(named.file.line(named.line), named.column - 1)
            # A minifier drops a name that nothing uses.
            name = name or _DROPPED_NAME.match(text, column) or _NAME_BEFORE.search(text, max(0, column - 80), column)
            around.append((found.slot.span[1], outer := name[1] if name else outer))
        yield outer, found.kind == "function" and not name


def _lines(placed: list[tuple[Found, Position]], tokens: list[tuple[int, Position]]) -> dict[int, list[Position]]:
    """For each site's index. A line runs as often as the innermost site around its first token."""
    firsts: dict[tuple[str, int], tuple[int, Position]] = {}
    around: list[int] = []
    waiting = [index for index in reversed(range(len(placed))) if placed[index][0].kind != "value"]
    for at, position in tokens:
        while waiting and placed[waiting[-1]][0].slot.span[0] <= at:
            around.append(waiting.pop())
        while around and placed[around[-1]][0].slot.span[1] <= at:
            around.pop()
        known = firsts.get(line := (position.file.key, position.line))
        if around and (not known or position.column < known[1].column):
            firsts[line] = around[-1], position
    lines: dict[int, list[Position]] = defaultdict(list)
    for index, position in firsts.values():
        lines[index] += [position._replace(column=1)] * bool(_HAS_CODE.search(position.text))
    return lines
