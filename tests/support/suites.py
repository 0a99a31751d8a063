"""Small projects with goldens, and ways to run the CLI and pytest in them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import partial

import pytest
from click.testing import CliRunner

from ghostplay import Project
from ghostplay.cli import main
from support.projects import assert_matched, make_trace, page, save_trace, write_game

# Two rows on the engine that starts fastest.
ROWS = '[rows.chromium]\n[rows."big 屏"]\nengine = "chromium"\nscale = 2\n'
NAMES = ["build", "first level", "第二关"]


def counter(step=1):
    """Each key adds `step` to the score, which is drawn as a red bar of 20 pixels a point."""
    script = f"""
        var score = 0;
        const pen = document.querySelector("canvas").getContext("2d");
        addEventListener("keydown", () => {{ score += {step}; }});
        (function draw() {{
          pen.fillStyle = "#00f"; pen.fillRect(0, 0, 200, 100);
          pen.fillStyle = "#f00"; pen.fillRect(0, 0, score * 20, 100);
          requestAnimationFrame(draw);
        }})();"""
    return page(script, '<canvas width="200" height="100"></canvas>')


def presses(*frames):
    return make_trace(10, [{"frame": frame, "type": "keydown", "key": "a", "code": "KeyA"} for frame in frames])


@pytest.fixture(scope="session")
def original(tmp_path_factory, browser_cache):
    """`build` presses no key, `first level` one in frame 3, and the third in frames 5 and 8."""
    folder = write_game(tmp_path_factory.mktemp("original"), counter(), "({score})", ROWS)
    with Project(folder, browser_cache=browser_cache) as project:
        for name, trace in zip(NAMES, [presses(), presses(3), presses(5, 8)], strict=True):
            save_trace(project, name, trace)
        assert_matched(project.update())
    return folder


def copy_suite(original, parent):
    return shutil.copytree(original, parent / "my 游戏")


@pytest.fixture
def folder(original, tmp_path):
    return copy_suite(original, tmp_path)


def plant_bug(folder):
    (folder / "game/index.html").write_text(counter(step=2), encoding="utf-8")


def read_cells(path):
    results = json.loads(path.read_bytes())["results"]
    cells = {(result["recording"], result["browser"]): result for result in results}
    assert len(cells) == len(results)
    return cells


def cli(folder, *arguments):
    """The command in this process, which saves starting Python and Playwright."""
    with chdir(folder):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, prog_name="ghostplay")


def clean_environment(**extra):
    """Without what would tell an inner pytest that it is one of the outer one's workers."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")} | extra


run = partial(subprocess.run, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300)


def run_pytest(folder, *arguments):
    # The other plugins of this environment only take time to load.
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-p", "no:anyio"]
    return run([*command, *map(str, arguments)], cwd=folder, env=clean_environment(PYTHONUTF8="1"))
