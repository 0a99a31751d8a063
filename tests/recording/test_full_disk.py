"""What a full disk or a kill leaves among the recordings."""

import errno
import os
import shutil

import pytest

from files.disk import no_space
from ghostplay import CouldNotRun
from ghostplay.recorder import PendingRecording
from ghostplay.trace.file import Journal, write_trace
from support.projects import make_trace, page, save_trace, snapshot, write_files


@pytest.fixture
def project(game):
    project = game(page(""))
    save_trace(project, "level", make_trace())
    write_files(project.config.paths.recordings, {"level/golden.json": "{}"})
    return project


def test_a_kill_during_the_first_write_leaves_no_recording_and_the_name_free(project, monkeypatch):
    root, left = project.config.paths.recordings, {}
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: left.update(snapshot(root)) or no_space())
        with pytest.raises(CouldNotRun):
            Journal(root / "other" / "trace.jsonl", make_trace().header).extend([], 1)
    write_files(root, left)
    assert list((root / "other").iterdir())
    assert [recording.name for recording in project.recordings()] == ["level"]
    assert PendingRecording(project.config, "other").written.name == "other"


@pytest.mark.parametrize("failing", ["level", "level-new"])
def test_a_move_that_fails_leaves_the_old_recording_where_it_was(project, monkeypatch, failing):
    draft, rename, copy = PendingRecording(project.config, "level", force=True), os.rename, shutil.copyfile
    write_trace(draft.written.trace_path, make_trace(5))
    before = snapshot(project.config.path.parent)

    def rename_across_disks(source, target):
        if source.name == failing:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target)

    def copy_all_but_traces(source, target, **how):
        return no_space() if target.endswith("trace.jsonl") else copy(source, target, **how)

    monkeypatch.setattr(os, "rename", rename_across_disks)
    monkeypatch.setattr(shutil, "copyfile", copy_all_but_traces)
    with pytest.raises(CouldNotRun, match=r"could not be replaced: a copy failed, as on a full disk\.$"):
        draft.keep()
    assert snapshot(project.config.path.parent) == before
