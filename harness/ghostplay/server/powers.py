"""Sends `a ** b` to the runtime's portable pow. Engines differ on a quarter of all cubes, and no script can replace
an operator.

Its operands can be any expressions, so this takes a parser. Most scripts are spared that by a quick search,
and a bundle is parsed only around each operator.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from ghostplay.server.lexer import Edit, blanked, edited

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# A worklet has no runtime, and native mode offers no pow.
_CALL = b"(globalThis.__ghostplayPow??((a,b)=>a**b))("
# Not a comment's border, and not a square or a whole power of 2, which are exact everywhere.
_CANDIDATE = re.compile(
    rb"\*\*(?<![/*]\*\*)(?![*/])(?! ?2(?![\w.]| ?\*\*))"
    rb"(?!(?:(?<=[^\w$.]2\*\*)|(?<=[^\w$.]2 \*\*)) ?-?\d+(?![\w.]| ?\*\*))"
)
_IN_COMMENT = re.compile(rb"\s*(?:\* |//)")
# What `**=` assigns to is written twice, so it must have no effects of its own.
_PLAIN_TARGET = re.compile(rb"[\w$#.\[\]]+")
# A bracket, or a mark that binds less tightly than `**`. An operand holds one of those only between brackets.
_MARK = re.compile(rb"[][(){},;:=&|<>]|\?(?!\.\D)")
_MARK_BACKWARDS = re.compile(rb"[][(){},;:=&|<>]|(?<!\D\.)\?")
_REACH = 2000


def rewrite_powers(source: bytes) -> bytes:
    """Every line keeps its number."""
    places = [found.start() for found in _CANDIDATE.finditer(source)]
    if all(_IN_COMMENT.match(source, source.rfind(b"\n", 0, place) + 1) for place in places):
        return source
    code, whole = blanked(source, places[-1] + _REACH), cache(lambda: _parse(source))
    edits: list[Edit] = []
    for place in places:
        if code[place] == source[place]:
            nearby = _edits_around(source, code, place)
            edits += _edits(source, whole(), 0, place) if nearby is None else nearby
    return edited(source, edits)


def _edits_around(source: bytes, code: bytes, place: int) -> list[Edit] | None:
    """From the stretch that holds both operands. None if only the whole script can tell."""
    is_assignment = code[place + 2 : place + 3] == b"="
    before = _free_length(code[max(0, place - _REACH) : place][::-1], _MARK_BACKWARDS, b")]}", b",;:=&|<>?")
    after = _free_length(code[place : place + _REACH], _MARK, b"([{", b",;" if is_assignment else b",;:=&|<>?")
    start = place - before
    if _REACH in (before, after) or (tree := _parse(source[start : place + after])).has_error:
        return None
    edits = _edits(source, tree, start, place)
    # Out of its place, the object in `{a: 1}[key] ** 3` reads as a block.
    operand = min((edit[0] for edit in edits), default=start)
    return None if code[start:operand].rstrip().endswith(b"}") else edits


def _free_length(code: bytes, marks: re.Pattern[bytes], opening: bytes, stops: bytes) -> int:
    """How far it is to the first of `stops` outside brackets, or to the bracket that closes around it all."""
    depth = 0
    for found in marks.finditer(code):
        if found[0] in b"()[]{}":
            depth += 1 if found[0] in opening else -1
        if depth < 0 or (depth == 0 and found[0] in stops):
            return found.start()
    return len(code)


def _edits(source: bytes, tree: "Node", start: int, place: int) -> list[Edit]:
    """`tree` is of the source from `start` on."""
    operator = tree.descendant_for_byte_range(place - start, place - start + 2)
    if not operator or operator.type not in ("**", "**=") or not operator.parent or operator.parent.has_error:
        return []
    first, last = (start + at for at in operator.parent.byte_range)
    if operator.type == "**":
        return [(first, first, _CALL), (place, place + 2, b","), (last, last, b")")]
    target = source[first:place].strip()
    is_plain = _PLAIN_TARGET.fullmatch(target)
    return [(place, place + 3, b"=" + _CALL + target + b","), (last, last, b")")] if is_plain else []


def _parse(source: bytes) -> "Node":
    from tree_sitter import Parser

    return Parser(_javascript()).parse(source).root_node


@cache
def _javascript() -> "Language":
    import tree_sitter_javascript
    from tree_sitter import Language

    return Language(tree_sitter_javascript.language())
