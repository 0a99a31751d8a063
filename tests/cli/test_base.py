"""`[game] build` and `start`, and `replay --base`."""

import socket
import subprocess
import sys

import pytest

from ghostplay import BadInput, CouldNotRun, Project
from ghostplay.config.file import load_config
from ghostplay.config.overrides import Overrides
from ghostplay.trace.file import write_trace
from support.projects import assert_matched, make_trace, snapshot, write_files

GAME = "var score = 0;\naddEventListener('keydown', () => {\n  score += 1;\n});\n"
PAGE = '<script src="game.js"></script>'
BUILD = "build = 'rm -rf dist && cp -r src dist && echo built >> \"$BUILDS\"'"
APP = """from flask import Flask
def create_app():
    return Flask(__name__, static_folder="src", static_url_path="")
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("BUILDS", str(tmp_path / "builds"))


def git(folder, *words):
    subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *words], cwd=folder, check=True)


def repository(tmp_path, source):
    """Its main branch has the game, and the work tree a recording with no goldens."""
    root, config = tmp_path / "my repo", f'[game]\n{source}\nstate = "score"\n[rows.chromium]\n'
    files = {"src/index.html": PAGE, "src/game.js": GAME, "playwright.config": config, "based_app.py": APP}
    write_files(root / "web", files | {".gitignore": "dist"})
    git(root, "init", "--quiet", "--initial-branch", "main")
    git(root, "add", ".")
    git(root, "commit", "--quiet", "--message", "A game")
    write_trace(root / "web/recordings/play/trace.jsonl", make_trace(8, [{"frame": 5, "type": "keydown", "key": "a"}]))
    return root / "web"


def server_keys():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start = f'"{sys.executable}" -m http.server {port} --bind 127.0.0.1 --directory src'
    return f"url = 'http://127.0.0.1:{port}'\nstart = '{start}'", port


@pytest.mark.parametrize("kind", ["dir", "url", "wsgi"])
def test_a_base_needs_no_goldens_and_names_the_changed_line(tmp_path, browser_cache, kind):
    source = {"dir": f"dir = 'dist'\n{BUILD}", "url": server_keys()[0], "wsgi": "wsgi = 'based_app:create_app'"}[kind]
    home = repository(tmp_path, source)

    def replay():
        with Project(Overrides(base="main").apply(load_config(home)), browser_cache=browser_cache) as project:
            return project.replay()

    before = snapshot(home.parent / ".git"), snapshot(home / "recordings")
    assert_matched(replay())
    write_files(home, {"src/game.js": GAME.replace("+= 1", "+= 2")})
    (result,) = replay()
    assert (result.outcome, result.first_bad_frame, result.next_step) == ("diverged", 5, None)
    assert result.diagnosis.suspects[0].place.endswith("game.js:3") and "--base main" in result.command
    assert (snapshot(home.parent / ".git"), snapshot(home / "recordings")) == before
    if kind == "dir":
        # Today's twice, and the base's once.
        assert (tmp_path / "builds").read_text(encoding="utf-8").count("built") == 3


def test_a_base_that_cannot_be_had_is_refused(tmp_path, open_project):
    home = repository(tmp_path, "dir = 'dist'")
    write_files(home, {"dist/index.html": PAGE})
    for revision, words in {
        "mian": "has no revision 'mian'",
        "--all": "has no revision",
        "main": "Set `build`",
    }.items():
        with pytest.raises(BadInput, match=words):
            open_project(Overrides(base=revision).apply(load_config(home))).replay()


@pytest.mark.browser
def test_the_server_lives_as_long_as_the_project_and_a_strangers_is_not_taken_for_it(tmp_path):
    keys, port = server_keys()
    home = repository(tmp_path, keys)
    with Project(home), pytest.raises(CouldNotRun, match="Something answers at"):
        Project(home)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.browser
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("dir = 'src'\nbuild = 'echo no such module; exit 4'", "with status 4.\nno such module"),
        ("url = 'http://127.0.0.1:1'\nstart = 'echo bad flag'", "ended as it started.\nbad flag"),
    ],
)
def test_a_command_that_fails_is_told_with_its_output(tmp_path, source, words):
    with pytest.raises(CouldNotRun, match=words):
        Project(repository(tmp_path, source))


@pytest.mark.browser
def test_pytests_workers_share_one_build_and_one_server(tmp_path):
    home = repository(tmp_path, f"{server_keys()[0]}\n{BUILD}")
    script = "def test_walk(ghostplay_author):\n    with ghostplay_author('walk') as game:\n        game.key('a')\n"
    write_files(home, {"test_walk.py": f"{script}        assert game.state == 1\n"})
    command = [sys.executable, "-m", "pytest", "-n", "2", "--ghostplay-update"]
    done = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert "2 passed" in done.stdout, done.stdout
    assert (tmp_path / "builds").read_text(encoding="utf-8") == "built\n"
    assert (home / "recordings/walk/golden.json").is_file()
