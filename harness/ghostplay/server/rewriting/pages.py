"""Puts the runtime into a page, and rewrites the page's own scripts and handlers.

Everything works on bytes and adds only ASCII, so a page keeps whatever encoding it has.
"""

import codecs
import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from ghostplay.server.rewriting.edits import Edit, edited, in_order, moved
from ghostplay.server.rewriting.page_policy import admit_runtime
from ghostplay.server.rewriting.scripts import script_edits

_TAG_REST = rb"""(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>"""
_PARTS = re.compile(
    rb"<!--.*?-->|<(textarea|style|title)(?=[\s>]).*?</\1|(<script(?=[\s>])%b)(.*?)(?=</script)|(<[a-z]%b)"
    % (_TAG_REST, _TAG_REST),
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(rb"""(?<=[\s"'])([^\s"'=<>/]+)(?:(\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+))?""")
_TYPE = re.compile(rb"""\stype\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_RUNS = re.compile(rb"module|(text|application)/(x-)?((java|ecma|j)script.*|babel)", re.IGNORECASE)
# An import map's table of hashes, which rewritten modules no longer have. Browsers ignore a table of another name.
_HASHES = re.compile(rb'"integrity"(?=\s*:\s*\{)')
# What may stay ahead of the runtime: without its doctype a page changes its layout.
_PROLOGUE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s+|<!--.*?-->|<!doctype[^>]*>|<\?xml[^>]*>|<(?:html|head)(?=[\s>])%b)*" % _TAG_REST,
    re.DOTALL | re.IGNORECASE,
)
_CHARSET = re.compile(rb"<!--.*?-->|(<meta\b[^>]*charset\s*=[^>]*>)", re.DOTALL | re.IGNORECASE)
_CHARSET_NAME = re.compile(rb"""charset\s*=[\s"']*([\w-]+)""", re.IGNORECASE)
_POLICY = re.compile(
    rb"""(<meta\b(?=[^>]*content-security-policy)[^>]*?\scontent\s*=\s*)(["'])(.*?)\2""", re.DOTALL | re.IGNORECASE
)


Rewrite = Callable[[bytes, bool], Sequence[Edit]]
"""Gives a script's edits. It is told whether the script is an attribute's handler."""


def usual_edits(script: bytes, _is_handler: bool) -> Sequence[Edit]:
    return script_edits(script)


def ascii_compatible(page: bytes) -> bytes:
    """The same text, in an encoding that can be edited as bytes."""
    if page.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return page.decode("utf-16", "replace").encode("utf-8-sig")
    return page


def declared_charset(page: bytes) -> str:
    if page.startswith(codecs.BOM_UTF8):
        return "utf-8"
    found = _CHARSET_NAME.search(_charset_tag(page))
    return found[1].decode() if found else "windows-1252"


def page_edits(
    page: bytes, runtime: str, policies: list[str], host: str, rewrite: Rewrite = usual_edits
) -> tuple[Edit, ...]:
    """`runtime` is the tag to put first. `policies` are the page's Content-Security-Policy headers."""
    edits, rewritten = _markup_edits(page, rewrite)

    def admitted(policy: str) -> bytes:
        return _ascii(f'"{html.escape(admit_runtime(policy, host, rewritten))}"')

    own_policies = [
        (found.end(1), found.end(), admitted(html.unescape(found[3].decode("latin-1"))))
        for found in _POLICY.finditer(page)
    ]
    # As a header, a policy would apply to the runtime too.
    metas = b"".join(
        b'<meta http-equiv="Content-Security-Policy" content=%b>' % admitted(policy)
        for header in policies
        for policy in header.split(",")
    )
    start = _prologue_end(page)
    # Browsers look for the encoding in the first kilobyte, out of which the runtime's tag would push it.
    return in_order([(start, start, _charset_tag(page) + _ascii(runtime) + metas), *own_policies, *edits])


def _prologue_end(page: bytes) -> int:
    return _PROLOGUE.match(page).end()  # type: ignore[union-attr]


def _charset_tag(page: bytes) -> bytes:
    start = _prologue_end(page)
    return next((tag for tag in _CHARSET.findall(page, start, start + 4096) if tag), b"")


def _ascii(markup: str) -> bytes:
    return markup.encode("ascii", "xmlcharrefreplace")


@lru_cache(maxsize=32)
def _markup_edits(page: bytes, rewrite: Rewrite) -> tuple[list[Edit], dict[bytes, bytes]]:
    """The edits of tags and scripts, and what each inline script that changed has become."""
    edits, rewritten = [], {}
    for found in _PARTS.finditer(page):
        if tag := found[2] or found[4]:
            for attribute in _ATTRIBUTE.finditer(tag):
                edits += moved(_attribute_edits(tag[:7].lower(), attribute, rewrite), found.start())
        if found[2] and (inline := _inline_edits(found[2], found[3], rewrite)):
            edits += moved(inline, found.start(3))
            rewritten[found[3]] = edited(found[3], inline)
    return edits, rewritten


def _inline_edits(tag: bytes, script: bytes, rewrite: Rewrite) -> Sequence[Edit]:
    kind = _TYPE.search(tag)
    if not kind or _RUNS.fullmatch(kind[1]):
        return rewrite(script, False)
    if kind[1].lower().startswith(b"importmap"):
        return [(*found.span(), b'"ghostplay"') for found in _HASHES.finditer(script)]
    return []


def _attribute_edits(tag_start: bytes, found: re.Match[bytes], rewrite: Rewrite) -> list[Edit]:
    name, value = found[1].lower(), found[3]
    if name == b"async" and tag_start == b"<script":
        return [(*found.span(), b"defer")]
    if not value:
        return []
    # A rewritten script no longer has its hash, and a frame or a refresh comes in its turn.
    if (
        name == b"integrity"
        or (name in (b"src", b"srcdoc") and tag_start == b"<iframe")
        or (name == b"http-equiv" and b"refresh" in value.lower())
    ):
        return [(found.start(), found.start(), b"data-ghostplay-")]
    quotes = 1 if value[:1] in b"\"'" else 0
    code, (start, end) = value[quotes : len(value) - quotes], found.span(3)
    if not name.startswith(b"on") and not code.startswith(b"javascript:"):
        return []
    edits = moved(rewrite(code, name.startswith(b"on")), start + quotes)
    return [(start, start, b'"'), *edits, (end, end, b'"')] if edits and not quotes else edits
