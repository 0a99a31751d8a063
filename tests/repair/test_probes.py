"""Probes leave a script's meaning alone, and a block keeps its key through a minifier."""

import json
import subprocess

import pytest

from ghostplay.server.rewriting.edits import edited, in_order
from ghostplay.server.rewriting.probes import probed
from repair.arena import SOURCE
from support.projects import ROOT

PROGRAMS = [
    "function f(a) { if (a) if (a > 1) return 'many'; else return 'one'; else return 'none' } out = [0, 1, 2].map(f)",
    "function f() { 'use strict'\n return this } out = f() === undefined",
    "let n = 0; if (n) n = 5; else(n++), n++; out = n",
    "let a = []; a.length || a.push(1), a[0] ? a.push(2) : a.push(3), a[5] && (a[1] ? a.pop() : 0); out = a",
    "const f = (a) => (b) => ({ a, b }); out = f(1)(2)",
    "out = []; for (const n of [1, 2, 3]) switch (n) { case 1: case 2: out.push(n); break; default: }",
    "class A { constructor() { this.a = 1 } } class B extends A { constructor() { super() } get b() { return 2 } }"
    "out = [new B().a, new B().b]",
    "out = 0; outer: for (;;) { if (++out < 3) continue outer\n else break }",
    "const Number = 1, globalThis = 2; function* g() { yield 'é' } out = [...g()]",
]


def with_probes(source):
    return edited(source.encode(), in_order(probed(source.encode()).edits)).decode()


def node(script, *arguments):
    command = ["node", "--input-type=module", "-e", script, *arguments]
    return json.loads(subprocess.run(command, cwd=ROOT / "tests", capture_output=True, check=True).stdout)


def test_a_script_does_the_same_with_probes():
    run = """console.log(JSON.stringify(JSON.parse(process.argv[1]).map((text) => {
        let hits = 0; Number.prototype.__gp = () => void hits++;
        return [new Function(`let out; ${text}; return out`)(), hits]; })))"""
    plain, changed = (node(run, json.dumps(texts)) for texts in (PROGRAMS, [*map(with_probes, PROGRAMS)]))
    assert [out for out, _ in changed] == [out for out, _ in plain]
    assert all(hits for _, hits in changed)


@pytest.mark.parametrize(
    "source", ["function m() { 'use asm'; function f() { if (1) return } }", "function f( { if (a) }"]
)
def test_asm_js_and_what_cannot_be_parsed_get_none(source):
    assert with_probes(source) == source


def test_keys_outlast_minifying():
    script = """import { minify } from "vite";
        console.log(JSON.stringify((await minify("a.js", process.argv[1], { module: true })).code))"""
    small = node(script, SOURCE)
    old, new = (probed(text.encode()).blocks for text in (SOURCE, small))
    assert "dropCoin" not in small
    # It writes most of the other functions out in their callers.
    kept = {(block.name, block.kind) for key, block in old.items() if key in new}
    assert kept >= {("collect", "function"), ("paint", "function"), ("paint", "branch")}


def test_a_key_follows_words_and_not_numbers_or_inner_functions():
    def key(source):
        return next(key for key, block in probed(source.encode()).blocks.items() if block.name == "Ship.fire")

    usual = key("class Ship { fire() { this.heat += 1; on(() => a.b) } }")
    assert key("const x = 1; class Ship { fire() { this.heat += 2; at(() => c.d) } }") == usual
    assert key("class Ship { fire() { this.ammo += 1; on(() => a.b) } }") != usual


def test_an_engine_in_a_bundle_is_a_library_and_the_game_after_it_is_not():
    engine = "".join(f"function e{n}() {{ if (a.b{n}) c.d(1, 2, 3) }}" for n in range(4000))
    kinds = {
        block.name: block.kind for block in probed(f"{engine} function game() {{ x.y.z }}".encode()).blocks.values()
    }
    assert (kinds["e100"], kinds["game"]) == ("library", "function")
