"""A trace that is being played stays whole when the disk fills, or when another run wants its name."""

import os
from contextlib import closing

import pytest

from files.disk import files_of_at_most, no_space
from ghostplay import CouldNotRun
from ghostplay.trace.file import Journal, read_trace
from support.projects import make_trace

PLAY = make_trace(9, [{"frame": frame, "type": "keydown", "key": "a"} for frame in range(1, 10)])


def test_a_full_disk_leaves_the_last_whole_trace(tmp_path):
    with closing(Journal(tmp_path / "trace.jsonl", PLAY.header)) as journal:
        journal.extend(PLAY.events[:3], 3)
        with (
            files_of_at_most(journal.path.stat().st_size + 10),
            pytest.raises(CouldNotRun, match=r"trace\.jsonl could not be written: File too large"),
        ):
            journal.extend(PLAY.events[3:], 9)
    kept = read_trace(journal.path)
    assert (kept.events, kept.frames) == (PLAY.events[:3], 3)


def test_a_second_recording_of_one_name_stops_at_once_and_spoils_nothing(tmp_path):
    first, second = (Journal(tmp_path / "trace.jsonl", PLAY.header) for _ in range(2))
    with closing(first), closing(second):
        first.extend(PLAY.events[:3], 3)
        with pytest.raises(CouldNotRun, match="File exists"):
            second.extend([], 1)
        first.extend(PLAY.events[3:], 9)
    assert read_trace(first.path) == PLAY


@pytest.mark.parametrize("room", [0, 20])
def test_a_full_disk_at_the_first_write_leaves_nothing(tmp_path, room):
    with closing(Journal(tmp_path / "level" / "trace.jsonl", PLAY.header)) as journal:
        with files_of_at_most(room), pytest.raises(CouldNotRun, match="could not be written"):
            journal.extend(PLAY.events[:3], 3)
        assert list(tmp_path.iterdir()) == []


def test_a_disk_that_has_room_again_leaves_no_gap(tmp_path):
    with closing(Journal(tmp_path / "trace.jsonl", PLAY.header)) as journal:
        journal.extend(PLAY.events[:3], 3)
        with files_of_at_most(journal.path.stat().st_size), pytest.raises(CouldNotRun):
            journal.extend(PLAY.events[3:6], 6)
        journal.extend(PLAY.events[6:], 9)
    assert read_trace(journal.path) == PLAY


def test_a_secret_is_masked_where_a_second_copy_does_not_fit(tmp_path, monkeypatch):
    play = make_trace(2, [{"frame": 1, "type": "keydown", "key": "secret"}])
    with closing(Journal(tmp_path / "trace.jsonl", play.header)) as journal:
        journal.extend(play.events, 2)
        play.events[0].key = "*"
        monkeypatch.setattr(os, "fsync", no_space)
        journal.rewrite()
    assert list(tmp_path.iterdir()) == [journal.path]
    assert read_trace(journal.path) == play
