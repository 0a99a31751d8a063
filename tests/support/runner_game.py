"""A small game with one recording, and a way to change its files for a while."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from ghostplay.trace.file import write_trace
from support.projects import make_trace, write_files

RUNNER = Path(__file__).parent / "runner"
PLAY = [
    {"frame": 10, "type": "keydown", "key": "ArrowRight", "code": "ArrowRight"},
    {"frame": 20, "type": "keyup", "key": "ArrowRight", "code": "ArrowRight"},
    {"frame": 25, "type": "keydown", "key": " ", "code": "Space"},
    {"frame": 40, "type": "click", "target": "body/canvas", "x": 50, "y": 60, "box": [0, 0, 160, 120]},
]


def write_runner(folder):
    """Its screenshots are at frames 30 and 60, and its golden holds frames 1, 30, 31 and 60."""
    shutil.copytree(RUNNER, folder / "game")
    write_files(folder, {"playwright.config": '[game]\ndir = "game"\nstate = "state()"\n'})
    write_trace(folder / "recordings/run/trace.jsonl", make_trace(60, PLAY, viewport=(480, 160)))
    return folder


@contextmanager
def planted(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert source.count(old) == 1
    path.write_text(source.replace(old, new), encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(source, encoding="utf-8")
