"""Coverage of a game whose counts are known: each line that has code says how often it runs."""

import json
import re

import pytest

from support.input_events import ONE_ROW, played, typed
from support.projects import ENGINES, ghostplay, write_files, write_game
from support.vite import build, dev_server

RULES = """const state = { score: 0, lives: 3 }; // 1

function hit(points) { // 3
  state.score += points; // 3
  if (state.score > 15) { // 3
    document.title = "Well done"; // 2
  } else {
    console.log("Go on"); // 1
  }
}

function die() { // 0
  state.lives -= 1; // 0
  alert(state.lives); // 0
}

self.rules = { hit, die }; // 1
"""
MAIN = """addEventListener("keydown", (event) => { // 1
  for (let at = 0; at < 4; at++) { // 4
    console.log(at); // 16
  }
  if (event.key === "h") { // 4
    self.rules.hit(10); // 3
  }
  if (event.key === "d") { // 4
    self.rules.die(); // 0
  }
});
"""
SOURCE = {"src/rules.js": RULES, "src/main.js": MAIN}
MODULES = {"index.html": '<p>Hi<script type="module">import "/src/rules.js"; import "/src/main.js"</script>', **SOURCE}
SCRIPTS = {"index.html": '<p>Hi<script src="src/rules.js"></script><script src="src/main.js"></script>', **SOURCE}


def counts_in(text):
    found = enumerate((re.search(r"// (\d+)$", line) for line in text.splitlines()), 1)
    return {number: int(count[1]) for number, count in found if count}


def assert_known_counts(project, row):
    coverage = played(project, typed("hhxh")).coverage(rows=[row])
    files = {file.file.removeprefix("game/"): file for file in coverage.files}
    assert {name: files[name].lines for name in SOURCE} == {name: counts_in(text) for name, text in SOURCE.items()}
    assert [(one.name, one.line, one.count) for one in files["src/rules.js"].functions] == [
        ("hit", 3, 3),
        ("die", 12, 0),
    ]
    assert (coverage.not_measured, coverage.troubles) == ({}, [])


def test_plain_scripts(game):
    project = game(SCRIPTS)
    for row in ENGINES:
        assert_known_counts(project, row)


def test_a_minified_bundle(tmp_path, open_project):
    write_files(tmp_path, MODULES | {"playwright.config": '[game]\ndir = "dist"'})
    build(tmp_path)
    project = open_project(tmp_path)
    for row in ENGINES:
        assert_known_counts(project, row)


def test_a_dev_server(tmp_path, open_project):
    write_files(tmp_path, MODULES)
    with dev_server(tmp_path) as url:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{url}"'})
        project = open_project(tmp_path)
        for row in ENGINES:
            assert_known_counts(project, row)


def test_what_is_never_loaded_counts_and_what_cannot_be_measured_is_named(game):
    files = SCRIPTS | {
        "index.html": SCRIPTS["index.html"] + '<script>fetch("core.wasm"); new Worker("worker.js")</script>',
        "core.wasm": b"\0asm\1\0\0\0",
        "worker.js": "postMessage(1);",
        "src/boss.js": "self.boss = 1;",
    }
    coverage = played(game(files, None, ONE_ROW), typed("h")).coverage()
    assert list(coverage.not_measured) == ["game/core.wasm", "game/worker.js"]
    assert [file.lines for file in coverage.files if file.file == "game/src/boss.js"] == [{1: 0}]


@pytest.mark.browser
def test_the_command_writes_a_table_lcov_json_and_a_page(tmp_path, open_project):
    files = SCRIPTS | {"src/main.js": MAIN + "// </pre><script>alert(1)</script>"}
    project = open_project(write_game(tmp_path, files, None, ONE_ROW))
    for name, letters in {"long": "hhh", "short": "h", "fatal": "d"}.items():
        played(project, typed(letters), name=name)
    done = ghostplay("coverage", "--lcov", "out/lcov.info", "--json", "out/c.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.findall(r"(\w+) .* adds nothing", done.stdout) == ["short"]
    assert re.search(r"game/src/rules.js +10/10 100% +2/2 100%", done.stdout)
    record = (tmp_path / "out/lcov.info").read_text().partition("SF:game/src/rules.js\n")[2].splitlines()
    assert {"FN:3,hit", "FNDA:4,hit", "FNF:2", "DA:6,2", "LF:10", "LH:10", "end_of_record"} <= {*record}
    assert json.loads((tmp_path / "out/c.json").read_text())["rows"] == ["chromium"]
    assert "// &lt;/pre&gt;&lt;script&gt;" in (tmp_path / "ghostplay-results/coverage.html").read_text()
