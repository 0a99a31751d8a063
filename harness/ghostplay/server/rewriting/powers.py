"""Sends `a ** b` to the runtime's portable pow. Engines differ on a quarter of all cubes, and no script can replace
an operator.
"""

import re
from typing import TYPE_CHECKING

from ghostplay.server.rewriting.edits import Edit

if TYPE_CHECKING:
    from tree_sitter import Node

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


def power_candidates(source: bytes) -> list[int]:
    """Where an operator may be. Most scripts have no such place, and need no parsing."""
    places = [found.start() for found in _CANDIDATE.finditer(source)]
    return [] if all(_IN_COMMENT.match(source, source.rfind(b"\n", 0, place) + 1) for place in places) else places


def power_edits(source: bytes, tree: "Node", place: int) -> list[Edit]:
    """There are none unless an operator is at `place`. Every line keeps its number."""
    operator = tree.descendant_for_byte_range(place, place + 2)
    if not operator or operator.type not in ("**", "**=") or not operator.parent or operator.parent.has_error:
        return []
    first, last = operator.parent.byte_range
    if operator.type == "**":
        return [(first, first, _CALL), (place, place + 2, b","), (last, last, b")")]
    target = source[first:place].strip()
    is_plain = _PLAIN_TARGET.fullmatch(target)
    return [(place, place + 3, b"=" + _CALL + target + b","), (last, last, b")")] if is_plain else []
