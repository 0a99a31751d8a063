import queue
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil
import pytest

from ghostplay.cli.watch import FileWatcher
from ghostplay.config.file import load_config
from ghostplay.server.games import game_factory
from support.projects import write_files
from support.suites import NAMES, counter, plant_bug, read_cells

TIMEOUT = 60


def test_a_change_is_replayed_on_the_same_browser(folder):
    command = [sys.executable, "-m", "ghostplay", "replay", "first level", "--browser", "chromium", "--watch"]
    with subprocess.Popen([*command, "--json", "r.json"], cwd=folder, stdout=subprocess.PIPE) as process:

        def next_run():
            assert any(line.startswith(b"Watching") for line in process.stdout)
            family = psutil.Process(process.pid).children(recursive=True)
            browser = min((child for child in family if "chrom" in child.name()), key=psutil.Process.create_time)
            return read_cells(folder / "r.json")["first level", "chromium"]["outcome"], browser

        guard = threading.Timer(2 * TIMEOUT, process.kill)
        guard.start()
        try:
            outcome, browser = next_run()
            assert outcome == "matched"
            plant_bug(folder)
            assert next_run() == ("diverged", browser)
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()
            guard.cancel()
    assert process.returncode == 1
    assert not browser.is_running() or browser.status() == psutil.STATUS_ZOMBIE


@contextmanager
def watching(folder, look=lambda config, recordings: [recording.name for recording in recordings]):
    """Gives a function that waits for the next round, and returns what it saw or the error."""
    rounds = queue.SimpleQueue()

    def run(config, recordings, browser_cache):
        game_factory(config)
        rounds.put(look(config, recordings))
        return 0

    watcher = FileWatcher(lambda: load_config(folder), run, reports=[folder / "r.json"])
    thread = threading.Thread(target=watcher.follow, args=(lambda _: None, lambda error: rounds.put(str(error))))
    thread.start()
    try:
        yield lambda: rounds.get(timeout=TIMEOUT)
    finally:
        watcher.stop.set()
        thread.join()


def test_only_a_changed_recording_is_replayed_and_output_is_no_change(folder):
    config = folder / "playwright.config"
    config.write_bytes(config.read_bytes().replace(b'"game"', b'"."'))
    with watching(folder) as next_round:
        assert next_round() == NAMES
        ignored = ["r.json", "ghostplay-results/x/y.png", "server.log", "node_modules/a.js", ".git/index"]
        write_files(folder, dict.fromkeys([*ignored, "recordings/build/trace.jsonl"], "new"))
        assert next_round() == ["build"]


def test_the_watch_outlives_a_removed_build_and_a_bad_config(folder):
    config = folder / "playwright.config"
    with watching(folder) as next_round:
        next_round()
        shutil.rmtree(folder / "game")
        assert "Build the game" in next_round()
        write_files(folder, {"staged/index.html": counter()})
        (folder / "staged").rename(folder / "game")
        assert next_round() == NAMES
        good = config.read_bytes()
        # As an editor saves.
        write_files(folder, {"draft": b"[game"})
        (folder / "draft").replace(config)
        assert "line 1" in next_round()
        config.write_bytes(good)
        assert next_round() == NAMES


def test_a_change_during_a_run_is_not_lost(folder):
    def look(config, recordings):
        if (seen := (folder / "game/index.html").read_text()) == counter():
            plant_bug(folder)
        return seen

    with watching(folder, look) as next_round:
        assert [next_round(), next_round()] == [counter(), counter(step=2)]


@pytest.fixture
def own_imports(monkeypatch, tmp_path):
    (tmp_path / "source").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "source")
    yield
    for name in ("watched_app", "watched_app.rules"):
        sys.modules.pop(name, None)


def test_a_wsgi_app_is_imported_anew(folder, tmp_path, own_imports):
    app = "from .rules import STEP\ndef create():\n    return STEP\n"
    config = '[game]\nwsgi = "watched_app:create"\n'
    write_files(folder, {"playwright.config": config})
    package = tmp_path / "source/watched_app"
    write_files(package, {"__init__.py": app, "rules.py": "STEP = 1"})
    with watching(folder, lambda config, _: game_factory(config)()) as next_round:
        assert next_round() == 1
        write_files(package, {"rules.py": "STEP = ("})
        assert "SyntaxError" in next_round()
        write_files(package, {"rules.py": "STEP = 2"})
        assert next_round() == 2
