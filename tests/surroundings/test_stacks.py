"""Lines and columns are those of the user's files."""

import queue
import re
from contextlib import closing

import pytest
from werkzeug import Request, Response

from ghostplay.browsers.driver import Screen
from ghostplay.protocol.batch import Batch
from ghostplay.server.games import game_factory
from ghostplay.server.listener import Listener
from ghostplay.server.rewriting.positions import Positions, shifts_of
from support.input_events import ONE_ROW, keys_of, only_finding, played, typed
from support.projects import ENGINES, make_trace

REWRITTEN = "e.isTrusted, 1.5 ** 3, () => [location.reload(), import('a')]"


def thrower(name, wide="😀" * 30):
    """Between edits, so that a column in other units than the engine's lands on the wrong side of one."""
    return f"'{wide}', {REWRITTEN}; fail('{name}'); {REWRITTEN}; '{wide}';"


FILES = {
    "index.html": (
        "\ufeff<!doctype html><meta\r\ncharset=utf-8><title>合😀</title>"
        "<script>var e = {}, stacks = []; onerror = (...told) => { stacks.push(told[4].stack) };"
        f"function fail(name) {{ throw new Error(name) }} {thrower('first line')}</script>"
        f"<script async src='a (1).js?v=1'></script><script>\r\n\n{thrower('later line')}</script>"
        "<script type=module src=module.js></script><iframe src=inner.html></iframe>"
        f"<b onclick=a**b></b><b id=b onclick=\"{' ' * 40}fail('handler')\"></b><script>b.click()</script>"
        "<script>onload = () => fetch('/stacks', {method: 'POST', body: stacks.join('\\n')})</script>"
    ),
    "a (1).js": f"\ufeff{thrower('classic')}",
    "inherits.js": thrower("inherited encoding", "é" * 40),
    "module.js": f"// One\r\n1.5 **\r\n3; {thrower('module')}",
    "inner.html": (
        "<meta charset=shift_jis><meta http-equiv=Content-Security-Policy content=\"img-src 'self'\"><script>"
        "var {e, fail} = parent; onerror = (...told) => { parent.stacks.push(told[4].stack) };"
        f"{thrower('iframe', '合' * 40)}</script><script src=inherits.js></script>"
    ).encode("shift_jis"),
}


def places(stacks):
    return sorted(
        re.findall(r"/(?:index\.html|inner\.html|a%20\(1\)\.js(?:\?v=1)?|inherits\.js|module\.js):\d+:\d+", stacks)
    )


@pytest.mark.parametrize("row", ENGINES)
def test_stacks_are_as_without_ghostplay(game, row):
    project, told = game(FILES), queue.SimpleQueue()
    folder = game_factory(project.config)()

    @Request.application
    def plain(request):
        if request.path != "/stacks":
            return folder
        told.put(request.get_data(as_text=True))
        return Response()

    with project.pool.worker(row) as worker, closing(Listener(plain)) as server:
        worker.driver().open(f"{server.origin}/index.html", Screen(480, 320))
        real = places(told.get(timeout=60))
        assert len(real) == 15
        # The second run has its scripts from the browser's cache.
        for seed in (1, 1234567):
            errors = worker.observe(make_trace(2, seed=seed)).errors
            assert len(errors) == 7
            assert places("\n".join(error.stack for error in errors)) == real


def test_one_error_in_a_page_of_one_line_is_one_finding(game):
    markup = "<script>var n = 0; onkeydown = (e) => { if (e.key == 'b' && ++n > 1) throw new Error('x') }</script>"
    project = played(game(markup, "n", ONE_ROW), typed("abca"))
    finding = only_finding(project.fuzz(seed=1, runs=50))
    assert (finding.failure.place, keys_of(finding)) == (f"/index.html:1:{markup.index('new Error') + 1}", "bb")


def test_a_failure_s_positions_are_restored_through_a_redirect():
    files = {}
    Positions(files).served("/new.js", shifts_of(b"ab\ncd", ((0, 0, b"\n"), (4, 4, b"12345")), "utf-8"))
    Positions(files).redirected("/old.js", "/new.js")
    batch = Batch(0, failure="From:\n  at f (/old.js:3:7)\n  g@/new.js:3:4\n/new.js:3\nhttp://cdn/new.js:3:7 /b.js:3:7")
    Positions(files).restore(batch)
    assert batch.failure == "From:\n  at f (/old.js:2:2)\n  g@/new.js:2:2\n/new.js:2\nhttp://cdn/new.js:3:7 /b.js:3:7"
