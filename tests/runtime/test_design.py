"""What the runtime's design promises to those who change it."""

import re
import shutil
import subprocess

import pytest

from ghostplay.compare import comparison
from ghostplay.compare.difference import Difference
from ghostplay.server import app, inject
from ghostplay.server.bundle import RUNTIME, bundle
from support.projects import ROOT, assert_matched, make_trace, observe, page, save_trace, write_files

IMPORT = re.compile(r'^import \{[^}]*\} from "[^"]+";\n', re.MULTILINE)
# Each kind of callback that a frame runs, all due in every frame.
EVERY_STEP = page(
    """
    var seen = [];
    const note = (name) => seen.push(name);
    const box = document.querySelector("div"), frame = document.querySelector("iframe");
    new ResizeObserver(() => note("observers")).observe(box);
    box.onanimationiteration = () => note("animations");
    frame.contentWindow.onresize = () => note("iframe sizes");
    onpopstate = () => note("history");
    setInterval(() => { seen = ["timers"]; box.style.width = frame.style.width = 10 + Math.random() * 99 + "px" }, 16);
    (function next() {
      requestAnimationFrame(() => { note("animation frames"); next() });
      requestIdleCallback(() => note("idle callbacks"));
      fetch("data:,").then(() => note("loads"));
    })();
    """,
    "<style>@keyframes a { to { opacity: 0 } }</style><div style='animation: a 10ms infinite'></div><iframe></iframe>",
)


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    """A copy of the runtime to change, which new projects then serve."""
    copy = shutil.copytree(RUNTIME, tmp_path / "runtime")
    monkeypatch.setattr(app, "bundle", lambda: bundle.__wrapped__(copy / "main.js"))
    # A warm browser has the usual runtime in its cache.
    monkeypatch.setattr(inject, "RUNTIME_PATH", f"/__ghostplay/{tmp_path.name}.js")
    return copy


def test_the_order_of_imports_changes_no_digest(game, runtime):
    def replay():
        return observe(game(EVERY_STEP, "seen"), make_trace(6), rows=["chromium"])["chromium"]

    usual, first_bundle = replay(), app.bundle()
    for path in runtime.rglob("*.js"):
        source = path.read_text(encoding="utf-8")
        imports = IMPORT.findall(source)
        path.write_text(IMPORT.sub(lambda _, imports=imports: imports.pop(), source), encoding="utf-8")
    assert sorted(app.bundle().splitlines()) == sorted(first_bundle.splitlines())
    assert app.bundle() != first_bundle
    turned = replay()
    assert (turned.states, turned.drawings, turned.errors) == (usual.states, usual.drawings, [])
    steps = ["timers", "iframe sizes", "animations", "animation frames", "idle callbacks", "observers", "loads"]
    assert usual.final_state == steps


def test_the_linter_refuses_an_import_from_a_higher_layer(tmp_path):
    source = 'import { runFrame } from "../loop/frame.js";\n\nrunFrame();\n'
    shutil.copy(ROOT / ".biome.json", tmp_path)

    def lint(folder):
        name = f"harness/ghostplay/runtime/{folder}/new.js"
        write_files(tmp_path, {name: source})
        command = [ROOT / "tests/node_modules/.bin/biome", "lint", "--config-path=.biome.json", "--vcs-enabled=false"]
        return subprocess.run([*command, name], cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert lint("loop").returncode == 0
    for folder in {path.name for path in RUNTIME.iterdir() if path.is_dir()} - {"loop"}:
        assert f"{folder}/ imports only from the layers below it" in lint(folder).stderr


TITLE_ORACLE = """import { defineOracle } from "../kernel/oracles.js";
import { addStep } from "../kernel/phases.js";
defineOracle("title", (_realm, reportFact) => addStep("observe", "oracles", () => reportFact(document.title)));
"""


class TitleOracle:
    """What `compare/oracles/title.py` would hold."""

    @staticmethod
    def differences(expected, run, rules):
        for old, new in zip((expected.facts or {}).get("title", []), run.facts["title"], strict=False):
            if old != new:
                yield Difference("title", new.frame, f"The title is {new.subject}")


def test_an_oracle_is_one_file_on_each_side(game, runtime, monkeypatch):
    write_files(runtime, {"oracles/title.js": TITLE_ORACLE})
    monkeypatch.setattr(comparison, "ORACLES", [*comparison.ORACLES, TitleOracle])
    source = "setTimeout(() => { document.title = '%s' }, 60)"
    project = game(page(source % "won", "<p>text"), config="[rows.chromium]")
    save_trace(project, "r", make_trace(6))
    assert_matched([*project.update(), *project.replay()])
    write_files(project.config.game.dir, {"index.html": page(source % "lost", "<p>text")})
    (result,) = project.replay()
    assert (result.outcome, result.oracle, result.first_bad_frame) == ("diverged", "title", 4)
