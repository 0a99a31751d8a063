"""Replays one recording on one row, until there is evidence enough for its verdict.

A match costs one quick run. A difference is run again with care, which tells a changed game from an unsteady one.
"""

import time
from contextlib import suppress
from dataclasses import replace as changed
from functools import partial

from msgspec.structs import replace

from ghostplay.compare.causes import Circumstances
from ghostplay.compare.comparison import Comparison
from ghostplay.compare.notes import empty_state, golden_notes
from ghostplay.compare.result import Result
from ghostplay.compare.route.loss import find_loss, is_out_of_step, is_same_play
from ghostplay.compare.verdict import NO_GOLDENS, Evidence, decide
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.cell import Cell
from ghostplay.replay.controls import working_controls
from ghostplay.replay.locating import Failed, with_suspects
from ghostplay.replay.machine import examine_machine
from ghostplay.replay.old_build import OldBuild, ask_old_build
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording
from ghostplay.replay.survey import plays_alike, unpainted
from ghostplay.replay.worker import BrowserWorker, Unfinished

# The film strip's frames, counted from the first bad one.
_FILM = (-15, -1, 0, 15)


def judge(
    worker: BrowserWorker,
    recording: Recording,
    goldens: Goldens | None,
    options: Options,
    pool: Pool | None = None,
    missing: str = NO_GOLDENS,
) -> Result:
    """With a `pool`, a failure may be laid beside a run on another row. `missing` says why there are no goldens."""
    flags = ["--native"] * options.native + ["--trusted"] * options.trusted
    cell = Cell(worker.config, recording, worker.name, worker.row, flags)
    if not goldens:
        return cell.result(Evidence(problem=missing))
    try:
        cell.check_size()
        # The golden saves asking a browser that it has met.
        machines = [own.machine for own in goldens.golden.row_goldens(worker.name)]
        is_met = [machine.build for machine in machines] == [worker.driver().build]
        machine = machines[0] if is_met else examine_machine(worker)
    except CouldNotRun as error:
        return cell.result(Evidence(problem=str(error)))
    began, replays = time.perf_counter(), _Replays(worker, cell, goldens, options, machine)
    try:
        evidence = replays.gather()
    except Unfinished as error:
        evidence = replays.cut_short(str(error), error.run)
    except CouldNotRun as error:
        evidence = Evidence(problem=str(error))
    old = replays.old_build
    result = cell.result(
        evidence,
        machine,
        seconds=time.perf_counter() - began,
        notes=[*old.notes, *replays.notes],
        details=old.details,
        pictured=old.pictured,
    )
    if not (comparison := decide(evidence).failed):
        return result
    failed = Failed(cell, comparison, goldens.golden.unpack_route(), old.run, options.native)
    return with_suspects(result, failed, worker, pool)


class _Replays:
    def __init__(self, worker: BrowserWorker, cell: Cell, goldens: Goldens, options: Options, machine: Machine) -> None:
        self._worker, self._cell, self._golden = worker, cell, goldens.golden
        self._options = replace(options, goals=cell.goals)
        self._look = self._golden.visual_for(cell.name, cell.screen, machine.fonts)
        self._expected = cell.expected(goldens, machine)
        own = self._golden.row_golden(cell.name, machine.fonts)
        self._is_own_machine = bool(own and own.series and own.machine == machine)
        self._screenshots = [frame for frame in self._golden.screenshot_frames if frame <= cell.trace.frames]
        self.old_build = OldBuild()
        self.notes: list[str] = []

    def gather(self) -> Evidence:
        # In frames whose painting is left out, only the drawing digests can see a change.
        can_skip = self._cell.rules.config.drawing != "off" and self._look.drawing and not self._options.trusted
        skip = (can_skip and self._look.shortcut) or {}
        presses = not (can_skip and self._has_layouts())
        quick = self._replay(replace(self._options, skip=skip, presses=presses), self._screenshots)
        misled = "read-skipped-paint" in quick.run.traits
        if not quick.differences and not (skip and misled):
            return self._agreeing(quick)
        return self._look_closer(quick, bool(skip), misled)

    def _has_layouts(self) -> bool:
        """Whether equal digests of the markup prove that each press lands as it did when the goldens were made."""
        cell = self._cell
        is_same_setup = self._is_own_machine and not cell.departures() and cell.screen == self._golden.screen
        return is_same_setup and cell.trace_digest == self._golden.trace and not cell.rules.is_loosened

    def _look_closer(self, quick: Comparison, skipped: bool, misled: bool) -> Evidence:
        found = quick.differences
        near = [frame for difference in found for frame in (difference.frame - 1, difference.frame)]
        # Pictures are slow, and matter only if they may clear the drawing of what would be the first bad frame.
        first = next((difference for difference in found if not difference.is_clue), None)
        pictures = self._expected.has_pictures and first is not None and first.oracle == "drawing"
        checkpoints = (*self._expected.checkpoints(), *near)
        options = replace(self._options, exact=True, checkpoints=checkpoints, pictures=pictures)
        film = [seen.frame + step for seen in found[:1] if seen.oracle != "pixels" for step in _FILM]
        shots = sorted({*self._screenshots, *(frame for frame in film if 1 <= frame <= self._cell.trace.frames)})
        careful = self._replay(options, shots)
        repeat = Comparison.of_replays(quick.run, careful.run, self._cell.rules)
        if unsteady := repeat.differences:
            # The shortcut may be all that parts the two runs, and only pictures can tell if their markup matters.
            harmless = {"pixels"} if skipped else set()
            is_doubtful = (skipped and misled) or all(
                seen.oracle in harmless or (seen.oracle == "drawing" and pictures) for seen in unsteady
            )
            if is_doubtful and not careful.differences:
                self.notes += ["It had to be painted in full. `--update` makes it quicker."] * bool(
                    found and not pictures
                )
                return self._agreeing(careful, pictures)
            # A third run also has the checkpoints that the quick one lacks.
            again = Comparison.of_replays(self._replay(options, shots).run, careful.run, self._cell.rules)
            if is_doubtful or (again.differences and again.differences[0].frame <= unsteady[0].frame):
                repeat = again
        if repeat.differences:
            return Evidence(run=careful.run, comparisons=[repeat, careful])
        if not careful.differences:
            return self._agreeing(careful, pictures)
        self.old_build = ask_old_build(self._worker, self._cell.trace, careful, options, shots)
        return self._with_route(changed(self._evidence(careful), circumstances=self._circumstances()))

    def _with_route(self, evidence: Evidence) -> Evidence:
        """One more quick replay, with probes, says whether the recording still gets where it did."""
        cell, route, run = self._cell, self._golden.unpack_route(), evidence.run
        is_comparable = route and (route.row == cell.name or not cell.departures()) and not cell.known
        if not route or not is_comparable or self._options.trusted or is_same_play(self._expected, run):
            return evidence
        with suppress(Unfinished):
            skip = unpainted(cell.trace.frames, run.read_back)
            probed = self._worker.observe(cell.trace, replace(self._options, skip=skip, probes=True))
            run = probed if plays_alike(run, probed) else run
        is_same_trace = cell.trace_digest == self._golden.trace
        loss_given = partial(find_loss, route, cell.trace, run, is_same_trace=is_same_trace)
        # Trying the controls takes more replays, so it comes last.
        loss = loss_given({}) or loss_given(working_controls(self._worker, cell.trace, run))
        return changed(evidence, loss=loss, is_out_of_step=is_same_trace and is_out_of_step(route, cell.trace, run))

    def _replay(self, options: Options, screenshots: list[int]) -> Comparison:
        return self._cell.against_golden(self._expected, self._worker.observe(self._cell.trace, options, screenshots))

    def _evidence(self, golden: Comparison) -> Evidence:
        return Evidence(run=golden.run, comparisons=[golden], known=self._cell.known)

    def _agreeing(self, golden: Comparison, is_slow: bool = False) -> Evidence:
        self.notes += [*golden_notes(self._expected, golden.run, is_slow), *filter(None, [empty_state(golden.run)])]
        return self._evidence(golden)

    def _circumstances(self) -> Circumstances:
        cell, options = self._cell, self._options
        return Circumstances(
            golden=self._golden,
            row=cell.name,
            machine=examine_machine(self._worker),
            trace=cell.trace_digest,
            state=cell.config.game.state,
            departures=cell.departures(),
            mode="native" if options.native else "trusted" if options.trusted else None,
        )

    def cut_short(self, problem: str, run: Observation) -> Evidence:
        """A run that has all its frames can still be compared."""
        comparisons = [self._cell.against_golden(self._expected, run)] * (run.frames == self._cell.trace.frames)
        return Evidence(run=run, problem=problem, comparisons=comparisons)
