"""However a recording ends, what was played is kept. Only the test's own processes are ended."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ghostplay import BadInput, CouldNotRun
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.batch import Batch
from ghostplay.protocol.options import Options
from ghostplay.recorder import PendingRecording, Recorder
from ghostplay.trace.file import read_trace
from support.desktop import SKETCH, Person, await_frames, frames_in
from support.processes import all_end, browser_processes, descendants, eventually, kill_all, matching
from support.projects import assert_matched, make_trace, outcomes, page, save_trace, snapshot, write_files
from support.recorded_pages import frames

ONE_ROW = "[rows.chromium]"


@contextmanager
def recording(project, *arguments):
    command = [sys.executable, "-m", "ghostplay", "record", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=project.config.path.parent, start_new_session=True, **pipes) as harness:
        try:
            yield harness
        finally:
            harness.kill()


def test_ctrl_c_saves_and_proves(game, desktop):
    project = game(SKETCH, "state", ONE_ROW)
    path = project.config.paths.recordings / "first play" / "trace.jsonl"
    with recording(project, "first play", "--touch") as harness:
        Person(path).sit_down()
        processes = descendants(harness.pid)
        os.killpg(harness.pid, signal.SIGINT)
        said, _ = harness.communicate(timeout=60)
    assert harness.returncode == 0, said
    assert all_end(processes)
    assert [event["device"] for event in Person(path).events("pointerdown")] == ["touch"]
    (result,) = project.replay()
    assert (result.outcome, result.final_state["heard"]) == ("matched", ["pointerdown", "pointerup", "click"])


def test_a_killed_harness_leaves_the_play_and_the_recording_that_it_was_to_replace(game, desktop):
    project = game(SKETCH, "state", ONE_ROW)
    save_trace(project, "level", make_trace())
    old = project.config.paths.recordings / "level"
    before, path = snapshot(old), old.with_name("level-new") / "trace.jsonl"
    with recording(project, "level", "--force") as harness:
        Person(path).sit_down()
        processes, written = descendants(harness.pid), frames_in(path)
        harness.kill()
        said, _ = harness.communicate(timeout=60)
    assert "ghostplay replay --update level-new" in said
    assert snapshot(old) == before
    assert read_trace(path).frames >= written
    assert all_end(processes)
    (result,) = project.update(["level-new"])
    assert (result.outcome, result.final_state["heard"]) == ("matched", ["pointerdown", "pointerup", "click"])


def test_a_killed_browser_loses_less_than_a_second(game):
    project = game(
        page("var frames_ = 0; (function tick() { frames_++; requestAnimationFrame(tick); })()"), "frames_", ONE_ROW
    )
    path = project.config.paths.recordings / "cut" / "trace.jsonl"
    before, seen = descendants(), []

    def play(tab):
        await_frames(path, 70)
        browser = matching(browser_processes(before), "--type=renderer")
        seen.append(tab.evaluate("frames_"))
        kill_all(browser)
        tab.evaluate("frames_")

    with pytest.raises(CouldNotRun, match=r"(?s)cut at frame \d+.*kept in .*trace.jsonl.*replay --update cut"):
        project.record("cut", play)
    assert read_trace(path).frames > seen[0] - 60
    assert_matched(project.update())


@pytest.mark.parametrize("mishap", ["fetch = () => Promise.reject()", "onmessage = null"], ids=["fails", "is silent"])
def test_saving_goes_on_without_its_worker(game, mishap):
    project = game(page(""), config=ONE_ROW)
    path = project.config.paths.recordings / "level" / "trace.jsonl"

    def play(tab):
        await_frames(path, 30)
        assert eventually(lambda: tab.evaluate("true") and tab.workers)
        tab.workers[0].evaluate(f"void ({mishap})")
        await_frames(path, 60)

    assert_matched(project.record("level", play))


def test_a_game_that_hangs_under_a_script_keeps_its_trace(game):
    project = game(page("addEventListener('keydown', () => { for (;;); })"), config=ONE_ROW)
    path = project.config.paths.recordings / "hang" / "trace.jsonl"
    before = descendants()

    def play(tab):
        await_frames(path)
        project.config.replay.timeout = 1
        tab.keyboard.press("a")

    with pytest.raises(CouldNotRun, match=r"(?s)stuck for 1 s.*kept in"):
        project.record("hang", play)
    assert read_trace(path).frames > 0
    assert not matching(browser_processes(before), "--type=renderer")


def test_a_failed_proof_keeps_the_trace_and_force_replaces_the_old_recording_whole(game):
    project = game(page(""), "navigator.userAgent.includes('Firefox')")
    save_trace(project, "level", make_trace(frames=9999))
    folder = project.config.paths.recordings / "level"
    write_files(folder, {"golden.json": "{}"})
    results = project.record("level", frames, force=True, rows=["chromium", "firefox"])
    assert outcomes(results) == {"matched", "diverged"}
    assert list(folder.parent.iterdir()) == [folder]
    assert read_trace(folder / "trace.jsonl").frames < 9999
    assert [entry.row for entry in read_goldens(folder).golden.rows] == ["chromium"]


def test_each_recording_that_force_replaces_is_set_aside(game):
    project, notes = game(page(""), config=ONE_ROW), []
    save_trace(project, "level", make_trace(frames=9999))
    before = snapshot(project.config.paths.recordings / "level")
    for _ in range(2):
        project.record("level", lambda tab: None, force=True, on_note=notes.append)
    aside = project.config.paths.results / "replaced"
    assert snapshot(aside / "level") == before
    assert (aside / "level1" / "golden.json").exists()
    assert [note.rpartition(" is kept in ")[2] for note in notes] == [
        f"{aside / name}." for name in ("level", "level1")
    ]


@pytest.mark.parametrize(
    ("existing", "force", "complaint"),
    [
        ("level/trace.jsonl", False, "--force"),
        ("level/golden.json", False, "--force"),
        ("level/notes.txt", True, "not a recording"),
        ("level", True, "not a recording"),
    ],
)
def test_nothing_is_overwritten_unasked(game, existing, force, complaint):
    project = game(page(""))
    write_files(project.config.paths.recordings, {existing: "mine"})
    with pytest.raises(BadInput, match=complaint):
        project.record("level", force=force)
    assert (project.config.paths.recordings / existing).read_text() == "mine"


def test_a_blocked_host_is_told_during_the_play(game):
    notes = []
    project = game(page("fetch('http://outside.test/').catch(() => {})"), config=ONE_ROW)
    project.record("level", lambda _: eventually(lambda: notes), on_note=notes.append)
    assert len(notes) == 1
    assert 'allow = ["outside.test"]' in notes[0]


def test_last_words_that_come_after_the_end_change_nothing(game):
    """A page sends them as its window closes, and a busy machine may deliver them late."""
    project = game(page(""), config=ONE_ROW)
    draft = PendingRecording(project.config, "level", force=False)
    with project.pool.worker("chromium") as worker:
        with Recorder(worker, draft, make_trace(0), Options(), print) as take:
            take.session.receive([Batch(0, states=[7, 8], traits=["started"])])
        take.session.receive([Batch(1, states=[9])])
    assert (list(take.live.run.states), read_trace(draft.recording.trace_path).frames) == ([7, 8], 2)


def test_a_draft_passes_over_an_earlier_one(game):
    project = game(page(""))
    write_files(project.config.paths.recordings, {"a/trace.jsonl": "old", "a-new/trace.jsonl": "from a kill"})
    assert PendingRecording(project.config, "a", force=True).written.name == "a-new1"


def test_a_person_needs_a_display(game, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(CouldNotRun, match=r"no display.*--script"):
        game(page("")).record("level")
