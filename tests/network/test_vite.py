"""A real Vite dev server, with its hot-reload client."""

import re
import subprocess

import pytest

from support.projects import ROOT, agreed_state, make_trace, write_files

FILES = {
    "index.html": '<!doctype html><div id="hero"></div><script type="module" src="/main.ts"></script>',
    "main.ts": """import "./style.css";
      import level from "./level.json";
      const seen: Record<string, unknown> = { walls: level.walls, hot: Boolean(import.meta.hot) };
      Object.assign(window, { seen });
      onkeydown = async () => { seen.boss = (await import("./boss")).name };
      seen.width = document.getElementById("hero")!.offsetWidth;""",
    "boss.ts": 'export const name: string = "dragon";',
    "style.css": "#hero { width: 33px }",
    "level.json": '{"walls": 3}',
}


@pytest.fixture
def vite(tmp_path):
    write_files(tmp_path, FILES)
    command = ["node", ROOT / "tests/node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            plain = (re.sub(r"\x1b\[\d+m", "", line) for line in server.stdout)
            yield next(found[0] for line in plain if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def test_a_game_on_vite_replays(vite, tmp_path, open_project):
    write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{vite}"\nstate = "seen"'})
    trace = make_trace(5, [{"frame": 2, "type": "keydown", "key": "b"}], entry="")
    assert agreed_state(open_project(tmp_path), trace) == {"walls": 3, "hot": True, "width": 33, "boss": "dragon"}
