"""Tells a script's code from its strings, comments and regular expressions, and edits it, without parsing it."""

import re
from collections.abc import Iterable, Iterator

_OPENING = re.compile(rb"""["'`/]""")
_OPENING_OR_BRACE = re.compile(rb"""["'`/{}]""")
_LITERAL = re.compile(rb""""(?:[^"\\\n]++|\\\r?.)*+"|'(?:[^'\\\n]++|\\\r?.)*+'|//[^\n\r]*+|/\*.*?\*/""", re.DOTALL)
_TEMPLATE_TEXT = re.compile(rb"[`}](?:[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)?", re.DOTALL)
_REGEX = re.compile(rb"/(?:[^/\\\n\[]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/")
_ENDS_A_VALUE = re.compile(rb"""(?:[\w$)\]"'`\x80-\xff]|\+\+|--|\d\.)\Z""")
_STARTS_A_VALUE = re.compile(
    rb"(?<![\w$.])(?:return|typeof|case|in|of|do|else|void|delete|throw|yield|await|(?:if|while) ?\([^()]*\))\Z"
)
_LOOK_BACK = 80
Edit = tuple[int, int, bytes]
"""The start and end of a stretch, and what takes its place."""


def literal_spans(source: bytes, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Where each one that starts before `end` starts and ends. The code inside a template's `${}` is in none."""
    end = len(source) if end is None else end
    # For each `${` that is open, how many braces are open inside it.
    depths: list[int] = []
    at, before, after_comment = 0, b"", 0
    while found := (_OPENING_OR_BRACE if depths else _OPENING).search(source, at, end):
        start, mark, at = found.start(), found[0], found.end()
        if mark == b"{" or (mark == b"}" and depths[-1]):
            depths[-1] += 1 if mark == b"{" else -1
            continue
        if mark in b"`}":
            literal = _TEMPLATE_TEXT.match(source, start)
            if mark == b"}":
                depths.pop()
            if literal and literal[1] == b"${":
                depths.append(0)
        else:
            literal = _LITERAL.match(source, start)
        if mark == b"/":
            # The code before it, which may lie beyond a comment, tells a regular expression from a division.
            before = source[max(after_comment, start - _LOOK_BACK) : start].rstrip() or before
            if literal:
                after_comment = literal.end()
            elif not _ENDS_A_VALUE.search(before[-2:]) or _STARTS_A_VALUE.search(before):
                literal = _REGEX.match(source, start)
        if literal:
            at = literal.end()
            yield start, at


def blanked(source: bytes, end: int) -> bytes:
    """The code alone up to `end`, each byte in its place."""
    code = bytearray(source)
    for start, stop in literal_spans(source, end):
        code[start:stop] = b" " * (stop - start)
    return bytes(code)


def edited(source: bytes, edits: Iterable[Edit]) -> bytes:
    """Of two edits that overlap, the first is made."""
    parts, done = [], 0
    for start, end, text in sorted(edits):
        if start >= done:
            parts += [source[done:start], text]
            done = end
    return b"".join([*parts, source[done:]])
