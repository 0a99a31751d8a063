import shutil
import sys

import pytest
from click.testing import CliRunner

from ghostplay.cli.commands.goldens import goldens
from ghostplay.compare.matrix import weigh_rows
from ghostplay.config.file import load_config
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.observation import Fact, PageError
from ghostplay.replay.update import LiveRun
from ghostplay.reports.formatting import explain
from support.fake_runs import FakeProject, run_of, scene
from support.projects import ENGINES, assert_matched, page, write_files
from support.recorded_pages import frames
from support.runner_game import planted


def test_engines_whose_states_disagree_write_nothing(runner):
    golden = runner.recordings()[0].folder / "golden.json"
    before = golden.read_bytes()
    with planted(runner.config.game.dir / "game.js", "x += 2", "x += /Firefox/.test(navigator.userAgent) ? 4 : 3"):
        results = runner.update()
    assert [(r.outcome, r.first_bad_frame) for r in results] == [("matched", None), ("diverged", 10), ("matched", None)]
    assert "x: 40 -> 50" in explain(results[1])
    assert explain(results[1]).count("The engines disagree") == 1
    assert not any(result.wrote_goldens for result in results)
    assert golden.read_bytes() == before


@pytest.mark.parametrize(
    ("state", "other", "oracle"), [("score", {"score": 2}, "state"), (None, {"drawing": 2}, "drawing")]
)
def test_rows_cannot_be_made_to_pass_by_updating_one_at_a_time(tmp_path, state, other, oracle):
    fake_project = FakeProject(tmp_path, state)
    assert fake_project.update(chromium=run_of(), firefox=run_of(**other), webkit=run_of())["firefox"].oracle == oracle
    assert list(fake_project.files()) == ["trace.jsonl"]
    fake_project.update_all()
    notes = fake_project.update(firefox=run_of(**other))["firefox"].notes
    assert "now expected of chromium, webkit too" in notes[-1]
    assert fake_project.differs("chromium", run_of()) == [oracle]
    fake_project.update(chromium=run_of())
    assert fake_project.differs("firefox", run_of(**other)) == [oracle]


def test_without_a_state_rows_that_are_set_up_alike_must_draw_alike(tmp_path):
    rows = "[rows.webkit]\nlocale = 'de'\n[rows.chromium]\n[rows.firefox]\n"
    fake_project = FakeProject(tmp_path, None, rows)
    results = fake_project.update(webkit=run_of(drawing=5), chromium=run_of(), firefox=run_of(drawing=2))
    assert [result.outcome for result in results.values()] == ["matched", "matched", "diverged"]
    assert_matched(fake_project.update(webkit=run_of(drawing=5), chromium=run_of(), firefox=run_of()).values())


def test_a_row_that_is_set_apart_takes_the_blame(tmp_path):
    fake_project = FakeProject(tmp_path, config="[rows.webkit]\ndisplay_rate = 144\n[rows.chromium]\n")
    results = fake_project.update(webkit=run_of(score=2), chromium=run_of())
    assert (results["chromium"].outcome, results["webkit"].diagnosis.cause) == ("matched", "setup")
    assert "Unlike the recording's: display_rate." in results["webkit"].notes


def test_an_update_says_what_changed_and_one_without_a_change_leaves_no_diff(fake_project):
    before = fake_project.files()
    assert [result.notes for result in fake_project.update_all().values()] == [[], [], []]
    assert fake_project.files() == before
    result = fake_project.update_all(score=2, drawing=3, picture=4)["webkit"]
    assert result.notes == [
        "Updated. The state differs at frame 3. At frame 4, score: 1 -> 2",
        "Updated. The drawing calls or the page's text differ at frame 3. "
        "At frame 4, call 1: fillRect(1) -> fillRect(3)",
        "Updated. In the screenshot, 3 pixels differ within 3×1 at (1, 0) at frame 4.",
    ]
    assert result.pictures
    assert fake_project.files()["trace.jsonl"] == before["trace.jsonl"]
    assert len(fake_project.files()) == len(before) == 6


def test_updating_one_row_accepts_no_picture_for_the_others(fake_project):
    fake_project.update(webkit=run_of(picture=2))
    assert [fake_project.differs(row, run_of(picture=2)) for row in ENGINES] == [["pixels"], ["pixels"], []]
    assert fake_project.differs("chromium", run_of()) == []


@pytest.mark.parametrize("elsewhere", ["fonts", "platform"])
def test_two_machines_keep_each_others_pictures_and_share_a_real_change(fake_project, monkeypatch, elsewhere):
    fonts = "there" if elsewhere == "fonts" else "here"
    for _ in range(2):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "another" if elsewhere == "platform" else sys.platform)
            fake_project.update_all(fonts, picture=2)
            assert fake_project.differs("firefox", run_of(picture=2), fonts) == []
        assert fake_project.differs("firefox", run_of()) == []
        assert fake_project.differs("firefox", run_of(picture=2)) == ["pixels"]
        fake_project.update_all()
    fake_project.update_all(drawing=2, picture=3)
    monkeypatch.setattr(sys, "platform", "another" if elsewhere == "platform" else sys.platform)
    assert fake_project.differs("firefox", run_of(drawing=2, picture=2), fonts) == []


def test_a_picture_that_turns_blank_is_refused_unless_allowed(fake_project):
    before = fake_project.files()
    result = fake_project.update_all(picture=0)["chromium"]
    assert (result.outcome, result.first_bad_frame) == ("diverged", 4)
    assert "is blank" in result.message
    assert fake_project.files() == before
    fake_project.config.compare.allow_blank = True
    assert_matched(fake_project.update_all(picture=0).values())


def test_a_first_blank_picture_is_refused_on_one_row_and_questioned_on_all(tmp_path):
    fake_project = FakeProject(tmp_path)
    results = fake_project.update(chromium=run_of(), firefox=run_of(picture=0))
    assert "blank, unlike chromium's" in results["firefox"].message
    result = fake_project.update_all(picture=0)["firefox"]
    assert result.outcome == "matched"
    assert "meant to be blank at frame 4?" in result.notes[0]


def test_a_live_run_on_a_device_that_is_no_row_still_binds(tmp_path):
    results = FakeProject(tmp_path).update(live=LiveRun("a phone", run_of(score=2), False), chromium=run_of())
    assert (results["chromium"].outcome, results["chromium"].first_bad_frame) == ("diverged", 3)


KNOWN = '[[known]]\nrow = "firefox"\nreason = "runs faster"\n'
FASTER = "x += 2", "x += /Firefox/.test(navigator.userAgent) ? 3 : 2"


def test_a_known_difference_passes_until_it_is_gone(runner):
    def replay(known):
        with planted(runner.config.path, 'state()"\n', f'state()"\n{known}'):
            runner.config.known = load_config(runner.config.path).known
        return runner.replay(rows=["firefox"])[0]

    with planted(runner.config.game.dir / "game.js", *FASTER):
        result = replay(KNOWN)
        assert (result.outcome, result.known, result.first_bad_frame) == ("matched", "runs faster", 10)
        assert replay(f"{KNOWN}frame = 11").outcome == "diverged"
    result = replay(KNOWN)
    assert (result.outcome, result.known) == ("diverged", None)
    assert "is gone" in result.message


@pytest.mark.parametrize(
    ("limit", "score", "outcome"),
    [
        ("", 2, "matched"),
        ("", 1, "diverged"),
        ('oracles = ["pixels"]', 2, "diverged"),
        ('recording = "[p-s]"', 2, "matched"),
    ],
)
def test_a_row_with_a_known_difference_has_no_say_in_the_goldens(tmp_path, limit, score, outcome):
    fake_project = FakeProject(tmp_path, config=KNOWN + limit)
    assert fake_project.update(firefox=run_of(score=score), chromium=run_of())["firefox"].outcome == outcome
    assert fake_project.differs("chromium", run_of()) == []


def test_a_row_added_later_shares_what_fits_and_never_passes_without_pictures(runner, open_project):
    rows = "[rows.chromium]\n[rows.late]\nengine = 'chromium'\n[rows.sharp]\nengine = 'chromium'\nscale = 2\n"
    rows += "[rows.fast]\nengine = 'chromium'\ndisplay_rate = 120\n"
    runner.config.path.write_text(runner.config.path.read_text() + rows)
    project = open_project(runner.config.path)
    results = project.replay(rows=["late", "sharp", "fast"])
    assert results.pop().diagnosis.cause == "setup"
    # The runner shows text, which each engine draws in its own way.
    assert [result.outcome for result in results] == ["error", "error"]
    assert "--update" in results[0].message
    assert_matched(project.update(rows=["sharp"]))
    assert_matched(results := project.replay(rows=["chromium", "sharp"]))
    assert (results[1].setup.scale, results[1].setup.audio) == (2, True)


def test_orphans_are_listed_and_pruned(fake_project):
    fake_project.update(webkit=run_of(picture=2))
    root, config = fake_project.config.paths.recordings, fake_project.config.path
    config.write_text(config.read_text() + "[rows.chromium]\n[recordings.rr]\ntolerance = 9\n")
    stray = "frame-9-0123456789.png"
    write_files(
        root,
        {
            f"r/{stray}": scene(3),
            "r/notes.txt": "mine",
        },
    )
    shutil.copytree(root / "r", root / "lost", ignore=shutil.ignore_patterns("trace.jsonl", "notes.txt"))
    before = fake_project.files()

    def run(*flags):
        return CliRunner().invoke(goldens, ["--config", str(config), *flags], catch_exceptions=False).output

    listing = run()
    for told in ["4 frames, 3 screenshots (2 shared)", stray, "the row webkit", "trace is gone", "Did you mean `r`?"]:
        assert told in listing
    assert fake_project.files() == before
    assert run("--prune").count("pruned:") == 4
    assert not (root / "lost").exists()
    assert len(fake_project.files()) == len(before) - 2
    assert [own.row for own in read_goldens(fake_project.recording.folder).golden.rows] == ["chromium"]
    assert fake_project.differs("chromium", run_of()) == []
    assert "--prune" not in run()


THROWN = [PageError(1, "error", "TypeError", "x is null", "")]


@pytest.mark.parametrize(
    "fault", [{"errors": THROWN}, {"facts": {"presses": [Fact("presses", 2, "#play", "is hidden")]}}], ids=min
)
def test_a_new_fault_is_refused_unless_forced(fake_project, fault):
    before = fake_project.files()
    results = fake_project.update(chromium=run_of(score=2), webkit=run_of(score=2, **fault))
    assert [(r.outcome, r.wrote_goldens) for r in results.values()] == [("matched", False), ("diverged", False)]
    assert "--update --force" in results["webkit"].message
    assert fake_project.files() == before
    (result,) = fake_project.update(force=True, webkit=run_of(**fault)).values()
    assert (result.wrote_goldens, "The golden now excuses" in result.notes[0]) == (True, True)
    assert fake_project.differs("webkit", run_of(**fault)) == []
    assert_matched(fake_project.update(webkit=run_of(score=2, **fault)).values())


def test_goldens_that_cannot_be_read_excuse_no_error(fake_project):
    (fake_project.recording.folder / "golden.json").write_text("<<<<<<< ours\n")
    assert fake_project.update_all(errors=THROWN)["webkit"].outcome == "diverged"
    assert_matched(fake_project.update_all().values())


def test_a_blank_picture_says_nothing_of_the_goldens_random_numbers(fake_project):
    run = run_of(picture=0)
    run.random_calls = run.calls
    text = explain(fake_project.update(force=True, webkit=run)["webkit"])
    assert ("is blank" in text, "as in the golden" in text) == (True, False)


def test_an_error_on_every_row_is_not_blamed_on_one_rows_locale(tmp_path):
    fake_project = FakeProject(tmp_path, config="[rows.chromium]\n[rows.webkit]\nlocale = 'de'\n")
    fake_project.update(chromium=run_of())
    german = fake_project.replay("webkit", run_of(score=2, errors=THROWN))
    assert weigh_rows([fake_project.replay("chromium", run_of()), german])[1].diagnosis.cause == "setup"
    results = weigh_rows([fake_project.replay("chromium", run_of(errors=THROWN)), german])
    assert [result.diagnosis.cause for result in weigh_rows(results)] == ["regression"] * 2
    assert "locale" not in explain(results[1])


def test_a_game_that_dies_only_under_the_runtime_gets_no_goldens(game):
    source = 'if (!/native code/.test(Math.random)) throw Error("tampered"); document.body.append("started")'
    project = game(page(source, "<p>loading"), config="[rows.chromium]")
    (result,) = project.record("dead", frames)
    assert (result.outcome, result.wrote_goldens) == ("error", False)
    assert "(tampered) in frame 1, and without it the page does not" in result.message
    assert [result.outcome for result in project.update()] == ["error"]
