"""A real Vite dev server, with its hot-reload client."""

from support.projects import agreed_state, make_trace, write_files
from support.vite import dev_server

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


def test_a_game_on_vite_replays(tmp_path, open_project):
    write_files(tmp_path, FILES)
    trace = make_trace(5, [{"frame": 2, "type": "keydown", "key": "b"}], entry="")
    with dev_server(tmp_path) as url:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{url}"\nstate = "seen"'})
        assert agreed_state(open_project(tmp_path), trace) == {"walls": 3, "hot": True, "width": 33, "boss": "dragon"}
