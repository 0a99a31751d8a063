"""Lays the time of a play to the game's own functions. Each is charged with what it calls in libraries."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ghostplay.compare.result import Suspect
from ghostplay.compare.suspects.clues import code_around
from ghostplay.protocol.inspection import Site
from ghostplay.protocol.observation import Observation

_MOST_NAMED = 3
_LEAST_SHARE = 0.1
_Function = tuple[str, str]
"""A file's key, and a function's name."""


def slow_functions(new: Sequence[Observation], old: Sequence[Observation], frames: int) -> Iterator[Suspect]:
    """Those that have gained the most time, each with its line that takes the longest."""
    sites, times = new[0].sites, _least_times(new)
    now, before = _by_function(sites, times), _by_function(old[0].sites, _least_times(old)) if old else Counter()
    gains = now - before
    for function, gain in gains.most_common(_MOST_NAMED):
        if gain >= _LEAST_SHARE * gains.total():
            at = sites[max((key for key in times if _function(sites[key]) == function), key=times.__getitem__)].position
            was = f", and took {before[function] / 1000 / frames:.3f} ms" if before[function] else ""
            reason = f"With probes, this function takes {now[function] / 1000 / frames:.3f} ms a frame{was}."
            yield Suspect(file=at.file.name, line=at.line, function=function[1], reason=reason, code=code_around(at))


def _least_times(runs: Sequence[Observation]) -> dict[int, int]:
    """Microseconds for each site, without those that run only as the game loads."""
    each = [{t.site: round(1000 * t.ms) for t in run.tallies if t.last > 1 and t.site in run.sites} for run in runs]
    return {site: min(times.get(site, 0) for times in each) for site in each[0]}


def _by_function(sites: dict[int, Site], times: dict[int, int]) -> Counter[_Function]:
    sums: Counter[_Function] = Counter()
    for key, time in times.items():
        sums[_function(sites[key])] += time
    return sums


def _function(site: Site) -> _Function:
    return site.position.file.key, site.function
