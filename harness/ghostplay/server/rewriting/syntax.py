"""Parses a script. All that tells code from strings and comments, or finds an operand, does so on this tree."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_NO_CODE = ("comment", "html_comment", "hash_bang_line", "regex")
_PARTS_OF_LITERALS = ("string_fragment", "escape_sequence", "html_character_reference", "regex_pattern", "regex_flags")
_TO_ASCII = bytes(byte if byte < 0x80 else ord("_") for byte in range(256))


def parse(source: bytes) -> "Node":
    from tree_sitter import Parser

    # The parser stumbles over what is not UTF-8, and over a zero byte, both of which a string may hold.
    try:
        source.decode()
    except UnicodeDecodeError:
        source = source.translate(_TO_ASCII)
    return Parser(javascript()).parse(source.replace(b"\0", b"_")).root_node


def literal_start(tree: "Node", at: int) -> int | None:
    """Where the string, comment or regular expression that holds this byte starts, or None if the byte is code.

    A template's text starts anew at the brace that closes each `${}`.
    """
    node = tree.descendant_for_byte_range(at, at + 1)
    if node and node.type in _PARTS_OF_LITERALS:
        node = node.parent
    if node and node.type == "template_string":
        holes = (child for child in node.children if child.type == "template_substitution" and child.end_byte <= at)
        return max((hole.end_byte - 1 for hole in holes), default=node.start_byte)
    return node.start_byte if node and node.type in ("string", *_NO_CODE) else None


@cache
def javascript() -> "Language":
    import tree_sitter_javascript
    from tree_sitter import Language

    return Language(tree_sitter_javascript.language())
