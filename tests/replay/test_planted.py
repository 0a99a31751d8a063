"""Regressions fail on three engines under default settings, each at its frame. Harmless changes pass."""

import re
import shutil
import sys

import pytest

from ghostplay.reports.formatting import explain
from support.projects import ENGINES, ROOT, assert_matched, write_files
from support.runner_game import planted

TICK = "world.tick++;"
REGRESSIONS = {
    # Logic
    "faster run": ("game.js", "world.x += 2", "world.x += 3", "state", 10),
    "key never released": ("game.js", "  running = false;\n}", "}", "state", 20),
    "click pays twice": ("game.js", "coins += 1", "coins += 2", "state", 40),
    "one bad frame": ("game.js", TICK, f"{TICK} world.x += (world.tick == 37) - (world.tick == 38);", "state", 37),
    "changed level file": ("level.json", "7", "8", "state", 5),
    # Timing
    "later timer": ("game.js", "unlock, 510", "unlock, 530", "state", 31),
    "quicker interval": ("game.js", "205", "190", "state", 12),
    "shorter animation": ("style.css", "0.71s", "0.61s", "state", 37),
    # Random draws
    "draws swapped": ("game.js", "6, Math.random() * 20]", "20, Math.random() * 6].reverse()", "state", 15),
    # Drawing
    "lost 3x3 sprite": ("game.js", "pen.fillRect(140, 20, 3, 3)", "", "drawing", 22),
    "canvas tint of 8": ("game.js", "#6090c0", "#6090c8", "drawing", 1),
    "one-frame flash": ("game.js", '"#ffffff"', 'world.tick === 47 ? "#ff0000" : "#ffffff"', "drawing", 47),
    "stuck text": ("game.js", "${world.coins}", "0", "drawing", 40),
    # CSS
    "tint of 8": ("style.css", "#304050", "#384050", "drawing", 1),
    "lost 3x3 element": ("style.css", "  background: #ffe060;\n", "", "drawing", 1),
    "moved by a pixel": ("style.css", "left: 170px", "left: 171px", "drawing", 1),
    "rule that applies late": ("style.css", "#panel.paid", "#panel.payed", "drawing", 40),
    # Thrown errors
    "listener throws": ("game.js", 'className = "paid";', 'className = "paid"; chime();', "errors", 40),
    "timer throws": ("game.js", 'door = "open";', 'door = "open"; null.creak();', "errors", 31),
    "rejection": ("game.js", TICK, f"{TICK} if (world.tick === 52) Promise.reject(new Error('lost'));", "errors", 52),
    "syntax error": ("game.js", "function pay() {", "function pay( {", "errors", 1),
}  # fmt: skip


def verdicts(results):
    return [(result.browser, result.outcome, result.oracle, result.first_bad_frame) for result in results]


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_regression_fails_at_its_frame(runner, name):
    file, old, new, oracle, frame = REGRESSIONS[name]
    with planted(runner.config.game.dir / file, old, new):
        results = runner.replay()
    assert verdicts(results) == [(row, "diverged", oracle, frame) for row in ENGINES], explain(results[0])
    assert {result.diagnosis.cause for result in results} == {"regression"}


def test_an_unused_random_number_passes_with_a_note(runner):
    with planted(runner.config.game.dir / "game.js", TICK, f"{TICK} if (world.tick === 33) Math.random();"):
        results = runner.replay()
    assert_matched(results)
    assert all("another count of random numbers" in " ".join(result.notes) for result in results)


def test_renaming_and_minifying_pass(runner):
    game = runner.config.game.dir
    for old, new in [("game.js", "app.3f9a.js"), ("style.css", "app.77c1.css"), ("index.html", "index.html")]:
        text = (game / old).read_text().replace("game.js", "app.3f9a.js").replace("style.css", "app.77c1.css")
        for letter, name in zip(
            "abcdefgh", ["world", "pen", "running", "pay", "unlock", "update", "draw", "loop"], strict=True
        ):
            text = re.sub(rf"\b{name}\b", f"${letter}", text)
        (game / old).unlink()
        (game / new).write_text(re.sub(r"\s*\n\s*| (?=[=+{])|(?<=[=,;]) ", "", text))
    assert "$a.tick++" in (game / "app.3f9a.js").read_text()
    assert_matched(runner.replay())


SLOW = """
import pathlib, time
from flask import Flask

app = Flask(__name__, static_folder=pathlib.Path(__file__).parent / "game", static_url_path="")
app.before_request(lambda: time.sleep(0.15))
"""


def test_a_slower_server_passes(runner, open_project, monkeypatch):
    folder = runner.config.path.parent
    monkeypatch.setattr(sys, "path", [*sys.path])
    write_files(folder, {"slow_runner.py": SLOW})
    with planted(runner.config.path, 'dir = "game"', 'wsgi = "slow_runner:app"'):
        assert_matched(open_project(folder).replay())


DRAW = "this.state.random = this.core.nextRandom(this.state.random);"
ISLAND = {
    "two_levels": ("core.js", "board[i] + 1", "board[i] + 2", "state"),
    "extra_draw": ("island/rules.js", DRAW, f"{DRAW} {DRAW}", "state"),
    "tile_moved": ("island/sprites.js", "stamp(art, 3, 2)", "stamp(art, 4, 2)", "drawing"),
    "tint": ("island/scenery.js", "0x9ade6a", "0x92de6a", "drawing"),
}  # fmt: skip


@pytest.mark.parametrize("name", ISLAND)
def test_a_bug_in_merge_island_fails_a_shipped_recording(tmp_path, open_project, monkeypatch, name):
    file, old, new, oracle = ISLAND[name]
    monkeypatch.setattr(sys, "path", [*sys.path])
    # Under a name of its own, since the real package may be imported already.
    copy = shutil.copytree(ROOT / "web/merge_island", tmp_path / f"island_{name}")
    shutil.copytree(ROOT / "recordings/tap-merges", tmp_path / "recordings/tap-merges")
    config = (ROOT / "playwright.config").read_text().replace("merge_island:", f"{copy.name}.app:")
    write_files(tmp_path, {"playwright.config": config})
    with planted(copy / "static" / file, old, new):
        results = open_project(tmp_path).replay(rows=ENGINES)
    frame = results[0].first_bad_frame
    assert verdicts(results) == [(row, "diverged", oracle, frame) for row in ENGINES]
    assert all(result.pictures for result in results)
    if name == "two_levels":
        assert any(change.path.startswith("board[") for change in results[0].diagnosis.state.shown)
        assert results[0].diagnosis.inputs[-1][0] >= frame - 3
