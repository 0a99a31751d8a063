"""A file past its limit is refused before it is read."""

import base64
import json
import os
import tracemalloc
import zlib

import pytest

from ghostplay import BadInput, limits
from ghostplay.config.file import load_config
from ghostplay.goldens.store import read_goldens
from ghostplay.trace.file import read_trace
from support.projects import ROOT

MB = 1 << 20


def peak_of_refusing(read, complaint):
    # The first time may import a library, which is no cost of the file's.
    with pytest.raises(BadInput, match=complaint):
        read()
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=complaint):
            read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "limit", "read"),
    [
        ("trace.jsonl", 256, lambda folder: read_trace(folder / "trace.jsonl")),
        ("golden.json", 256, read_goldens),
        ("playwright.config", 4, load_config),
    ],
    ids=["trace", "golden", "config"],
)
def test_a_file_past_its_limit_is_refused_unread(tmp_path, name, limit, read):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit * MB + 1)
    assert peak_of_refusing(lambda: read(tmp_path), f"{name}: .*larger than the limit of {limit} MB") < 2 * MB


def test_blank_lines_cost_no_more_than_their_bytes(tmp_path):
    (path := tmp_path / "trace.jsonl").write_bytes(b"\n" * 4 * MB + b"x")
    assert peak_of_refusing(lambda: read_trace(path), f"line {4 * MB + 1}: ") < 10 * MB


def test_packed_data_is_not_unpacked_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GOLDEN_BYTES", MB)
    golden = json.loads((ROOT / "recordings/tap-merges/golden.json").read_bytes())
    golden["checkpoints"] = base64.b64encode(zlib.compress(bytes(64 * MB))).decode()
    (tmp_path / "golden.json").write_text(json.dumps(golden))
    assert peak_of_refusing(lambda: read_goldens(tmp_path), "`checkpoints` is damaged .*too large") < 16 * MB


def test_a_link_to_a_device_is_refused_unread(tmp_path):
    (path := tmp_path / "trace.jsonl").symlink_to(os.devnull)
    with pytest.raises(BadInput, match=r"trace\.jsonl: this is not a regular file"):
        read_trace(path)
