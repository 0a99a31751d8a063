import itertools
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from flask import Flask

from ghostplay.compare.changes import Change, call_change, state_changes
from ghostplay.compare.matrix import weigh_rows
from ghostplay.config.overrides import Overrides
from ghostplay.goldens.images import decode
from ghostplay.reports.formatting import explain
from ghostplay.server.listener import Listener
from support.fake_runs import FakeProject, run_of
from support.projects import assert_matched, ghostplay, make_trace, page, save_trace, write_files
from support.runner_game import PLAY, RUNNER, planted

ONE = ["chromium"]
GLITCH = "world.tick++;", "world.tick++; world.x += (world.tick === 37) - (world.tick === 38);"


def replay_with(project, old, new, rows=ONE, file="game.js"):
    with planted(project.config.game.dir / file, old, new):
        return project.replay(rows=rows)


def test_a_failure_tells_its_paths_calls_draws_inputs_errors_and_command(runner):
    (result,) = replay_with(
        runner, "coins += 1;", "coins += 2; world.x += 1; Math.random(); setTimeout(() => ring(), 90);"
    )
    text = explain(result)
    for told in [
        "Seen by:\n  state at frame 40, drawing at frame 40, errors at frame 45, pixels at frame 60",
        "State at frame 60, the nearest that the golden holds (the golden -> this run):",
        "  coins: 1 -> 2\n  x: 30 -> 31",
        "What frame 40 changed in this run:\n  coins: 0 -> 2",
        "call 4: fillRect(30, 100, 8, 8) -> fillRect(31, 100, 8, 8)",
        'the page\'s text: "coins 1" -> "coins 2"',
        "Drawn by the end of frame 40: 3, against 2 in the golden.",
        "frame 25: keydown Space\n  frame 40: click at (50, 60) on body/canvas",
        "frame 45, new: ReferenceError: ring is not defined\n    at /game.js:7",
        "To reproduce: ghostplay replay run --browser chromium --config",
        "To step through it: ghostplay view run --frame 40 --browser chromium",
    ]:
        assert told in text
    (pictures,) = result.pictures
    assert decode(Path(pictures.expected).read_bytes()).getpixel((30, 100)) == (255, 255, 255)
    assert decode(Path(pictures.actual).read_bytes()).getpixel((30, 100)) == (0x60, 0x90, 0xC0)
    assert decode(Path(pictures.diff).read_bytes()).getpixel((30, 100)) == (255, 0, 90)
    assert {39, 40} <= {shot.frame for shot in result.diagnosis.film}
    assert_matched(runner.replay(rows=ONE))
    assert not Path(pictures.diff).exists()


def test_the_old_build_shows_a_frame_that_the_golden_lacks(runner, tmp_path):
    (result,) = replay_with(runner, *GLITCH)
    assert result.diagnosis.state is None
    assert result.diagnosis.sightings[0].spans == [(37, 37)]
    assert "--against" in explain(result)

    Overrides(against=str(shutil.copytree(runner.config.game.dir, tmp_path / "old"))).apply(runner.config)
    (result,) = replay_with(runner, *GLITCH)
    assert "--against" in result.command
    assert (result.diagnosis.state.frame, result.diagnosis.state.shown) == (37, [Change("x", "30", "31")])
    assert (result.diagnosis.drawing.frame, result.diagnosis.drawing.shown[0].path) == (37, "call 4")
    assert [pictures.frame for pictures in result.pictures] == [37]
    assert_matched(runner.replay(rows=ONE))

    with planted(tmp_path / "old/game.js", "x += 2", "x += 3"):
        (result,) = replay_with(runner, *GLITCH)
    assert result.diagnosis.state is None
    assert "differs from the golden too, from frame 10" in result.notes[0]

    runner.config.replay.against = str(tmp_path / "gone")
    (result,) = replay_with(runner, *GLITCH)
    assert (result.outcome, result.first_bad_frame) == ("diverged", 37)
    assert "could not be replayed" in result.notes[0]


def test_the_old_build_may_be_a_url(runner):
    with closing(Listener(Flask(__name__, static_folder=RUNNER, static_url_path=""))) as server:
        runner.config.replay.against = server.origin
        (result,) = replay_with(runner, *GLITCH)
    assert result.diagnosis.state.shown == [Change("x", "30", "31")]


def test_engines_that_disagree_are_told_from_a_regression(runner):
    results = replay_with(runner, "x += 2", "x += /Firefox/.test(navigator.userAgent) ? 3 : 2", ["chromium", "firefox"])
    assert [result.outcome for result in results] == ["matched", "diverged"]
    assert "The engines disagree" in explain(results[1])
    assert results[1].diagnosis.differing_rows == ["chromium"]


@pytest.mark.parametrize(
    ("firefox", "chromium", "cause"),
    [
        ({"score": 2}, {"score": 2}, "regression"),
        ({"score": 2}, {"score": 3}, "engines"),
        ({"drawing": 2, "picture": 2}, {}, "regression"),
    ],
)
def test_the_other_rows_decide_the_cause(tmp_path, firefox, chromium, cause):
    fake_project = FakeProject(tmp_path)
    fake_project.update_all()
    results = [fake_project.replay("firefox", run_of(**firefox)), fake_project.replay("chromium", run_of(**chromium))]
    assert weigh_rows(results)[0].diagnosis.cause == cause


def test_without_a_state_the_drawing_is_checked_in_every_frame(runner):
    runner.config.game.state = None
    assert_matched(runner.update())
    (result,) = replay_with(runner, *GLITCH, rows=["webkit"])
    assert (result.outcome, result.oracle, result.first_bad_frame) == ("diverged", "drawing", 37)


def test_a_cell_that_cannot_finish_says_how_far_it_got_and_how_long_it_took(runner):
    runner.config.game.state = "missing()"
    for result in [*runner.update(rows=ONE), *runner.replay(rows=ONE)]:
        assert (result.outcome, result.frames, result.state_digest) == ("error", 60, None)
        assert result.seconds > 0
        assert "missing is not defined" in result.message


def test_a_game_that_differs_from_itself_is_unrepeatable(runner, open_project):
    app, goals = Flask(__name__, static_folder=RUNNER, static_url_path=""), itertools.count(8)
    app.get("/level.json")(lambda: {"goal": next(goals)})
    with closing(Listener(app)) as server, planted(runner.config.path, 'dir = "game"', f'url = "{server.origin}"'):
        project = open_project(runner.config.path)
        (result,), proofs = project.replay(rows=ONE), project.update(rows=ONE)
    assert (result.outcome, result.first_bad_frame, result.diagnosis.cause) == ("unrepeatable", 5, "itself")
    assert [change.path for change in result.diagnosis.state.shown] == ["goal"]
    assert [(proof.outcome, proof.first_bad_frame, proof.wrote_goldens) for proof in proofs] == [
        ("unrepeatable", 5, False)
    ]


def test_a_changed_trace_or_state_expression_is_not_called_a_regression(runner):
    trace_path = runner.recordings()[0].trace_path
    saved = trace_path.read_bytes()
    save_trace(runner, "run", make_trace(60, PLAY[:3], viewport=(480, 160)))
    (result,) = runner.replay(rows=ONE)
    assert (result.outcome, result.first_bad_frame, result.diagnosis.cause) == ("diverged", 40, "trace")

    save_trace(runner, "run", make_trace(50, PLAY, viewport=(480, 160)))
    (result,) = runner.replay(rows=ONE)
    assert (result.outcome, result.diagnosis.cause) == ("diverged", "trace")

    trace_path.write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n\r\n"))
    runner.config.game.state = "state().x"
    (result,) = runner.replay(rows=ONE)
    assert (result.outcome, result.first_bad_frame, result.diagnosis.cause) == ("diverged", 1, "config")


def test_a_golden_rejection_excuses_only_its_own_frame(game):
    source = "let n = 0; (function f() { requestAnimationFrame(f); n++ == %d && Promise.reject(TypeError('%s')) })()"
    project = game(page(source % (4, "old"), "<p>text"), state="n")
    save_trace(project, "r", make_trace(20))
    (result,) = project.update(rows=ONE)
    assert result.notes == ["The golden now excuses an unhandled rejection with TypeError (old) at frame 4."]
    for frame, message, bad_frame in [(4, "minified", None), (9, "old", None), (9, "other", 9), (2, "other", 2)]:
        write_files(project.config.game.dir, {"index.html": page(source % (frame, message), "<p>text")})
        assert project.replay(rows=ONE)[0].first_bad_frame == bad_frame
    write_files(project.config.game.dir, {"index.html": page(source % (99, ""), "<p>text")})
    (result,) = project.replay(rows=ONE)
    assert result.outcome == "matched"
    assert "no longer thrown" in result.notes[0]


MONOSPACE = """<fontconfig><include>/etc/fonts/fonts.conf</include><match target="pattern">
<edit name="family" mode="assign_replace" binding="strong"><string>DejaVu Sans Mono</string></edit>
</match></fontconfig>"""


@pytest.mark.skipif(not Path("/etc/fonts/fonts.conf").exists(), reason="changes the fonts through fontconfig")
def test_other_fonts_are_named_and_get_pictures_of_their_own(runner, monkeypatch):
    folder = runner.config.path.parent
    write_files(folder, {"fonts.conf": MONOSPACE})
    with monkeypatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))
        failed = ghostplay("replay", "--browser", "chromium", cwd=folder)
        assert failed.returncode == 1
        assert "other fonts" in failed.stdout
        assert not [line for line in failed.stdout.splitlines() if line.endswith(" ")]
        assert ghostplay("replay", "--update", "--browser", "chromium", cwd=folder).returncode == 0
        assert ghostplay("replay", "--browser", "chromium", cwd=folder).returncode == 0
    assert_matched(runner.replay())


@pytest.mark.parametrize(
    ("expected", "actual", "told"),
    [
        ({"a": {"b": [1, 2]}}, {"a": {"b": [1, 3, 4]}}, ["a.b[1]: 2 -> 3", "a.b[2]: (absent) -> 4"]),
        ({"a b": None}, {}, ['["a b"]: null -> (absent)']),
        ([1], [True], ["[0]: 1 -> true"]),
        ({"a": 1}, {"a": 1.0}, []),
        ({"a": [1]}, "岛", ['state: {"a": [1]} -> "岛"']),
    ],
)
def test_state_paths(expected, actual, told):
    assert [*map(str, state_changes(expected, actual))] == told


def test_long_values_are_cut_to_where_they_part():
    change = call_change(["save()", "x" * 900 + "A" + "x" * 900], ["save()", "x" * 900 + "B" + "x" * 900])
    assert change.path == "call 2"
    assert "A" in change.expected
    assert "B" in change.actual
    assert len(str(change)) < 400
