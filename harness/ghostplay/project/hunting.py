"""Looking for bugs that no recording shows."""

from collections.abc import Sequence

from ghostplay.errors import BadInput
from ghostplay.hunt import defaults
from ghostplay.hunt.chaos import chaos
from ghostplay.hunt.check import check
from ghostplay.hunt.faults import NetworkConditions
from ghostplay.hunt.finding import Hunt
from ghostplay.hunt.fuzz import fuzz
from ghostplay.hunt.hunter import Hunter, HuntProgress
from ghostplay.hunt.shrink import shrink
from ghostplay.project.core import ProjectCore
from ghostplay.replay.recordings import Names


class Hunting(ProjectCore):
    def check(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int = defaults.CHECK_RUNS,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Count violations of determinism, of the save's round trip, of declared actions and of invariants."""
        hunter = Hunter(self.pool, "check", names, rows, seed, watcher)
        check(hunter, _at_least_one(runs))
        return hunter.finish(shrink_runs)

    def chaos(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int = defaults.CHAOS_RUNS,
        faults: Sequence[str] = (),
        drop: float | None = None,
        delay: float | None = None,
        jitter: float | None = None,
        reorder: float | None = None,
        compare_rates: bool = False,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Replay under faults. `drop` and `reorder` are shares of the requests; `delay` and `jitter` milliseconds."""
        odds = (drop, delay, jitter, reorder)
        conditions = (
            NetworkConditions(*(value or 0 for value in odds)) if any(value is not None for value in odds) else None
        )
        hunter = Hunter(self.pool, "chaos", names, rows, seed, watcher)
        chaos(hunter, _at_least_one(runs), faults, conditions, compare_rates)
        return hunter.finish(shrink_runs)

    def fuzz(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int | None = None,
        seconds: float | None = None,
        first: bool = False,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Play at random, for so many `runs` or `seconds`, or with `first` until something fails."""
        runs = _at_least_one(runs) if runs is not None else None if seconds else defaults.FUZZ_RUNS
        hunter = Hunter(self.pool, "fuzz", names, rows, seed, watcher)
        fuzz(hunter, runs, seconds, first)
        return hunter.finish(shrink_runs)

    def shrink(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        runs: int = defaults.SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Save a shortest form of each recording that fails, using up to `runs` replays for each."""
        hunter = Hunter(self.pool, "shrink", names, rows, defaults.SEED, watcher, per_recording=True)
        shrink(hunter)
        return hunter.finish(_at_least_one(runs))


def _at_least_one(runs: int) -> int:
    if runs < 1:
        raise BadInput(f"`runs` must be 1 or more, not {runs}.")
    return runs
