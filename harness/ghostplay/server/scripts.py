"""Reroutes the few things in a script that the runtime cannot replace from inside the page.

Every object has a `__ghostplay` member that is the object itself, so what only looks like one of them works as before.
"""

import re
from bisect import bisect
from functools import lru_cache

from ghostplay.server.lexer import edited, literal_spans
from ghostplay.server.powers import rewrite_powers

_ASSIGNED = rb"\s*\+?=(?![=>])"
# Each pattern starts with a literal, which keeps the search quick in a bundle of megabytes.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        # A method that is named `import` has a brace after its parameters.
        (rb"import(?<![\w$.#]import)\((?!\)|[\w$\s,=.:\[\]{}]*\)\s*\{)", b"__ghostplayImport((s,o)=>import(s,o),"),
        (
            rb"location(?:(?<![\w$]location)|(?<=\\[nt]location))\."
            rb"(?=(?:reload|assign|replace)\s*\(|(?:href|search|pathname)%b)" % _ASSIGNED,
            b"location.__ghostplay.",
        ),
        (
            rb"\.location(?:(?<=\bwindow\.location)|(?<=\bdocument\.location)|(?<=\bself\.location))(?=%b)" % _ASSIGNED,
            b".__ghostplay.location",
        ),
        (rb"\.isTrusted(?<!\.\.isTrusted)(?![\w$]|\s*=[^=])", b".__ghostplay.isTrusted"),
    ]
]
# A string is code where it goes straight to something that runs it, or where it is markup with a handler.
_RUNS_NEXT = re.compile(rb"\b(?:eval|setTimeout|setInterval|Function|__webpack_require__\.ts)\(\s*\Z")
_IN_HANDLER = re.compile(rb"""<\w[^<>]*\s(?:on[a-z]+\s*=\s*\\?["']?|href\s*=\s*\\?["']?javascript:)[^<>]*\Z""")
_LOOK_BACK = 400


@lru_cache(maxsize=256)
def rewrite_script(source: bytes) -> bytes:
    source = rewrite_powers(source)
    edits = sorted((*found.span(), text) for pattern, text in _RULES for found in pattern.finditer(source))
    if not edits:
        return source
    literals = list(literal_spans(source, edits[-1][0]))

    def runs(at: int) -> bool:
        index = bisect(literals, (at, at))
        opened, closed = literals[index - 1] if index else (0, 0)
        return at >= closed or _is_code(source, opened, at)

    return edited(source, (edit for edit in edits if runs(edit[0])))


def _is_code(source: bytes, opened: int, at: int) -> bool:
    """Whether the literal that starts at `opened` is code at `at`."""
    return source[opened : opened + 1] != b"/" and bool(
        _RUNS_NEXT.search(source, max(0, opened - _LOOK_BACK), opened)
        or _IN_HANDLER.search(source, max(opened, at - _LOOK_BACK), at)
    )
