"""What the harness's tests share. `conftest.py` has the fixtures."""

import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from ghostplay.trace.file import write_trace
from ghostplay.trace.schema import Event, Header, Trace

ROOT = Path(__file__).parents[2]
ENGINES = ["chromium", "firefox", "webkit"]
START = datetime(2030, 3, 4, 5, 6, 7, tzinfo=UTC)


def make_trace(frames=10, events=(), **header):
    """A trace that nobody played. Events are dicts, as in the file."""
    first_line = {"entry": "index.html", "seed": 1, "start": START, "viewport": (480, 320)} | header
    return Trace(msgspec.convert(first_line, Header), msgspec.convert(list(events), list[Event]), frames)


def save_trace(project, name, trace):
    write_trace(project.config.paths.recordings / name / "trace.jsonl", trace)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def page(script, body=""):
    return f'<!doctype html><meta charset="utf-8"><body style="margin:0">{body}<script>{script}</script>'


def write_game(folder, files, state=None, config=""):
    """`files` is index.html, or a dict of names to contents. `config` goes on from the [game] table."""
    write_files(folder / "game", {"index.html": files} if isinstance(files, str | bytes) else files)
    state_line = f"state = {json.dumps(state)}\n" if state else ""
    write_files(folder, {"playwright.config": f'[game]\ndir = "game"\nviewport = [480, 320]\n{state_line}{config}\n'})
    return folder


def observe(project, trace, options=None, screenshots=(), rows=()):
    """One replay on each row, side by side: observations by row."""
    rows = project.rows(rows)
    runs = [
        project.pool.submit(row, lambda worker: worker.observe(trace, options, screenshots), len(rows)) for row in rows
    ]
    return {row: run.result() for row, run in zip(rows, runs, strict=True)}


def agreed_state(project, trace):
    """The final state, after checking that all rows had the same one in every frame, and no error."""
    runs = observe(project, trace)
    first, *others = runs.values()
    assert {row: run.errors for row, run in runs.items() if run.errors} == {}
    assert {row: run.final_state for row, run in runs.items()} == dict.fromkeys(runs, first.final_state)
    assert all(run.states == first.states for run in others)
    return first.final_state


def outcomes(results):
    return {result.outcome for result in results}


def assert_matched(results):
    assert results
    assert [(r.recording, r.browser, r.outcome, r.message) for r in results if r.outcome != "matched"] == []


def ghostplay(*arguments, cwd, **settings):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "ghostplay", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **settings)


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def add_to_config(folder, text):
    with (folder / "playwright.config").open("a", encoding="utf-8") as config:
        config.write(text)
