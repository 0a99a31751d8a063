"""The `fault` and `check` lines of a trace. `key` says which one, and `values` holds its numbers."""

from collections.abc import Sequence

_SHARE, _MS, _SEED = (0, 1), (0, 86_400_000), (0, 2**31)
# For each key, the least and the most that each of its numbers may be.
KEYS: dict[str, dict[str, list[tuple[int, int]]]] = {
    "fault": {
        "network": [_SHARE, _MS, _MS, _SHARE, _SEED],
        "request-lost": [_MS, _MS],
        "answer-lost": [_MS, _MS],
        "request-delayed": [_MS, _MS],
        "message-lost": [_MS, _MS],
        "message-delayed": [_MS, _MS],
        "uneven-frames": [(0, 1000), _SEED],
        "stall": [_MS],
        "no-frames": [(0, 2**31)],
        "display-rate": [(1, 1000)],
        "context-lost": [_MS],
        "storage-full": [],
        "storage-failing": [],
        "calm": [],
    },
    "check": {"save": [], "load": [], "idempotent": [], "cumulative": []},
}


def check_fault(kind: str, key: str | None, values: Sequence[float | None]) -> None:
    if key not in KEYS[kind]:
        raise ValueError(f"the `key` of a {kind} is one of {', '.join(KEYS[kind])}, not {key!r}")
    ranges = KEYS[kind][key]
    fits = (value is not None and low <= value <= high for value, (low, high) in zip(values, ranges, strict=True))
    if len(values) != len(ranges) or not all(fits):
        raise ValueError(f"the `values` of {key} must be {len(ranges)} numbers, within {ranges}")
