"""Stores the series of digests that say how each frame looks. Rows that have the same series name one copy of it."""

import hashlib
from collections.abc import Mapping

from ghostplay.goldens.schema import Golden, RowGolden, pack
from ghostplay.protocol.observation import PICTURE_SERIES, Observation


def store_series(
    golden: Golden,
    old: Golden | None,
    runs: Mapping[tuple[str, str, str], Observation],
    earlier: Mapping[str, RowGolden],
) -> None:
    """`runs` are by the key of the row's entry. `earlier` is what those rows had before, on this machine."""
    pool = dict(old.series) if old else {}
    fresh = {entry.row: entry for entry in golden.rows if entry.key in runs}
    for entry in fresh.values():
        for name, digests in sorted(runs[entry.key].digests.items()):
            entry.series[name] = hashlib.sha256(digests.tobytes()).hexdigest()[:10]
            pool[entry.series[name]] = pack(digests)
    for entry in golden.rows:
        if entry.key not in runs and entry.row in fresh and entry.row in earlier:
            _follow(entry, earlier[entry.row].series, fresh[entry.row].series)
    golden.series = {key: pool[key] for key in sorted({key for entry in golden.rows for key in entry.series.values()})}


def _follow(elsewhere: RowGolden, before: Mapping[str, str], now: Mapping[str, str]) -> None:
    """The same row on another machine takes over a change to what the two had in common."""
    for name, key in list(elsewhere.series.items()):
        if before.get(name) == key and name in now:
            elsewhere.series[name] = now[name]
        elif name in PICTURE_SERIES and name in before and before[name] != now.get(name):
            # The look has changed, so that machine's own pictures could only mislead.
            del elsewhere.series[name]
