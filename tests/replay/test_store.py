"""Goldens on disk: replaced whole or not at all, and refused with a hint when they are bad."""

import errno
import io
import itertools
import multiprocessing
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from ghostplay import BadInput, CouldNotRun, files
from ghostplay.goldens.store import read_goldens
from support.fake_runs import FakeProject, run_of, scene
from support.projects import ROOT, ghostplay
from support.suites import cli

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
# A fork is as good as a new process here, and far quicker.
forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def version_held(fake_project):
    """The goldens must be wholly those of one update."""
    score = read_goldens(fake_project.recording.folder).golden.final_state["score"]
    assert fake_project.differs("chromium", run_of(score, score, score)) == []
    return score


def start(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    return process


@forking
def test_a_kill_at_any_step_leaves_the_old_set_or_the_new(fake_project):
    def update_and_die():
        steps, die = itertools.count(), partial(os.kill, os.getpid(), signal.SIGKILL)

        def dying(usual):
            return lambda *args, **named: die() if next(steps) == fatal else usual(*args, **named)

        os.fsync, Path.replace, Path.unlink = dying(os.fsync), dying(Path.replace), dying(Path.unlink)
        fake_project.update(chromium=run_of(2, 2, 2), firefox=run_of(2, 2, 3), webkit=run_of(2, 2, 3))

    held, clean = [], fake_project.files()
    for fatal in itertools.count():  # noqa: B007
        shutil.rmtree(fake_project.config.paths.results, ignore_errors=True)
        (process := start(update_and_die)).join(60)
        held.append(version_held(fake_project))
        assert not read_goldens(fake_project.recording.folder).altered
        fake_project.update_all()
        assert fake_project.files() == clean
        if process.exitcode != -signal.SIGKILL:
            break
    assert process.exitcode == 0
    assert (held[0], held[-2:]) == (1, [2, 2])


def test_a_picture_keeps_its_name_when_it_changes(fake_project):
    before = fake_project.files()
    fake_project.update_all(picture=2)
    after = fake_project.files()
    assert sorted(after) == [
        ".gitattributes",
        "frame-2.png",
        "frame-4.png",
        "golden.json",
        "summary.txt",
        "trace.jsonl",
    ]
    assert {name for name in after if after[name] != before[name]} == {"frame-4.png", "golden.json"}


def test_each_row_and_machine_has_names_of_its_own_on_any_file_system(tmp_path):
    rows = ["fox", "Fox", "../fox", "屏", "幕", "x" * 100]
    project = FakeProject(tmp_path, config="".join(f'[rows."{row}"]\nengine = "firefox"\n' for row in rows))
    # Two rows at a time have the same picture.
    runs = {row: run_of(picture=number // 2 + 1) for number, row in enumerate(rows)}
    project.update(**runs)
    before = project.files()
    project.update("there", **{row: run_of(picture=number + 4) for number, row in enumerate(rows)})
    names = [name for name in project.files() if name.startswith("frame-4")]
    assert len({name.lower() for name in names}) == 2 * len(rows)
    assert f"frame-4.fox.{sys.platform}.here.png" in names
    assert all(re.fullmatch(r"[a-z0-9.+-]{,90}", name) for name in names)
    assert [name for name, data in before.items() if project.files()[name] != data] == ["golden.json"]
    assert [project.differs(row, run) for row, run in runs.items()] == [[]] * len(rows)


def test_a_picture_that_another_tool_has_changed_counts_as_it_is(fake_project):
    path, folder = fake_project.recording.folder / "frame-4.png", fake_project.config.path.parent
    Image.open(io.BytesIO(scene(1))).quantize().save(path)
    optimised = path.read_bytes()
    assert fake_project.differs("webkit", run_of()) == []
    assert "frame-4.png has changed since it was written" in cli(folder, "goldens", "--prune").output
    fake_project.update_all()
    assert (path.read_bytes(), "has changed" in cli(folder, "goldens").output) == (optimised, False)
    path.write_bytes(scene(5))
    assert fake_project.differs("webkit", run_of()) == ["pixels"]


def test_files_with_hashed_names_open_and_move_at_the_next_update(fake_project):
    folder, clean = fake_project.recording.folder, fake_project.files()
    for frame, name in read_goldens(folder).golden.shared.screenshots.items():
        (folder / f"frame-{frame}.png").rename(folder / name)
    assert "pruned" not in cli(fake_project.config.path.parent, "goldens", "--prune").output
    assert version_held(fake_project) == 1
    fake_project.update_all()
    assert fake_project.files() == clean


def test_a_reader_that_an_update_overtakes_sees_one_set(fake_project, monkeypatch):
    def overtaken(path, *rest):
        if path.suffix == ".png":
            monkeypatch.undo()
            fake_project.update_all(score=2, drawing=2, picture=2)
        return read_bytes(path, *rest)

    read_bytes = files.read_bytes
    monkeypatch.setattr(files, "read_bytes", overtaken)
    assert version_held(fake_project) == 2


def test_git_takes_the_digests_for_generated_unless_the_user_says_otherwise(fake_project):
    def git(*words):
        return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout

    folder = fake_project.recording.folder
    git("init", fake_project.config.path.parent)
    said = git("check-attr", "linguist-generated", "diff", "merge", "--", "golden.json", "summary.txt")
    assert [line.split()[-1] for line in said.splitlines()] == ["set", "unset", "unset", *["unspecified"] * 3]
    (folder / ".gitattributes").write_text("# mine")
    fake_project.update_all(score=2)
    fake_project.recording.trace_path.unlink()
    cli(fake_project.config.path.parent, "goldens", "--prune")
    assert fake_project.files() == {".gitattributes": b"# mine"}


@pytest.mark.parametrize("fatal", [0, 1])
def test_a_full_disk_leaves_the_old_set(fake_project, monkeypatch, fatal):
    before, writes, replace = fake_project.files(), itertools.count(), Path.replace

    def fill_up(draft, path):
        if path.parent == fake_project.recording.folder and next(writes) == fatal:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", fill_up)
    with pytest.raises(CouldNotRun, match="No space left"):
        fake_project.update_all(score=2, drawing=2, picture=2)
    assert fake_project.files() == before


@forking
def test_two_runs_at_once_lose_neither_update(fake_project, tmp_path):
    def keep_updating(row):
        fake_project.config.paths.results = tmp_path / row
        for picture in range(2, 14):
            fake_project.update(**{row: run_of(picture=picture + (row == "webkit"))})

    processes = [start(lambda row=row: keep_updating(row)) for row in ["firefox", "webkit"]]
    while any(process.is_alive() for process in processes):
        assert version_held(fake_project) == 1
    assert [process.exitcode for process in processes] == [0, 0]
    assert (
        fake_project.differs("firefox", run_of(picture=13)) == fake_project.differs("webkit", run_of(picture=14)) == []
    )


BAD_GOLDENS = {
    "empty": (lambda text: b"", 1, "empty.*--update"),
    "cut short": (lambda text: text[: text.index(b'"screen"') + 12], 7, "cut short.*--update"),
    "newer": (lambda text: text.replace(b'"version": 2', b'"version": 3, "novel": 0'), 1, "Upgrade Ghostplay"),
    "merge markers": (lambda text: text.replace(b'"trace"', b'<<<<<<< HEAD\n"trace"'), 3, "conflict markers.*Keep one"),
    "pointer": (lambda text: LFS, 1, "git lfs pull"),
    "wrong type": (lambda text: text.replace(b'"frames": 4', b'"frames": "4"'), 2, "Expected `int`.*--update"),
    "damaged digests": (lambda text: text.replace(b'"draws": "', b'"draws": "AAAA'), 17, "`draws` is damaged"),
    "path for a name": (lambda text: text.replace(b'"frame-2', b'"../frame-2'), 10, "not the name of a screenshot"),
}


@pytest.mark.parametrize("name", BAD_GOLDENS)
def test_a_bad_golden_is_refused_with_file_line_and_hint(fake_project, name):
    spoil, line, hint = BAD_GOLDENS[name]
    path = fake_project.recording.folder / "golden.json"
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadInput, match=f"{re.escape(str(path))}, line {line}: .*{hint}"):
        read_goldens(path.parent)
    if name == "newer":
        with pytest.raises(BadInput, match=hint):
            fake_project.update_all()
    else:
        fake_project.update_all()
        assert version_held(fake_project) == 1


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda png: b"", "not a PNG"),
        (lambda png: png[:-20], "cut short"),
        (lambda png: LFS, "git lfs pull"),
        (lambda png: png[:16] + struct.pack(">II", 60_000, 60_000) + png[24:], "past the limit of 40,000,000 pixels"),
    ],
)
def test_a_bad_screenshot_is_refused_undecoded(fake_project, spoil, told):
    path = next(fake_project.recording.folder.glob("*.png"))
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadInput, match=f"{path.name}.*{told}"):
        read_goldens(path.parent)


def test_a_bad_golden_is_exit_2(fake_project):
    (fake_project.recording.folder / "golden.json").write_bytes(LFS)
    done = ghostplay("replay", cwd=fake_project.config.path.parent)
    assert done.returncode == 2
    assert "golden.json, line 1" in done.stderr


def test_crlf_a_bom_and_blank_lines_read_like_a_clean_file(fake_project):
    path, clean = fake_project.recording.folder / "golden.json", read_goldens(fake_project.recording.folder)
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_goldens(path.parent) == clean


def test_the_shortcut_holds_on_another_operating_system(monkeypatch):
    golden = read_goldens(ROOT / "recordings" / "five-minutes").golden
    monkeypatch.setattr(sys, "platform", "linux")
    own = golden.visual_for("chromium", golden.screen).shortcut
    monkeypatch.setattr(sys, "platform", "another")
    assert own
    assert golden.visual_for("chromium", golden.screen).shortcut == own
    assert golden.visual_for("a new row", golden.screen).shortcut is None
