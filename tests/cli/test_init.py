import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from ghostplay.config.file import load_config
from support.projects import write_files
from support.suites import cli, counter, read_cells


@pytest.mark.parametrize(
    ("pages", "given", "folder", "entry"),
    [
        (["dist/about.html", "dist/index.html"], "dist", "dist", "index.html"),
        (["index.html"], ".", ".", "index.html"),
        (["我的 'game'/Play.HTM"], "我的 'game'/", "我的 'game'", "Play.HTM"),
        (["a/index.html", "a/level #2 100%.html"], "a/level #2 100%.html", "a", "level %232 100%25.html"),
    ],
)
def test_a_folder_or_page_gives_a_config_that_loads(tmp_path, pages, given, folder, entry):
    write_files(tmp_path, dict.fromkeys(pages, "<p>"))
    done = cli(tmp_path, "init", given)
    assert done.exit_code == 0 and "ghostplay record" in done.output
    config = load_config(tmp_path)
    assert (config.game.dir, config.game.entry) == (tmp_path / folder, entry)
    assert list(config.rows) == ["chromium", "firefox", "webkit"]


def test_a_url_keeps_its_path_query_and_fragment(tmp_path):
    assert cli(tmp_path, "init", "http://localhost:5173/play/?level=2#/menu").exit_code == 0
    game = load_config(tmp_path).game
    assert (game.url, game.first_page) == ("http://localhost:5173/play/?level=2", "#/menu")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("nowhere", "neither a folder nor a URL"),
        ("http://", "names no server"),
        ("http://localhost:port", "is not a URL"),
        ("art", "holds no HTML page"),
        ("art/hero.png", "is no HTML page"),
        (".", "perhaps dist"),
    ],
)
def test_what_is_no_game_writes_nothing(tmp_path, given, words):
    source = '<script type="module" src="/src/main.ts"></script>'
    write_files(tmp_path, {"art/hero.png": "", "index.html": source, "dist/index.html": "<p>"})
    done = cli(tmp_path, "init", given)
    assert done.exit_code == 2 and words in done.stderr
    assert not (tmp_path / "playwright.config").exists()


def test_a_config_is_replaced_only_when_asked(tmp_path):
    write_files(tmp_path, {"index.html": "<p>", "playwright.config": "mine"})
    done = cli(tmp_path, "init", ".")
    assert done.exit_code == 2 and "--force" in done.stderr
    assert (tmp_path / "playwright.config").read_text() == "mine"
    assert cli(tmp_path, "init", ".", "--force").exit_code == 0
    assert load_config(tmp_path).game.dir == tmp_path


@pytest.mark.browser
def test_from_a_folder_to_a_green_replay(tmp_path):
    script = 'def play(page):\n    page.keyboard.press("a")\n    page.wait_for_timeout(100)\n'
    write_files(tmp_path, {"我的 game/level #1.html": counter(), "play.py": script})
    assert cli(tmp_path, "init", "我的 game").exit_code == 0
    config = tmp_path / "playwright.config"
    config.write_bytes(config.read_bytes().replace(b'# state = "({score, board})"', b'state = "score"'))
    for command in (["record", "第一 关", "--script", "play.py"], ["replay", "--json", "r.json"]):
        done = cli(tmp_path, *command, "--browser", "chromium")
        assert done.exit_code == 0, done.output
    assert read_cells(tmp_path / "r.json")["第一 关", "chromium"]["final_state"] == 1


def test_serve_gives_the_game_untouched_until_it_is_stopped(original):
    command = [sys.executable, "-m", "ghostplay", "serve"]
    with subprocess.Popen(command, cwd=original, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(word for word in server.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
            with build_opener(ProxyHandler({})).open(url) as answer:
                assert answer.read().decode() == counter()
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0


@pytest.mark.parametrize(
    ("package", "others", "folder", "build"),
    [
        ('"devDependencies": {"vite": "7"}, "scripts": {"build": "vite build"}', {}, "dist", "npm run build"),
        ('"dependencies": {"vite": "7"}', {"vite.config.ts": "build: { outDir: 'www' }"}, "www", "npx --no vite build"),
        (
            '"devDependencies": {"webpack": "5"}, "scripts": {"build": "webpack"}',
            {"webpack.config.js": 'output: { path: path.resolve(__dirname, "out") }', "yarn.lock": ""},
            "out",
            "yarn run build",
        ),
        ('"devDependencies": {"parcel": "2"}, "scripts": {"build": "parcel --dist-dir b"}', {}, "b", "npm run build"),
    ],
)
def test_a_bundlers_build_is_found(tmp_path, package, others, folder, build):
    write_files(tmp_path, {"package.json": f"\ufeff{{{package}}}\r\n", **others})
    assert cli(tmp_path, "init").exit_code == 0
    game = load_config(tmp_path).game
    assert (game.dir, game.build) == (tmp_path / folder, build)


def test_the_workflow_goes_to_the_top_of_the_repository(tmp_path):
    write_files(
        tmp_path, {".git/HEAD": "", "web/index.html": "<p>", "web/package.json": "{}", "web/pnpm-lock.yaml": ""}
    )
    assert cli(tmp_path / "web", "init", "--workflow").exit_code == 0
    text = (tmp_path / ".github/workflows/ghostplay.yml").read_text(encoding="utf-8")
    for line in ['working-directory: "web"', "pnpm install", "ghostplay replay --base HEAD^", "${{ !cancelled() }}"]:
        assert line in text
