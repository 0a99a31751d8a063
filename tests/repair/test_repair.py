"""A recording meets a changed game: `replay` says what to do, `--update` refuses or accepts, and `repair` mends."""

import json
import shutil

import pytest

from ghostplay.reports.formatting import explain
from ghostplay.trace.file import read_trace
from repair.arena import DEAD_BUTTON, DEAD_KEY, FASTER, LONGER_SPLASH, MORE_POINTS, MOVED_BUTTON, PLAY, TWINKLE, arena
from support.input_events import ONE_ROW, drag
from support.projects import assert_matched, ghostplay, make_trace, page, save_trace, snapshot, write_files

ROW = ["chromium"]


@pytest.fixture(scope="module")
def recorded(shared_game):
    project = shared_game(arena())
    save_trace(project, "play", PLAY)
    assert_matched(project.update(rows=ROW))
    return project.config.paths.recordings


@pytest.fixture
def changed(game, recorded):
    def change(*edits, config=""):
        project = game(arena(*edits), config=config)
        shutil.copytree(recorded, project.config.paths.recordings)
        return project

    return change


def best_score(project, row="chromium"):
    with project.play("play", row) as playback:
        return playback.run_to().evaluate("localStorage.best")


def test_timing_place_and_randomness_are_mended_together_on_every_engine(changed):
    score, project = best_score(changed()), changed(LONGER_SPLASH, MOVED_BUTTON, TWINKLE)
    folder = project.config.paths.recordings / "play"
    before = snapshot(folder)
    (lost,) = project.replay(rows=ROW)
    assert "lost its way: the click at frame 16 no longer does" in lost.message and "begin and" in lost.lost
    assert explain(lost).endswith("mend the recording: " + lost.next_command) and " repair play" in lost.next_command
    (refused,) = project.update(rows=ROW)
    assert (refused.outcome, refused.oracle, snapshot(folder)) == ("diverged", "route", before)

    (repair,) = project.repair()
    assert repair.edits == [
        "waited 25 more frames at frame 10",
        "moved the click at frame 16 by (63, 55)",
        "gave the game the random numbers that it had",
    ]
    assert repair.outcome == "repaired" and "chromium, firefox, webkit" in repair.message
    assert [name for name, data in snapshot(folder).items() if before[name] != data] == ["trace.jsonl"]
    assert read_trace(project.config.path.parent / repair.old_trace) == PLAY
    assert score and {best_score(project, row) for row in project.rows()} == {score}
    assert_matched(project.update(rows=ROW))

    # The new goldens know the numbers that the edited trace gives out, so it can be mended again.
    write_files(project.config.game.dir, {"index.html": arena(LONGER_SPLASH, MOVED_BUTTON)})
    assert [repair.outcome for repair in project.repair(rows=ROW)] == ["repaired"]
    assert best_score(project) == score


def test_a_second_repair_starts_from_the_trace_of_the_goldens(changed):
    project = changed(LONGER_SPLASH)
    assert [repair.outcome for repair in [*project.repair(rows=ROW), *project.repair(rows=ROW)]] == [
        "repaired",
        "unchanged",
    ]
    write_files(project.config.game.dir, {"index.html": arena()})
    assert project.repair(rows=ROW)[0].outcome == "repaired" and project.recordings()[0].trace == PLAY


def test_other_random_numbers_call_for_a_repair_and_a_tweak_for_an_update(changed):
    assert changed(TWINKLE).replay(rows=ROW)[0].next_step == "repair"
    project = changed(FASTER)
    assert [(result.lost, result.next_step) for result in project.replay(rows=ROW)] == [(None, "update")]
    assert project.repair(rows=ROW)[0].outcome == "unchanged"
    assert_matched(project.update(rows=ROW))


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ((DEAD_BUTTON, MOVED_BUTTON), "the click at frame 16"),
        ((DEAD_KEY,), "the key ArrowRight no longer does anything"),
    ],
)
def test_a_broken_feature_is_neither_mended_nor_accepted_without_force(changed, edits, reason):
    project = changed(*edits)
    before = snapshot(project.config.paths.recordings)
    (repair,), (refused,) = project.repair(rows=ROW, force=True), project.update(rows=ROW)
    assert repair.outcome == "failed" and reason in repair.message and reason in refused.lost
    assert snapshot(project.config.paths.recordings) == before
    (forced,) = project.update(rows=ROW, force=True)
    assert forced.wrote_goldens and any(reason in note for note in forced.notes)


def test_another_ending_takes_force_on_the_command_line(changed, tmp_path):
    project = changed(MOVED_BUTTON, MORE_POINTS, config=ONE_ROW)
    failed = ghostplay("repair", "--json", tmp_path / "out.json", cwd=project.config.path.parent)
    assert failed.returncode == 1 and "ends differently: best: " in failed.stdout and "repair --force" in failed.stdout
    assert json.loads((tmp_path / "out.json").read_text())["repairs"][0]["outcome"] == "failed"
    assert project.repair(force=True)[0].edits == ["moved the click at frame 16 by (63, 55)"]


def test_a_goal_is_never_given_up(changed):
    goals = '[recordings.play]\ngoals = ["score > 0", { text = "You  win" }]'
    assert_matched(changed(config=goals).replay(rows=ROW))
    (refused,) = changed(DEAD_BUTTON, config=goals).update(rows=ROW, force=True)
    assert (refused.outcome, refused.oracle, refused.wrote_goldens) == ("diverged", "goals", False)
    assert "`score > 0` never came true" in refused.message and '"You  win", which is a goal' in refused.message


def test_a_text_goal_must_be_visible(game):
    body = '<p style="opacity:0">Lost</p><p id="end" hidden>Well <b>done</b></p>'
    goals = '[recordings.r]\ngoals = [{ text = "Well done" }, { text = "Lost" }, "nothing.here"]'
    project = game(page("setTimeout(() => { end.hidden = false }, 50)", body), config=goals)
    save_trace(project, "r", make_trace(8))
    for result in project.update():
        assert '"Lost"' in result.message and "threw ReferenceError" in result.message and "Well" not in result.message


def menu(buttons, splash=0):
    script = f"""let n = 0; setTimeout(() => cover.remove(), {splash});
        document.querySelector(".go").onclick = () => {{ out.textContent = `Level ${{++n}}`; }};"""
    cover = '<div id="cover" style="position:fixed;inset:0"></div>'
    return page(
        script, f'<style>button{{display:block;width:80px;height:40px}}</style>{buttons}<p id="out"></p>{cover}'
    )


def test_a_renamed_button_behind_a_longer_splash_is_found_among_others(game):
    project = game(menu('<button id="start" class="go">Start</button>'), config=ONE_ROW)
    save_trace(project, "r", make_trace(30, drag(10, (40, 20), target="#start")))
    assert_matched(project.update())
    buttons = '<button id="help">Help</button><button id="play" class="go">Start game</button>'
    write_files(project.config.game.dir, {"index.html": menu(buttons, 500)})
    (repair,) = project.repair()
    assert repair.edits == [
        "waited 29 more frames at frame 1",
        "aimed the click at frame 11 at #play, which was #start",
    ]
    assert_matched(project.update())


def test_goldens_without_a_route_cannot_be_repaired_and_still_refuse_idle_input(changed):
    project = changed(DEAD_BUTTON)
    path = project.config.paths.recordings / "play/golden.json"
    path.write_text(json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "route"}))
    assert "do not say what it reached" in project.repair()[0].message
    assert project.update(rows=ROW)[0].lost == "the pointer no longer does anything"


def test_first_goldens_warn_when_no_gesture_had_any_effect(game):
    project = game(arena(DEAD_BUTTON), config=ONE_ROW)
    save_trace(project, "r", PLAY)
    assert any("No gesture had any effect" in note for note in project.update()[0].notes)


def test_a_game_that_notices_probes_still_gets_goldens(game):
    project = game(page("const size = String(function () { return 1; }).length;", "<p>a</p>"), "size", ONE_ROW)
    save_trace(project, "r", make_trace(4))
    (result,) = project.update()
    assert result.final_state == 25 and any("with probes" in note for note in result.notes)
    assert_matched(project.replay())
