"""Tells a leak, which goes on for most of a play, from the growth that comes with loading a level."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median_low

from ghostplay.compare.result import Suspect
from ghostplay.compare.suspects.clues import code_around
from ghostplay.protocol.observation import Observation
from ghostplay.reports.pages import size

LEAK = 10_000
"""Bytes for each frame, which is 2 GB in an hour."""
_STEPS = 10
_MOST_NAMED = 3


def weigh_frames(frames: int) -> tuple[int, ...]:
    return tuple(sorted({max(1, frames * step // _STEPS) for step in range(1, _STEPS + 1)}))


class Memory:
    """The browser's own figure lacks canvases, and a walk from the game's variables lacks what only closures hold."""

    def __init__(self, run: Observation, frames: Sequence[int]) -> None:
        self._run, self._frames = run, frames
        self._by_site: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for weight in run.weights:
            self._by_site[weight.site][weight.frame] = weight.bytes
        walked = {frame: sum(sizes.get(frame, 0) for sizes in self._by_site.values()) for frame in frames}
        heap = run.heap or walked
        sizes = walked if self._growth(walked) > self._growth(heap) + LEAK else heap
        self.sizes, self.bytes_per_frame = [sizes[frame] for frame in frames], self._growth(sizes)

    def growing(self, old: "Memory | None") -> Iterator[Suspect]:
        paths = {weight.site: weight.path for weight in self._run.weights}
        rates = {site: self._growth(sizes) for site, sizes in self._by_site.items() if site in self._run.sites}
        added = {site: rate - (old._growth(old._by_site[site]) if old else 0) for site, rate in rates.items()}
        for key in sorted(added, key=lambda site: -added[site])[:_MOST_NAMED]:
            if added[key] >= LEAK / _MOST_NAMED:
                at, part = self._run.sites[key].position, f", most of it in `{paths[key][1:]}`" * bool(paths[key])
                yield Suspect(
                    file=at.file.name,
                    line=at.line,
                    function=self._run.sites[key].function,
                    reason=f"What this line gives grows by {size(rates[key])} a frame{part}.",
                    code=code_around(at),
                )

    def _growth(self, sizes: Mapping[int, int]) -> int:
        steps = ((sizes.get(end, 0) - sizes.get(start, 0)) // (end - start) for start, end in pairwise(self._frames))
        return median_low([*steps] or [0])
