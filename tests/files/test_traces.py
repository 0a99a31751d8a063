"""Reading and writing `trace.jsonl`."""

import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostplay import BadInput, limits
from ghostplay.trace.file import Journal, read_trace, write_trace
from support.projects import ghostplay, make_trace, page, write_game

KEYS = [{"frame": 2, "type": "keydown", "key": "岛"}, {"frame": 5, "type": "keyup", "key": "岛"}]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
numbers = st.integers(-(10**6), 10**6) | st.floats(allow_nan=False, allow_infinity=False)
texts = st.text() | st.sampled_from(['"frames"', "frames", "\u2028", "\r\n", "<<<<<<< x", "\ufeff"])
events = st.fixed_dictionaries(
    {"frame": st.integers(1, 50), "type": st.sampled_from(["keydown", "pointermove", "input"])},
    optional={"x": numbers, "key": texts, "value": texts, "target": texts, "repeat": st.booleans()},
)
traces = st.builds(
    lambda found, seed, local: make_trace(
        50, sorted(found, key=lambda event: event["frame"]), seed=seed, storage={"local": local}
    ),
    st.lists(events, max_size=8),
    st.integers(0, 2**53 - 1),
    st.dictionaries(texts, texts, max_size=2),
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("存档 one") / "trace.jsonl"


@pytest.fixture
def good(path):
    write_trace(path, make_trace(9, KEYS))
    return path.read_bytes()


@seeded
@given(traces, st.sampled_from([b"", b"\xef\xbb\xbf"]), st.sampled_from([b"\n", b"\r\n", b"\n\n", b" \r\n\t\r\n"]))
def test_a_trace_reads_back_whole_however_it_was_saved(path, trace, mark, line_end):
    write_trace(path, trace)
    path.write_bytes(mark + path.read_bytes().replace(b"\n", line_end))
    assert read_trace(path) == trace


@seeded
@given(traces, st.floats(0, 1))
def test_a_cut_at_any_byte_is_noticed(path, trace, share):
    write_trace(path, trace)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * (len(whole) - 2))])
    with pytest.raises(BadInput, match=r"trace\.jsonl, line \d+"):
        read_trace(path)


@seeded
@given(traces, st.lists(st.integers(1, 49), unique=True, max_size=5))
def test_a_journal_is_a_whole_trace_after_every_write(path, trace, stops):
    path.unlink(missing_ok=True)
    journal, done = Journal(path, trace.header), 0
    for stop in [*sorted(stops), 50]:
        journal.extend([event for event in trace.events if done < event.frame <= stop], stop)
        done = stop
        assert read_trace(path) == msgspec.structs.replace(
            trace, events=[event for event in trace.events if event.frame <= stop], frames=stop
        )
    journal.close()


@pytest.mark.parametrize(
    ("spoil", "line", "cause", "hint"),
    [
        (lambda good: b"", 1, "empty", "record it again"),
        (lambda good: good[: good.rindex(b'{"type"')], 3, "cut short", "Restore"),
        (lambda good: good[:-9], 4, "cut short", "Restore"),
        (lambda good: good.replace(b'"version":1', b'"version":2,"new":1'), 1, "version 2", "Upgrade Ghostplay"),
        (lambda good: good.replace(b'"version":1', b'"version":0'), 1, "version", "Restore"),
        (lambda good: good.replace(b"\n", b"\n<<<<<<< ours\n", 1), 2, "merge", "Keep one side"),
        (lambda good: b"version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS", "git lfs pull"),
        (lambda good: good.decode().encode("utf-16"), 1, "not UTF-8", "Save it as UTF-8"),
        (lambda good: good.replace(b"keyup", b"eval"), 3, "not a type of event", "Restore"),
        (lambda good: good.replace(b'"frame":5', b'"frame":1'), 3, "comes after frame 2", "Restore"),
        (lambda good: good.replace(b'"frames":9', b'"frames":3'), 4, "before its last event", "Restore"),
        (lambda good: good.replace(b'"frames":9', b'"frames":9000000000'), 4, str(limits.FRAMES), "Restore"),
        (lambda good: good.replace(b"[480,", b"[8193,"), 1, "<= 8192", "Restore"),
        (lambda good: good + good, 5, "follows the closing one", "Restore"),
        (lambda good: good.replace(b"index.html", b"javascript:alert(1)"), 1, "within the game", "Restore"),
        (lambda good: b'{"version":1,"deep":' + b"[" * 100_000, 1, "recursion", "Restore"),
    ],
)
def test_a_bad_trace_is_refused_with_its_line_and_hint(path, good, spoil, line, cause, hint):
    path.write_bytes(spoil(good))
    with pytest.raises(BadInput, match=rf"^{re.escape(str(path))}, line {line}: .*{cause}.*{hint}"):
        read_trace(path)


def test_the_command_exits_with_2(tmp_path, good):
    (write_game(tmp_path, page("")) / "recordings/玩 1").mkdir(parents=True)
    (tmp_path / "recordings/玩 1/trace.jsonl").write_bytes(good[:-9])
    done = ghostplay("replay", cwd=tmp_path)
    assert done.returncode == 2
    assert "玩 1/trace.jsonl, line 4" in done.stderr
