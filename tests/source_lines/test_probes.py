"""An inspection's probes leave a script's meaning as it was."""

import subprocess

import pytest

from ghostplay.server.rewriting.edits import edited, in_order
from ghostplay.server.rewriting.scripts import script_edits
from ghostplay.server.rewriting.sites import instrumented
from ghostplay.source.files import Served, SourceFile

SCRIPTS = {
    "a value first": "KEYS = { left: 37 }\nshow(KEYS.left)",
    "no semicolons": "let a = 1\nlet b = a\n++b\nshow(a, b)",
    "strict": '"use strict"\nshow((function () { return this })())',
    "dangling else": "for (const n of [0, 1]) if (n) if (!n) show(1); else show(2); else show(3)",
    "labels": "outer: for (;;) for (let i = 0; ; i++) { if (i > 1) break outer; show(i) }",
    "names": "const f = () => 1, C = class {}; let g; g = function () {}; show(f.name, C.name, g.name)",
    "this": "const o = { n: 1, m() { return this.n } }; show((o.x ?? o).m(), o?.m(), o.y?.z)",
    "switch": "switch (2) { case 1: show(1); case 2: case 3: show(3); default: show(4) }",
    "patterns": "let a, b; [a, b = 2] = [1]; ({ a = 5 } = {}); show(a, b)",
    "classes": "class A { #n = 1; static k = 2; get n() { return this.#n++ } }; show(new A().n, A.k)",
    "generators": "function* g() { const x = yield 1; return x } const i = g(); show(i.next().value, i.next(5).value)",
    "do": "let n = 0; do n++; while (n < 3) show(n)",
}
RUNTIME = "Number.prototype.__gs = () => {}; Number.prototype.__gv = (site, value) => value; show = console.log;"


def printed(script):
    program = f"{RUNTIME} (0, eval)(require('fs').readFileSync(0, 'utf8'))"
    return subprocess.run(["node", "-e", program], input=script, capture_output=True, check=True).stdout


@pytest.mark.parametrize("text", SCRIPTS.values(), ids=SCRIPTS)
def test_a_script_does_the_same_with_probes(text):
    script = text.encode()
    found = instrumented(Served(script, SourceFile("a.js", "a.js", text)), script, False)
    assert found.sites
    assert printed(edited(script, in_order([*found.edits, *script_edits(script)]))) == printed(script) != b""
