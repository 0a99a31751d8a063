"""The server changes a script's code, and nothing that merely looks like it."""

import pytest

from ghostplay.server.rewriting.edits import edited
from ghostplay.server.rewriting.pages import page_edits
from ghostplay.server.rewriting.scripts import rewrite_script


def rewrite_page(page, *rest):
    return edited(page, page_edits(page, *rest))


@pytest.mark.parametrize(
    "source",
    [
        rb"""a = "x\"TEXT" + 'TEXT'; CODE // it's TEXT""",
        b"a / CODE / c; x = /'TEXT/; f(1) / CODE / 'TEXT'",
        b'return /[/"]TEXT/.test(a); i++ / CODE / j; 1. / CODE / k',
        b"a /* ' TEXT */ / CODE / b; c = /* . */ /`TEXT/; CODE",
        b"if (a) /'TEXT/.test(b); x.in / CODE / y",
        b"`TEXT${ {b: `TEXT${CODE}`}[CODE] }TEXT$ TEXT` + CODE",
        b"'a\\\r\n TEXT' + CODE",
        b"a = 'cut\nCODE",
        b'if (f(x)) /"/.test(s); CODE; y="a"',
        b'x = {} / 2; CODE; y = a / 3; for (a of f(b)) /"TEXT/.test(a); CODE; y="a"',
        b"a = '\xe9\0 TEXT\xff'; CODE; b = 'c'",
        b"\xef\xbb\xbfconst \xc3\xa9 = CODE + 'TEXT'",
    ],
)
@pytest.mark.parametrize("use", [b"location.reload()", b"(e.isTrusted)", b"(a ** b)"])
def test_literals_are_told_from_code(source, use):
    text = source.replace(b"TEXT", use)
    assert rewrite_script(text.replace(b"CODE", use)) == text.replace(b"CODE", rewrite_script(use))
    assert b"__ghostplay" in rewrite_script(use)


@pytest.mark.parametrize(
    "code",
    [
        b"location.reload()",
        b"window.location.href = next",
        b"location.search += '&a'",
        b"document.location='b.html'",
        b"if (e.isTrusted) play()",
        b"await import('./a.js')",
        b"`${import('./a.js')}`",
        b"x = /'/; location.reload(); y = /'/",
        b'setTimeout("location.reload()", 9)',
        b"eval(`a(); location.reload()`)",
        b'menu.innerHTML = `<b>${score}</b><a href="javascript:location.reload()">`',
        b'eval("a();\\nlocation.reload()")',
        b"""menu.innerHTML = '<b>Lost</b><button onclick="location.reload()">'""",
    ],
)
def test_code_is_rerouted(code):
    assert rewrite_script(code).count(b"__ghostplay") == 1


@pytest.mark.parametrize(
    "code",
    [
        b"say('Use location.reload() or import(x).')",
        b"say(`${a} e.isTrusted`)",
        b"// location.href = a\n/* import(a) */",
        b"/location.reload(x)/.test(a)",
        b"class A { import(data, {more} = {}) {} }; a.import(b); geolocation.reload()",
        b"location.href === a; e.isTrusted = 1; e.isTrustedBy; f(...isTrusted)",
    ],
)
def test_the_rest_is_left_alone(code):
    assert rewrite_script(code) == code


@pytest.mark.parametrize(
    "markup",
    [
        b"<p title='async onclick=\"location.reload()\"'>Don't call location.reload()</p><p>It's so</p>",
        b'<script type="x-shader/x-fragment">import(a)</script><script type="application/json">{"a":1}</script>',
        b"<textarea><script>location.reload()</script></textarea><!-- <iframe src=a> -->",
    ],
)
def test_markup_that_runs_nothing_is_left_alone(markup):
    assert rewrite_page(markup, "<!--runtime-->", [], "host") == b"<!--runtime-->" + markup


def test_a_handler_without_quotes_stays_one_attribute():
    assert b'<a onclick="location.__ghostplay.reload()" id=a>' in rewrite_page(
        b"<a onclick=location.reload() id=a>", "", [], "host"
    )
    assert rewrite_page(b"<a onclick=a**b>", "", [], "host") == b'<a onclick="%b">' % rewrite_script(b"a**b")
