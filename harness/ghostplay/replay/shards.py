"""Splits a suite over machines, and joins their results so that nothing missing passes for done."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ghostplay.compare.result import Result
from ghostplay.errors import BadInput
from ghostplay.replay.cell import unplayed

MOST_SHARDS = 1000
# Opening a page and taking its screenshots takes about as long as this many frames.
_OPENING_FRAMES = 3000


class Shard(Struct):
    """One part of a suite. It describes the whole, so that any part shows which others there must be."""

    index: Annotated[int, Meta(ge=1)]
    count: Annotated[int, Meta(ge=1, le=MOST_SHARDS)]
    frames: dict[str, int]
    """The length of every recording in the suite."""
    rows: list[str]

    def parts(self) -> dict[str, int]:
        """Each recording's shard. A recording's rows stay together, so a shard can update its goldens alone."""
        loads = [(0, index) for index in range(1, self.count + 1)]
        parts = {}
        for name in sorted(self.frames, key=lambda name: (-self.frames[name], name)):
            load, parts[name] = loads[0]
            heapq.heapreplace(loads, (load + self.frames[name] + _OPENING_FRAMES, parts[name]))
        return parts

    def names(self) -> list[str]:
        """The recordings of this part."""
        return sorted(name for name, index in self.parts().items() if index == self.index)


def merge(runs: Mapping[Path, tuple[list[Result], Shard | None]]) -> tuple[list[Result], list[str]]:
    """All results, with an `error` for each cell that no run brought; and the shards that are missing."""
    cells: dict[tuple[str, str], Result] = {}
    sources: dict[tuple[str, str], Path] = {}
    # A CI matrix may split the suite by row as well.
    splits: defaultdict[tuple[str, ...], dict[Path, Shard]] = defaultdict(dict)
    for path, (results, shard) in runs.items():
        if shard:
            splits[tuple(sorted(shard.rows))][path] = shard
        elif not results:
            raise BadInput(f"{path} holds no results. `ghostplay replay --json FILE` writes them.")
        for result in results:
            cell = result.recording, result.browser
            if cell in cells:
                raise BadInput(f"{sources[cell]} and {path} both hold {cell[0]} on {cell[1]}. Give each shard once.")
            cells[cell], sources[cell] = result, path
    missing = []
    for shards in splits.values():
        whole = _agreed(shards)
        absent = set(range(1, whole.count + 1)) - {shard.index for shard in shards.values()}
        missing += [f"{index}/{whole.count} of {', '.join(whole.rows)}" for index in sorted(absent)]
        for name, index in whole.parts().items():
            message = f"Shard {index}/{whole.count} {'is missing' if index in absent else 'did not run it'}."
            for row in whole.rows:
                cells.setdefault((name, row), unplayed(name, row, message))
    return sorted(cells.values(), key=lambda result: result.recording), missing


def _agreed(shards: dict[Path, Shard]) -> Shard:
    (first_path, first), *others = shards.items()
    for path, shard in others:
        if (shard.count, shard.frames) != (first.count, first.frames):
            raise BadInput(
                f"{first_path} and {path} are not parts of one run: their recordings or their numbers of shards differ."
            )
    return first
