"""The lines of the source that a failure names."""

import shutil

import pytest

from ghostplay.reports.formatting import suspect_lines
from support.input_events import ONE_ROW, key, played
from support.projects import ENGINES, assert_matched, write_files
from support.vite import build

PAGE = '<!doctype html><canvas></canvas><script src="mode.js"></script><script src="game.js"></script>'
# The only line that changes is in `mode.js`, so the lines here can be found only by what they do.
GAME = """S = { score: 0, x: 0 };
const context = document.querySelector("canvas").getContext("2d");
function press() {
  S.score += MODE === "state" ? 2 : 1;
  Math.random();
  if (MODE === "random") {
    const jitter = Math.random() - Math.random();
    S.x += jitter;
  }
  if (MODE === "error") S.ship.fire();
  localStorage.setItem("level", MODE === "storage" ? 0 : 7);
  navigator.sendBeacon("/api/score", MODE === "requests" ? "0" : "900");
}
addEventListener("keydown", press);
requestAnimationFrame(function draw() {
  context.clearRect(0, 0, 300, 150);
  context.fillRect(0, 0, 10, 10);
  context.fillRect(S.score && MODE === "drawing" ? 90 : 20, 20, 10, 10);
  requestAnimationFrame(draw);
});
"""


def mode(name):
    return f'const MODE = "{name}";\n'


def named(result):
    return {suspect.place: suspect for suspect in result.diagnosis.suspects}


@pytest.fixture(scope="module")
def recorded(shared_game):
    project = shared_game({"index.html": PAGE, "game.js": GAME, "mode.js": mode("")}, "S")
    assert_matched(played(project, key(4, "a")).update())
    return project


@pytest.fixture
def project(recorded):
    yield recorded
    write_files(recorded.config.game.dir, {"game.js": GAME, "mode.js": mode("")})
    recorded.config.replay.against = None


DEEDS = [
    ("error", 10, "It threw the TypeError."),
    ("state", 4, "It wrote score in frame 4."),
    ("random", 7, "random numbers in frame 4, which has 2 too many."),
    ("storage", 11, "It saved"),
    ("requests", 12, "It sent"),
    ("drawing", 18, "It made"),
]


@pytest.mark.parametrize(
    ("fault", "line", "reason", "row"), [(*deed, ENGINES[at % 3]) for at, deed in enumerate(DEEDS)]
)
def test_the_goldens_alone_name_the_changed_line_and_the_line_that_did_it(project, fault, line, reason, row):
    write_files(project.config.game.dir, {"mode.js": mode(fault)})
    (result,) = project.replay(rows=[row])
    suspects = named(result)
    assert "This line has changed" in suspects["game/mode.js:1"].reason
    assert reason in suspects[f"game/game.js:{line}"].reason
    assert suspects[f"game/game.js:{line}"].function == ("draw" if fault == "drawing" else "press")


def test_of_the_changed_lines_the_one_that_ran_then_comes_first(project):
    changed = GAME.replace("? 2 : 1", "? 2 : 5").replace("(0, 0, 10, 10)", "(0, 0, 10, 5 + 5)")
    write_files(project.config.game.dir, {"game.js": f"// A new remark.\n\n{changed}function unused() {{ S.x = 1 }}"})
    (result,) = project.replay(rows=["chromium"])
    first = result.diagnosis.suspects[0]
    assert (first.place, first.is_guess) == ("game/game.js:6", False)
    assert '  > 6 |   S.score += MODE === "state" ? 2 : 5;' in "\n".join(suspect_lines(first))


def test_the_old_build_shows_where_the_runs_part(project, tmp_path):
    project.config.replay.against = str(shutil.copytree(project.config.game.dir, tmp_path / "old"))
    write_files(project.config.game.dir, {"mode.js": mode("state")})
    (result,) = project.replay(rows=["webkit"])
    assert "in the old build" in named(result)["game/game.js:4"].reason


def test_a_matching_replay_gets_no_probes(project, monkeypatch):
    monkeypatch.setattr("ghostplay.server.rewriter.instrumented", lambda *_: pytest.fail("It was given probes."))
    monkeypatch.setattr("ghostplay.source.build.read_map", lambda *_: pytest.fail("A map was read."))
    assert_matched(project.replay(rows=["chromium"]))


def parting_game(game, value, config):
    """The runs part at frame 2, and the state shows it at frame 6."""
    script = f"""S = {{ hits: 0 }};
    let frame = 0, reach = 0;
    requestAnimationFrame(function tick() {{
      if (++frame === 2) {{
        reach = {value};
      }}
      if (frame === 6) S.hits = reach;
      requestAnimationFrame(tick);
    }});"""
    return played(game({"index.html": '<p>Hi<script src="game.js"></script>', "game.js": script}, "S", config), [], 8)


def test_two_engines_part_before_any_oracle_sees_it(game):
    project = parting_game(game, 'navigator.userAgent.includes("Firefox") ? 1 : 2', f"{ONE_ROW}[rows.firefox]")
    assert_matched(project.update(rows=["chromium"]))
    (result,) = project.replay(rows=["firefox"])
    first = result.diagnosis.suspects[0]
    assert first.place == "game/game.js:5"
    assert first.reason == "The runs first part here, in frame 2: it takes another branch than on chromium."


def test_two_replays_part_at_a_value_that_does_not_repeat(game):
    luck = "parseInt(URL.createObjectURL(new Blob()).slice(-8), 16)"
    (result,) = parting_game(game, luck, ONE_ROW).update()
    first = result.diagnosis.suspects[0]
    assert (result.outcome, first.place) == ("unrepeatable", "game/game.js:5")
    assert "in frame 2" in first.reason
    assert first.reason.endswith("in another replay.")


@pytest.mark.parametrize(("sourcemap", "row"), [("true", "firefox"), ("inline", "webkit"), ("hidden", "chromium")])
def test_an_error_in_a_bundle_is_told_in_the_source_with_the_games_own_call_first(
    tmp_path, open_project, sourcemap, row
):
    main = 'import { emit } from "engine";\n\nonkeydown = function pause(): void {\n  emit(SCENE);\n};\n'
    files = {
        "playwright.config": f'[game]\ndir = "dist"\nviewport = [480, 320]\n[rows.{row}]',
        "index.html": '<p>Hi<script type="module" src="/src/main.ts"></script>',
        "node_modules/engine/index.js": "export function emit(scene) {\n  self.name = scene.name;\n}\nself.e = emit;",
        "src/main.ts": main.replace("SCENE", "document.body"),
    }
    write_files(tmp_path, files)
    build(tmp_path, sourcemap)
    project = played(open_project(tmp_path), key(3, "p"))
    assert_matched(project.update())
    write_files(tmp_path, {"src/main.ts": main.replace("SCENE", 'document.querySelector("#menu")')})
    build(tmp_path, sourcemap)
    (result,) = project.replay()
    first = result.diagnosis.suspects[0]
    assert (first.place, first.function) == ("src/main.ts:4", "pause")
    assert "It threw the TypeError." in first.reason
    (error,) = result.errors
    assert 0 <= error.stack.index("src/main.ts:4:") < error.stack.index("node_modules/engine/index.js:2:")
