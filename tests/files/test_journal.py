"""A trace that is being played stays whole when the disk fills, or when another run wants its name."""

import resource
from contextlib import closing

import pytest

from ghostplay import CouldNotRun
from ghostplay.trace.file import Journal, read_trace
from kit import make_trace

PLAY = make_trace(9, [{"frame": frame, "type": "keydown", "key": "a"} for frame in range(1, 10)])


def test_a_full_disk_leaves_the_last_whole_trace(tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(Journal(tmp_path / "trace.jsonl", PLAY.header)) as journal:
        journal.extend(PLAY.events[:3], 3)
        resource.setrlimit(resource.RLIMIT_FSIZE, (journal.path.stat().st_size + 10, usual[1]))
        try:
            with pytest.raises(CouldNotRun, match=r"trace\.jsonl could not be written: File too large"):
                journal.extend(PLAY.events[3:], 9)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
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
