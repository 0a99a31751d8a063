"""A script is parsed only if it may need an edit, and a large one only once on each machine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ghostplay.server.rewriting import edit_cache, scripts

LARGE = b"location.reload(); //" + b" " * scripts.LARGE_BYTES
EDITS = ((0, 9, b"location.__ghostplay."),)


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    sources, parse = [], scripts.parse
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(scripts, "parse", lambda source: sources.append(source) or parse(source))
    return sources


def in_a_new_process(source):
    scripts._script_edits.cache_clear()
    return scripts.script_edits(source)


def test_a_script_with_no_candidate_is_not_parsed(parsed):
    assert (in_a_new_process(b"/** A note. */ x = y ** 2; location.hash"), parsed) == ((), [])


def test_a_large_script_is_parsed_once_for_each_version_of_the_rewriter(parsed, monkeypatch):
    scripts._script_edits.cache_clear()
    with ThreadPoolExecutor(3) as rows:
        assert list(rows.map(scripts.script_edits, [LARGE] * 3)) == [EDITS] * 3
    assert (in_a_new_process(LARGE), len(parsed)) == (EDITS, 1)
    monkeypatch.setattr(edit_cache, "_version", lambda: b"next")
    assert (in_a_new_process(LARGE), len(parsed)) == (EDITS, 2)


@pytest.mark.parametrize("damage", [lambda entry: b"", lambda entry: entry[:-3], lambda entry: entry[:-1] + b"!"])
def test_a_damaged_entry_is_made_anew(parsed, tmp_path, damage):
    in_a_new_process(LARGE)
    (entry,) = (tmp_path / "ghostplay/edits").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert ([in_a_new_process(LARGE), in_a_new_process(LARGE)], len(parsed)) == ([EDITS, EDITS], 2)


def test_a_cache_that_cannot_be_written_is_done_without(parsed, tmp_path):
    (tmp_path / "ghostplay").write_text("a file")
    assert in_a_new_process(LARGE) == EDITS


def test_the_cache_is_bounded(parsed, tmp_path, monkeypatch):
    monkeypatch.setattr(edit_cache, "MOST_ENTRIES", 2)
    for number in range(4):
        in_a_new_process(LARGE + b"%d" % number)
    assert len(list((tmp_path / "ghostplay/edits").iterdir())) == 2
