"""Puts the runtime into a page, and rewrites the page's own scripts and handlers.

Everything works on bytes and adds only ASCII, so a page keeps whatever encoding it has.
"""

import codecs
import html
import re
from functools import lru_cache

from ghostplay.server.page_policy import admit_runtime
from ghostplay.server.scripts import rewrite_script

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
_POLICY = re.compile(
    rb"""(<meta\b(?=[^>]*content-security-policy)[^>]*?\scontent\s*=\s*)(["'])(.*?)\2""", re.DOTALL | re.IGNORECASE
)


def rewrite_page(page: bytes, runtime: str, policies: list[str], host: str) -> bytes:
    """`runtime` is the tag to put first. `policies` are the page's Content-Security-Policy headers."""
    if page.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        page = page.decode("utf-16", "replace").encode("utf-8-sig")
    page, rewritten = _rewrite_markup(page)

    def admitted(policy: str) -> bytes:
        return _ascii(f'"{html.escape(admit_runtime(policy, host, rewritten))}"')

    page = _POLICY.sub(lambda found: found[1] + admitted(html.unescape(found[3].decode("latin-1"))), page)
    start = _PROLOGUE.match(page).end()  # type: ignore[union-attr]
    # Browsers look for the encoding in the first kilobyte, out of which the runtime's tag would push it.
    charset = next((tag for tag in _CHARSET.findall(page, start, start + 4096) if tag), b"")
    # As a header, a policy would apply to the runtime too.
    metas = b"".join(
        b'<meta http-equiv="Content-Security-Policy" content=%b>' % admitted(policy)
        for header in policies
        for policy in header.split(",")
    )
    return page[:start] + charset + _ascii(runtime) + metas + page[start:]


def _ascii(markup: str) -> bytes:
    return markup.encode("ascii", "xmlcharrefreplace")


@lru_cache(maxsize=32)
def _rewrite_markup(page: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The page, and what each inline script that changed has become."""
    rewritten = {}

    def part(found: re.Match[bytes]) -> bytes:
        if not found[2]:
            return _rewrite_tag(found[4]) if found[4] else found[0]
        script, kind = found[3], _TYPE.search(found[2])
        if not kind or _RUNS.fullmatch(kind[1]):
            script = rewrite_script(script)
        elif kind[1].lower().startswith(b"importmap"):
            script = _HASHES.sub(b'"ghostplay"', script)
        if script != found[3]:
            rewritten[found[3]] = script
        return _rewrite_tag(found[2]) + script

    return _PARTS.sub(part, page), rewritten


def _rewrite_tag(tag: bytes) -> bytes:
    start = tag[:7].lower()

    def attribute(found: re.Match[bytes]) -> bytes:
        name, equals, value = found[1].lower(), found[2], found[3]
        if name == b"async" and start == b"<script":
            return b"defer"
        if not value:
            return found[0]
        # A rewritten script no longer has its hash, and a frame loads in its turn.
        if name == b"integrity" or (name in (b"src", b"srcdoc") and start == b"<iframe"):
            return b"data-ghostplay-" + found[0]
        if name == b"http-equiv" and b"refresh" in value.lower():
            return b"data-ghostplay-" + found[0]
        quote = value[:1] if value[:1] in b"\"'" else b""
        code = value[len(quote) : len(value) - len(quote)]
        if not name.startswith(b"on") and not code.startswith(b"javascript:"):
            return found[0]
        changed = rewrite_script(code)
        quote = quote or b'"'
        return found[0] if changed == code else name + equals + quote + changed + quote

    return _ATTRIBUTE.sub(attribute, tag)
