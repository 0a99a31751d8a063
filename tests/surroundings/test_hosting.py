"""Games that depend on how they are hosted: packed files, hashes in an import map, and cross-origin isolation."""

import base64
import gzip
import hashlib
import json
import sys

import pytest
from werkzeug import Client

from ghostplay.config.file import load_config
from ghostplay.server.games import game_factory
from support.projects import agreed_state, make_trace, page, write_files

WASM = b"\0asm\1\0\0\0"
ISOLATED = """
from pathlib import Path
from flask import Flask

app = Flask(__name__, static_folder=Path(__file__).parent / "game", static_url_path="")

@app.after_request
def isolate(response):
    response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    if "bare.js" not in response.headers.get("Content-Disposition", ""):
        response.headers["Cross-Origin-Embedder-Policy"] = "require-corp"
    return response
"""


def test_a_game_gets_packed_what_it_unpacks_itself(game):
    script = """var seen = {};
      const size = (name, url) => fetch(url).then((got) => got.arrayBuffer()).then((bytes) => {
        seen[name] = bytes.byteLength });
      size("unity", "Build/a.wasm.gz");
      fetch("engine.wasm.gz")
        .then((got) => new Response(got.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer())
        .then((bytes) => { seen.own = bytes.byteLength });
      fetch("part.js.gz").then((got) => got.arrayBuffer()).then((bytes) => { seen.fetched = new Uint8Array(bytes)[0] });
      document.head.append(Object.assign(document.createElement("script"), {src: "part.js.gz"}))"""
    files = {"index.html": page(script), "Build/a.loader.js": "", "part.js.gz": gzip.compress(b"seen.ran = true")}
    files |= dict.fromkeys(["engine.wasm.gz", "Build/a.wasm.gz"], gzip.compress(WASM))
    assert agreed_state(game(files, "seen"), make_trace(8)) == {"unity": 8, "own": 8, "fetched": 0x1F, "ran": True}


def test_a_rewritten_module_runs_despite_its_hash_in_an_import_map(game):
    module = b"seen = 2 ** three"
    digest = "sha384-" + base64.b64encode(hashlib.sha384(module).digest()).decode()
    rules = json.dumps({"imports": {"integrity": "./a.js"}, "integrity": {"./a.js": digest}})
    markup = f'<script type="importmap">{rules}</script><script type="module">import "integrity"</script>'
    files = {"index.html": page("var seen = 0, three = 3") + markup, "a.js": module}
    assert agreed_state(game(files, "seen"), make_trace(2)) == 8


@pytest.mark.parametrize("viewport", [(800, 600), (120, 90)], ids=["in the window", "on the stage"])
def test_an_isolated_page_starts_its_workers_and_iframes(tmp_path, open_project, monkeypatch, viewport):
    monkeypatch.setattr(sys, "path", [*sys.path])
    script = """var seen = {page: crossOriginIsolated};
      const start = (name, url, type) => Object.assign(new Worker(url, {type}), {
        onmessage: ({data}) => { seen[name] = data }, onerror: (event) => {
          event.preventDefault(); seen[name] = "refused" } });
      start("classic", "worker.js"); start("module", "worker.js", "module"); start("bare", "bare.js");
      start("blob", URL.createObjectURL(new Blob(["postMessage(crossOriginIsolated)"])))"""
    files = {
        "playwright.config": '[game]\nwsgi = "isolated_game:app"\nstate = "seen"',
        "isolated_game.py": ISOLATED,
        "game/index.html": page(script, '<iframe src="inner.html"></iframe>'),
        "game/inner.html": page("parent.seen.inner = crossOriginIsolated"),
        **dict.fromkeys(["game/worker.js", "game/bare.js"], "postMessage(crossOriginIsolated)"),
    }
    write_files(tmp_path, files)
    assert agreed_state(open_project(tmp_path), make_trace(8, viewport=viewport)) == {
        **dict.fromkeys(["page", "classic", "module", "blob", "inner"], True),
        "bare": "refused",
    }


@pytest.mark.parametrize(
    ("files", "encoding"),
    [
        ({"main.js": "WebAssembly.instantiateStreaming(fetch('a.wasm.br'))"}, "br"),
        ({"main.js": "", "node_modules/pako.js": "pako", "ghostplay-results/report.html": "inflate"}, "br"),
        ({"lib/main.js": "BrotliDecode(bytes)"}, None),
        ({"lib/main.js": "BrotliDecode(bytes)", "a.wasm.br": "k\x8d\0UnityWeb Compressed Content (brotli)"}, "br"),
        ({"0f3a.loader.js": "'If the server sends no brotli encoding'"}, "br"),
    ],
)
def test_a_file_stays_packed_only_for_a_game_that_can_unpack_it(tmp_path, files, encoding):
    write_files(tmp_path, {"playwright.config": '[game]\ndir = "."', "a.wasm.br": "packed"} | files)
    with Client(game_factory(load_config(tmp_path))()).get("/a.wasm.br") as response:
        assert response.content_encoding == encoding
