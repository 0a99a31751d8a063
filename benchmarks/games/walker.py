"""A tiny game in a folder, with all that the commands which make and edit recordings need, in any size."""

from datetime import UTC, datetime
from pathlib import Path

import msgspec

from ghostplay import Project
from ghostplay.protocol.play import Play
from ghostplay.trace.file import write_trace
from ghostplay.trace.schema import Event, Header, Trace

_KEYS = 20
_LEVELS = 50
_PAGE = """<!doctype html><canvas id="view" width="800" height="600"></canvas><script>
var x = 0;
onkeydown = ({ key }) => {
  if (key === "x" && x > 2) throw new Error("fell");
  x += key === "d";
};
(function frame(time) {
  const pen = view.getContext("2d");
  pen.clearRect(0, 0, 800, 600);
  pen.fillRect(x * 4, time % 500, 40, 40);
  requestAnimationFrame(frame);
})(0);
</script>"""
_LEVEL = "const height = (at) => at ** 2;\n" + "".join(f"height({at});\n" for at in range(1000))
_TEST = """from walk import author

def test_walk(ghostplay_author):
    with ghostplay_author("new") as game:
        author(game)
"""


def _trace(keys: str) -> Trace:
    header = Header(entry="index.html", seed=1, start=datetime(2030, 1, 1, tzinfo=UTC), viewport=(800, 600))
    events = [
        Event(1 + 6 * at + late, kind, "body", key=key, code=f"Key{key.upper()}")
        for at, key in enumerate(keys)
        for late, kind in ((0, "keydown"), (3, "keyup"))
    ]
    return Trace(header, events, 6 * len(keys))


def write_project(folder: Path, size: int) -> None:
    """For each unit of size, the plays have two seconds, and the game has 50 scripts of 12 KB that it never loads."""
    keys = "d" * _KEYS * size
    texts = {
        "playwright.config": '[game]\ndir = "site"\n[rows.chromium]\n',
        "site/index.html": _PAGE,
        "walk.py": f"def author(game):\n    for key in {keys!r}:\n        game.key(key, frames=3).run(3)\n",
        "test_walk.py": _TEST,
    } | {f"site/level-{number}.js": f"// {number}\n{_LEVEL}" for number in range(_LEVELS * size)}
    (folder / "site").mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    walk = _trace(keys)
    write_trace(folder / "recordings/walk/trace.jsonl", walk)
    write_trace(folder / "recordings/fall/trace.jsonl", _trace(f"{keys}x"))
    with Project(folder) as project, project.pool.worker("chromium") as worker:
        run = worker.observe(walk)
    play = Play(1, walk.header, "", "", walk.events, list(run.states), list(run.random_calls), [])
    (folder / "play.json").write_bytes(msgspec.json.encode(play))
