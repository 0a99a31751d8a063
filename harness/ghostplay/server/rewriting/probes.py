"""Gives each block of a script a key that outlasts minifying, renaming and moving, and a probe that reports the key.

A key is made from the block's *words*: its property names and strings, without those of the functions inside it.
"""

import re
import threading
import zlib
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from ghostplay.protocol.route import Block
from ghostplay.server.rewriting.blocks import Slot, Span, branch_slots, captures, function_slot, library_spans
from ghostplay.server.rewriting.edits import Edit
from ghostplay.server.rewriting.syntax import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES_AND_LAYOUT = re.compile(rb"(?<![\w.])[A-Za-z_$][\w$]*|//.*|[\s;,{}()]")
_NAMED_BEFORE = re.compile(rb"(?:\b([\w$]++)\.prototype)?(\.)?(?<![\w$])([\w$]++)\s*(?:(:)|=)\s*\Z")
_FEW_WORDS = 2
_NEAR_WORDS = 3
_SHAPE_BYTES = 400
_NAME_BYTES = 80
# Shorter names are a minifier's.
_REAL_NAME = 3
# Small integers are the quickest in every engine.
_KEYS = 2**30
_parsing = threading.Lock()


@dataclass
class _Scope:
    """A function, or the script's top level."""

    end: int
    name: str = ""
    slot: Slot | None = None
    label: int = 0
    is_closed: bool = False
    """No probe may go into it."""
    places: list[int] = field(default_factory=list)
    sums: list[int] = field(default_factory=lambda: [0])
    """Of the digests of its words up to each place, so that their order does not count."""

    def key(self, source: bytes, slot: Slot) -> int:
        spans = [[bisect_left(self.places, at) for at in span] for span in (slot.span, slot.condition)]
        parts: list[object] = [self.sums[end] - self.sums[start] for start, end in spans]
        parts.append(self.label if slot is self.slot else "branch")
        if sum(end - start for start, end in spans) < _FEW_WORDS and not (slot is self.slot and self.label):
            texts = (source[start : min(end, start + _SHAPE_BYTES)] for start, end in (slot.span, slot.condition))
            parts += [_NAMES_AND_LAYOUT.sub(b"", text) for text in texts]
        return zlib.crc32(repr(parts).encode()) % _KEYS


@dataclass(frozen=True)
class Probed:
    edits: list[Edit]
    blocks: dict[int, Block]
    words: list[tuple[int, int, int]]
    """Each word's or number's place, its digest, and the end of its function."""

    def words_near(self, place: int) -> list[int]:
        """Within the same function, the nearest first. Those before the place are negative."""
        index = bisect_left(self.words, (place + 1,))
        after, before = self.words[index : index + _NEAR_WORDS], self.words[max(0, index - _NEAR_WORDS) : index][::-1]
        scope = min((end for _, _, end in before if end > place), default=None)
        sides = ((sign, rank, word) for sign, side in ((1, after), (-1, before)) for rank, word in enumerate(side))
        ranked = sorted(sides, key=lambda item: item[1])
        return [sign * (digest & 0xFFFF) for sign, _, (_, digest, end) in ranked if scope in (None, end)]


def probed(source: bytes, is_library: bool = False) -> Probed:
    """Every row asks for a bundle at once, and only the first is to parse it."""
    with _parsing:
        return _probed(source, is_library)


@lru_cache(maxsize=256)
def _probed(source: bytes, is_library: bool) -> Probed:
    tree = parse(source)
    libraries = [tree.byte_range] if is_library else library_spans(tree)
    found = captures(tree)
    # A function comes before the words and statements that start where it does.
    nodes = [(node.start_byte, kind != "function", kind, node) for kind in found for node in found[kind]]
    nodes.sort(key=lambda item: item[:2])
    scopes, slots, words = [_Scope(len(source) + 1)], [], []
    for start, _, kind, node in nodes:
        while start >= scopes[-1].end:
            scopes.pop()
        scope = scopes[-1]
        if kind == "function":
            scopes.append(scope := _function_scope(source, node, scope, _is_within(libraries, start)))
            slots += [(scope, scope.slot)] if scope.slot else []
        elif kind == "choice":
            if not scope.is_closed and not _is_within(libraries, start):
                slots += [(scope, slot) for slot in branch_slots(node)]
        else:
            words.append((start, digest := zlib.crc32(source[start : node.end_byte]), scope.end))
            # Numbers are what a designer tunes, so they have no part in a key.
            if kind == "word":
                scope.places.append(start)
                scope.sums.append(scope.sums[-1] + digest)
    keyed = [(scope.key(source, slot), scope, slot) for scope, slot in slots]
    copies = Counter(key for key, _, _ in keyed)
    blocks: dict[int, Block] = {}
    for key, scope, slot in keyed:
        if _is_within(libraries, slot.span[0]):
            blocks.setdefault(key, Block("library", scope.name, copies[key]))
        else:
            blocks[key] = Block("function" if slot is scope.slot else "branch", scope.name, copies[key])
    return Probed([edit for key, _, slot in keyed for edit in slot.edits(key)], blocks, words)


def _is_within(spans: list[Span], place: int) -> bool:
    return any(start <= place < end for start, end in spans)


def _function_scope(source: bytes, node: "Node", outer: _Scope, is_library: bool) -> _Scope:
    """One without a name takes that of the function around it."""
    owner, name, label = b"", b"", 0
    if own := node.child_by_field_name("name"):
        name = source[own.start_byte : own.end_byte]
        # Finding a node's parent is slow in a large tree.
        holder = not is_library and node.type == "method_definition" and node.parent and node.parent.parent
        if holder and holder.type.startswith("class") and (class_name := holder.child_by_field_name("name")):
            owner = source[class_name.start_byte : class_name.end_byte]
    before = source[max(0, node.start_byte - _NAME_BYTES) : node.start_byte]
    if node.type != "method_definition" and before.rstrip()[-1:] in b":=" and (found := _NAMED_BEFORE.search(before)):
        owner, name = found[1] or b"", found[3]
        label = zlib.crc32(name) if found[2] or found[4] else 0
    parts = [part.decode(errors="replace") for part in (owner, name) if len(part) >= _REAL_NAME]
    slot = None if outer.is_closed else function_slot(node)
    is_asm = outer.is_closed or not (slot or node.has_error)
    return _Scope(node.end_byte, ".".join(parts) if len(name) >= _REAL_NAME else outer.name, slot, label, is_asm)
