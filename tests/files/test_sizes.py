"""A file past its limit is refused before it is read."""

import tracemalloc

import pytest

from ghostplay import BadInput
from ghostplay.config.file import load_config
from ghostplay.goldens.store import read_goldens
from ghostplay.trace.file import read_trace

MB = 1 << 20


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
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=f"{name}: .*larger than the limit of {limit} MB"):
            read(tmp_path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * MB
