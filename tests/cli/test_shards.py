import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostplay.replay.shards import Shard
from support.suites import NAMES, cli, copy_suite, plant_bug, read_cells

ONE_ROW = ["--browser", "chromium"]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.dictionaries(st.text(max_size=3), st.integers(1, 20_000)), st.integers(1, 9))
def test_every_recording_is_in_exactly_one_shard(frames, count):
    parts = [Shard(index, count, frames, []).names() for index in range(1, count + 1)]
    assert sorted(name for part in parts for name in part) == sorted(frames)
    assert Shard(1, count, dict(reversed(frames.items())), []).names() == parts[0]


def test_shards_are_balanced_by_length():
    frames = {"long": 30_000} | dict.fromkeys("abcdef", 1000)
    assert [Shard(index, 2, frames, []).names() for index in (1, 2)] == [["long"], list("abcdef")]


@pytest.fixture(scope="module")
def shards(original, tmp_path_factory):
    """Three recordings in four shards, so that the last is empty. The results then move to another machine."""
    root = tmp_path_factory.mktemp("shards")
    folder = copy_suite(original, root)
    for index in range(1, 5):
        done = cli(folder, "replay", *ONE_ROW, "--shard", f"{index}/4", "--json", root / f"{index}.json")
        assert done.exit_code == 0, done.output
    plant_bug(folder)
    assert cli(folder, "replay", *ONE_ROW, "--shard", "3/4").exit_code == 1
    shutil.move(folder / "ghostplay-results", root / "failed")
    return root


def merge(shards, tmp_path, *names):
    return cli(tmp_path, "merge", *(shards / name for name in names), "--json", "all.json")


def test_all_shards_merge_into_a_pass(shards, tmp_path):
    assert [len(read_cells(shards / f"{index}.json")) for index in range(1, 5)] == [1, 1, 1, 0]
    done = merge(shards, tmp_path, "4.json", "3.json", "1.json", "2.json")
    assert done.exit_code == 0 and "3 matched" in done.output
    assert list(read_cells(tmp_path / "all.json")) == [(name, "chromium") for name in NAMES]


def test_a_failure_keeps_its_status_and_pictures(shards, tmp_path):
    assert merge(shards, tmp_path, "1.json", "2.json", "failed", "4.json").exit_code == 1
    cell = read_cells(tmp_path / "all.json")["第二关", "chromium"]
    assert cell["first_bad_frame"] == 5
    assert (tmp_path / cell["pictures"][0]["diff"]).is_file()
    assert "第二关" in (tmp_path / "ghostplay-results/report.html").read_text(encoding="utf-8")


def test_a_missing_shard_is_an_error_in_every_report(shards, tmp_path):
    done = merge(shards, tmp_path, "1.json", "3.json", "4.json")
    assert done.exit_code == 3 and "2/4" in done.stderr
    assert [cell["outcome"] for cell in read_cells(tmp_path / "all.json").values()] == ["matched", "error", "matched"]
    assert cli(tmp_path, "merge", "all.json").exit_code == 3


@pytest.mark.parametrize(
    ("names", "status", "words"),
    [
        (["1.json", "2.json", "3.json"], 3, "4/4"),
        (["4.json"], 3, "1/4"),
        (["1.json", "2.json", "3.json", "4.json", "failed"], 2, "both hold 第二关"),
        (["1.json", "5.json"], 2, "does not exist"),
        ([], 2, "Missing argument"),
    ],
)
def test_an_incomplete_or_doubled_set_is_no_pass(shards, tmp_path, names, status, words):
    done = merge(shards, tmp_path, *names)
    assert done.exit_code == status and words in done.stderr


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda run: run["shard"].update(count=3), 2, "not parts of one run"),
        (lambda run: run["shard"]["frames"].update(newer=5), 2, "not parts of one run"),
        (lambda run: run.update(results=[]), 3, "did not run it"),
        (lambda run: run.update(results=[], shard=None), 2, "holds no results"),
        (lambda run: run.pop("results"), 2, "odd.json"),
    ],
)
def test_a_shard_that_does_not_fit_is_no_pass(shards, tmp_path, change, status, words):
    change(run := json.loads((shards / "3.json").read_bytes()))
    (tmp_path / "odd.json").write_text(json.dumps(run))
    done = merge(shards, tmp_path, "1.json", "2.json", tmp_path / "odd.json", "4.json")
    assert done.exit_code == status and words in done.output


def test_each_rows_split_must_be_whole(shards, tmp_path):
    other = [tmp_path / f"firefox-{index}.json" for index in range(1, 5)]
    for index, path in enumerate(other, 1):
        path.write_bytes((shards / f"{index}.json").read_bytes().replace(b'"chromium"', b'"firefox"'))
    whole = ["1.json", "2.json", "3.json", "4.json"]
    assert merge(shards, tmp_path, *whole, *other).exit_code == 0
    done = merge(shards, tmp_path, *whole, *other[1:])
    assert done.exit_code == 3 and "1/4 of firefox" in done.stderr


def test_a_shard_that_breaks_off_leaves_no_earlier_results(shards, folder):
    (folder / "part").mkdir()
    earlier = [shutil.copy(shards / "1.json", folder / name) for name in ("1.json", "part/results.json")]
    (folder / "playwright.config").write_text("[game")
    assert cli(folder, "replay", "--shard", "1/4", "--json", "1.json", "--results", "part").exit_code == 2
    assert not any(path.exists() for path in earlier)


@pytest.mark.parametrize("part", ["0/3", "4/3", "1/0", "2", "a/b", "1/2/3", "-1/2", "1/999999"])
def test_a_shard_that_cannot_be_is_bad_usage(original, part):
    done = cli(original, "replay", "--shard", part)
    assert done.exit_code == 2 and "2/3" in done.stderr
