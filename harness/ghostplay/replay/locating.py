"""Replays a failure with probes, to name the lines of the source that explain it. It never changes an outcome."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from msgspec.structs import replace

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.diagnosis import diagnose
from ghostplay.compare.result import Diagnosis, Result, Suspect
from ghostplay.compare.suspects.clues import PARTING, Clue, suspects_from
from ghostplay.compare.suspects.edits import Edits
from ghostplay.compare.suspects.effects import deeds_in, inspection_for, mentions, newly_run
from ghostplay.compare.suspects.partings import parting_clues, parting_frames
from ghostplay.errors import GhostplayError
from ghostplay.goldens.route import Route
from ghostplay.protocol.inspection import Inspection
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.cell import Cell
from ghostplay.replay.inspecting import OutOfTime, inspecting, run_unpainted
from ghostplay.replay.old_build import with_game
from ghostplay.replay.pool import Pool
from ghostplay.replay.survey import lead_row, seen_up_to
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.rewriter import sites_in
from ghostplay.server.session import Stuck
from ghostplay.source.fingerprints import fingerprints_of

# No replay goes on after this long, or after this share of the play's own time if that is longer.
_SECONDS, _SHARE_OF_PLAY = 12, 0.4
_IN_THE_CODE = ("regression", "engines", "setup", "itself", "native")
_OUT_OF_TIME = "The search for the source line ran out of time, so it may have missed the right one."

_Inspect = Callable[[Inspection], Observation]


@dataclass(frozen=True)
class Failed:
    """A cell that has failed, with all that may serve as the other side."""

    cell: Cell
    comparison: Comparison
    route: Route | None = None
    old_run: Observation | None = None
    """The old build's."""
    native: bool = False


def with_suspects(result: Result, failed: Failed, worker: BrowserWorker, pool: Pool | None) -> Result:
    """The pool lends another engine."""
    diagnosis, frame = result.diagnosis, result.first_bad_frame
    if not diagnosis or not frame or diagnosis.cause not in _IN_THE_CODE or result.known:
        return result
    # A screenshot may differ by its fonts alone, and does not tell the frame in which the code went wrong.
    frame = min((seen.frame for seen in diagnosis.sightings if seen.oracle != "pixels"), default=frame)
    search = _Search(failed, diagnosis, min(frame, failed.cell.trace.frames), worker, pool)
    suspects = search.suspects()
    notes = [*result.notes, *[_OUT_OF_TIME] * search.is_cut_short]
    return replace(result, diagnosis=replace(diagnosis, suspects=suspects), notes=notes)


def suspects_between(failed: Failed, worker: BrowserWorker, pool: Pool) -> list[Suspect]:
    """For two rows that differ, outside any result."""
    diagnosis = diagnose(failed.cell.trace, failed.comparison, "engines")
    return _Search(failed, diagnosis, failed.comparison.differences[0].frame, worker, pool).suspects()


class _Search:
    def __init__(
        self, failed: Failed, diagnosis: Diagnosis, frame: int, worker: BrowserWorker, pool: Pool | None
    ) -> None:
        self._failed, self._diagnosis, self._frame, self._worker, self._pool = failed, diagnosis, frame, worker, pool
        self._run, self._trace = failed.comparison.run, failed.cell.trace
        self._read_back = set(self._run.read_back)
        self._deadline = time.monotonic() + max(_SECONDS, _SHARE_OF_PLAY * self._trace.frames / self._trace.header.fps)
        self.is_cut_short = False

    def suspects(self) -> list[Suspect]:
        failed, diagnosis, frame, old = self._failed, self._diagnosis, self._frame, self._failed.old_run
        sites = sites_in(self._run)
        compared = tuple(sites.keys() & sites_in(old).keys() if old else sites)
        inspected = Observation(source=self._run.source)
        with self._trying():
            run = self._here(replace(inspection_for(diagnosis, frame), compared=compared)) if sites else inspected
            # A game that reads its own code plays differently with probes.
            is_faithful = diagnosis.cause == "itself" or run.states[:frame] == self._run.states[:frame]
            inspected = run if is_faithful else inspected
        inspected.sites = sites
        deeds = deeds_in(diagnosis, frame, inspected, self._run.errors)
        clues = [deed.clue for deed in deeds[:2]]
        partings: list[Clue] = []
        frames: tuple[int, ...] = ()
        if old:
            partings, frames = self._partings(inspected, compared, self._on_old_build, "in the old build")
        stored = failed.route.fingerprints if failed.route and diagnosis.cause != "itself" else {}
        if fingerprints := fingerprints_of(old.own_files, old.asset_checksums) if old else stored:
            clues += Edits(fingerprints, self._run, inspected).clues(diagnosis, frame, deeds, frames)
        if not old and not any(clue.weight > PARTING for clue in clues) and (other := self._other_side()):
            partings, _ = self._partings(inspected, compared, *other)
        # That the runs differ at the deed itself goes without saying.
        done = {deed.clue.position.whole_line for deed in deeds[:2]}
        clues += [*partings[:1], *(clue for clue in partings[1:] if clue.position.whole_line not in done)]
        guesses = [*mentions(failed.comparison.differences[0].message, self._run), *newly_run(frame, inspected)]
        return suspects_from(clues if any(clue.weight >= PARTING for clue in clues) else clues + guesses, sites)

    def _other_side(self) -> tuple[_Inspect, str] | None:
        """The same build, where it may play as it should."""
        cell, comparison, pool = self._failed.cell, self._failed.comparison, self._pool
        if self._diagnosis.cause == "itself":
            return self._here, "in another replay"
        if self._failed.native:
            return lambda inspection: self._inspect(self._worker, inspection), "with Ghostplay's arithmetic"
        rows = [name for name, row in cell.config.rows.items() if not row.remote]
        if self._diagnosis.cause in ("engines", "setup"):
            rows = [
                name for name in rows if name != cell.name and (comparison.side != "row" or name == comparison.name)
            ]
        if not pool or not rows or (row := lead_row(cell.config, cell.recording.name, rows)) == cell.name:
            return None

        def on_row(inspection: Inspection) -> Observation:
            with pool.worker(row) as worker:
                return self._inspect(worker, inspection)

        return on_row, f"on {row}"

    def _partings(
        self, inspected: Observation, compared: tuple[int, ...], there: _Inspect, name: str
    ) -> tuple[list[Clue], tuple[int, ...]]:
        with self._trying():
            other = there(Inspection(tally_frame=self._frame, compared=compared)) if inspected.frames else inspected
            # An engine that fails in the same way explains nothing.
            is_other_engine = self._diagnosis.cause == "regression" and not self._failed.old_run
            is_alike = is_other_engine and seen_up_to(inspected, self._frame) == seen_up_to(other, self._frame)
            if not is_alike and (frames := parting_frames(inspected, other, self._frame)):
                steps = Inspection(tally_frame=frames[-1], compared=compared, step_frames=frames)
                return list(parting_clues(self._here(steps), there(steps), name, frames)), frames
        return [], ()

    def _here(self, inspection: Inspection) -> Observation:
        return self._inspect(self._worker, inspection, self._failed.native)

    def _on_old_build(self, inspection: Inspection) -> Observation:
        with self._worker.serving(with_game(self._worker.config, self._worker.config.replay.against or "")):
            return self._here(inspection)

    def _inspect(self, worker: BrowserWorker, inspection: Inspection, native: bool = False) -> Observation:
        if time.monotonic() > self._deadline:
            raise OutOfTime
        options = inspecting(inspection, Options(native=native))
        return run_unpainted(worker, self._trace, options, self._read_back, self._deadline)

    @contextmanager
    def _trying(self) -> Iterator[None]:
        with suppress(GhostplayError):
            try:
                yield
            except (OutOfTime, Stuck):
                self.is_cut_short = True
