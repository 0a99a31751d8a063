"""Reroutes the few things in a script that the runtime cannot replace from inside the page.

Every object has a `__ghostplay` member that is the object itself, so what only looks like one of them works as before.
A quick search finds the candidates, and only a script that has any is parsed, to tell which of them are code.
"""

import re
import threading
from contextlib import nullcontext
from functools import lru_cache

from ghostplay.server.rewriting.edit_cache import cached_edits
from ghostplay.server.rewriting.edits import Edit, edited, in_order
from ghostplay.server.rewriting.powers import power_candidates, power_edits
from ghostplay.server.rewriting.syntax import literal_start, parse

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
LARGE_BYTES = 50_000
_parsing_large = threading.Lock()


def rewrite_script(source: bytes) -> bytes:
    return edited(source, script_edits(source))


def script_edits(source: bytes) -> tuple[Edit, ...]:
    """In order. Every row asks for a bundle at once, and only the first is to parse it."""
    with _parsing_large if len(source) >= LARGE_BYTES else nullcontext():
        return _script_edits(source)


@lru_cache(maxsize=256)
def _script_edits(source: bytes) -> tuple[Edit, ...]:
    powers = power_candidates(source)
    uses = [(*found.span(), text) for pattern, text in _RULES for found in pattern.finditer(source)]
    if not powers and not uses:
        return ()

    def find() -> tuple[Edit, ...]:
        tree = parse(source)
        edits = [edit for place in powers for edit in power_edits(source, tree, place)]
        for use in uses:
            opened = literal_start(tree, use[0])
            if opened is None or _is_code(source, opened, use[0]):
                edits.append(use)
        return in_order(edits)

    return cached_edits(source, find) if len(source) >= LARGE_BYTES else find()


def _is_code(source: bytes, opened: int, at: int) -> bool:
    """Whether the literal that starts at `opened` is code at `at`."""
    return source[opened] in b"\"'`}" and bool(
        _RUNS_NEXT.search(source, max(0, opened - _LOOK_BACK), opened)
        or _IN_HANDLER.search(source, max(opened, at - _LOOK_BACK), at)
    )
