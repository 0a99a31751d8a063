"""Mends each recording: searches on one row, proves the outcome on all, and only then replaces the trace."""

import glob
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ghostplay import files
from ghostplay.config.schema import Config
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.route import Route
from ghostplay.goldens.store import Goldens, read_goldens
from ghostplay.repair.edits import Edits
from ghostplay.repair.original import Original, Trial
from ghostplay.repair.search import Search, merit
from ghostplay.repair.steering import Callers
from ghostplay.repair.trial import Trials
from ghostplay.replay.cell import Cell
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording, replaced_folder, unused
from ghostplay.replay.survey import lead_row
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.file import FILE_NAME, digest_of, read_trace, write_trace
from ghostplay.trace.schema import Trace

RepairOutcome = Literal["unchanged", "repaired", "failed", "error"]
_TOLD = 3
_ON_COURSE = 0.95
_keeping = threading.Lock()
_NO_ROUTE = (
    "Its goldens do not say what it reached. Make them with `ghostplay replay --update` on a build on which it still "
    "plays as it should; `--game DIR_OR_URL` names that build."
)
_OTHER_TRACE = (
    "Its goldens were made from another trace. Restore that one from version control, or accept this one with "
    "`ghostplay replay --update`."
)


class Repair(Struct, kw_only=True, frozen=True):
    """What `repair` did with one recording."""

    recording: str
    outcome: RepairOutcome
    message: str
    edits: list[str] = []
    """Those that were written, in words."""
    old_trace: str | None = None
    """Where the trace that was replaced is kept."""
    seconds: float = 0


def repair_status(repairs: Iterable[Repair]) -> int:
    outcomes = {repair.outcome for repair in repairs}
    return 1 if "failed" in outcomes else 3 if "error" in outcomes else 0


def repair(
    pool: Pool, recordings: Sequence[Recording], rows: list[str], force: bool, on_result: Callable[[Repair], object]
) -> list[Repair]:
    mendings = [_Mending(pool, recording, read_goldens(recording.folder), rows, force) for recording in recordings]
    repairs, threads = [], ThreadPoolExecutor(pool.jobs, "ghostplay-repair")
    try:
        for done in threads.map(_Mending.run, mendings):
            repairs.append(done)
            on_result(done)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return repairs


class _Refusal(Exception):
    pass


class _Mending:
    def __init__(self, pool: Pool, recording: Recording, goldens: Goldens | None, rows: list[str], force: bool) -> None:
        self._pool, self._config, self._recording, self._goldens, self._force = (
            pool,
            pool.config,
            recording,
            goldens,
            force,
        )
        self._rows = [row for row in rows if not pool.config.known_for(recording.name, row)] or rows
        self._old_trace: Path | None = None

    def run(self) -> Repair:
        began = time.perf_counter()
        edits: list[str] = []
        outcome: RepairOutcome
        try:
            outcome, message, edits = self._mend()
        except _Refusal as refusal:
            outcome, message = "failed", f"{refusal} The trace is unchanged."
        except CouldNotRun as error:
            outcome, message = "error", str(error)
        kept, seconds = str(self._old_trace) if self._old_trace else None, round(time.perf_counter() - began, 4)
        return Repair(
            recording=self._recording.name,
            outcome=outcome,
            message=message,
            edits=edits,
            old_trace=kept,
            seconds=seconds,
        )

    def _mend(self) -> tuple[RepairOutcome, str, list[str]]:
        goldens, recording = self._goldens, self._recording
        if not goldens or not (route := goldens.golden.unpack_route()):
            raise _Refusal(_NO_ROUTE)
        base = _trace_with_digest(self._config, recording, goldens.golden.trace)

        def trials_on(worker: BrowserWorker) -> Trials:
            return Trials(
                worker, Original(Cell(self._config, recording, worker.name, worker.row), goldens, route, base)
            )

        # Engines tell their stacks differently, so the route's own row knows its callers best.
        lead = route.row if route.row in self._rows else lead_row(self._config, recording.name, self._rows)
        best = self._pool.submit(lead, lambda worker: _search(trials_on(worker), route)).result()
        self._check(best, "")
        if best.trace == recording.trace and best.dropped:
            raise _Refusal(f"No edit of its input brings this back: {best.dropped}.")
        if best.trace == recording.trace:
            return "unchanged", "It plays as it did, and needs no repair.", []
        others = [row for row in self._rows if row != lead]
        proofs = [self._pool.submit(row, lambda w: trials_on(w).run(best.edits), len(others)) for row in others]
        for row, proof in zip(others, proofs, strict=True):
            self._check(proof.result(), f" on {row}")
            if proof.result().run.states[: best.trace.frames] != best.run.states[: best.trace.frames]:
                raise _Refusal(f"It {_with(best.edits)}plays differently on {row} and on {lead}.")
        self._replace(best.trace)
        ending = f"but it ends differently: {_listed(best.changes)}" if best.changes else "and ends as it did"
        edits = [*best.edits.told()] or ["took back an earlier repair"]
        is_left = bool(best.dropped and not best.changes)
        dropped = f" However, {best.dropped}, so `--update` will take `--force`." * is_left
        return "repaired", f"It now plays on {', '.join(self._rows)}, {ending}.{dropped}", edits

    def _check(self, trial: Trial, where: str) -> None:
        if trial.astray:
            nearest = f"After the best that was found ({_listed([*trial.edits.told()])}), " * bool(trial.edits.all)
            reason = f". {nearest}{trial.astray}" if nearest else f": {trial.astray}"
            raise _Refusal(f"No edit of its input brings the play back{where}{reason}.")
        if trial.changes and not (self._force and trial.edits):
            advice = (
                "`ghostplay repair --force` keeps the edits"
                if trial.edits
                else "accept it with `ghostplay replay --update`"
            )
            raise _Refusal(
                f"It {_with(trial.edits)}gets where it did{where}, but ends differently: {_listed(trial.changes)}. "
                f"If that is meant, {advice}."
            )

    def _replace(self, trace: Trace) -> None:
        path = self._recording.trace_path
        with _keeping:
            self._old_trace = unused(replaced_folder(self._config) / self._recording.name) / FILE_NAME
            files.create(self._old_trace, path.read_bytes())
        write_trace(path, trace)


def _search(trials: Trials, route: Route) -> Trial:
    """Callers may have been paired wrongly, so a search that steers in vain is made again in other ways."""
    callers = Callers(route) if route.draws else None
    best = Search(trials, callers).run()
    for other in (Callers(route, share=True), None):
        is_off_course = best.astray or (best.changes and best.timeline.recall() < _ON_COURSE)
        if is_off_course and callers and callers.steering and (not other or callers.could_share()):
            best = max(best, Search(trials, other).run(), key=merit)
    trials.check_controls(best)
    return best


def _trace_with_digest(config: Config, recording: Recording, digest: str) -> Trace:
    """After a repair, and until the next update, the goldens' own trace is the one that was kept."""
    kept = replaced_folder(config).glob(f"{glob.escape(recording.name)}*/{FILE_NAME}")
    for path in [recording.trace_path, *kept]:
        if digest_of(path) == digest:
            return read_trace(path)
    raise _Refusal(_OTHER_TRACE)


def _with(edits: Edits) -> str:
    return f"could be edited ({'; '.join(edits.told())}), and then " if edits else ""


def _listed(changes: list[str]) -> str:
    return "; ".join(changes[:_TOLD]) + f"; and {len(changes) - _TOLD} more" * (len(changes) > _TOLD)
