"""Replays a recording twice on one row: only what both replays show may become a golden."""

import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from dataclasses import replace as changed

from msgspec.structs import replace

from ghostplay.browsers.driver import Screen
from ghostplay.compare.comparison import Comparison, Side
from ghostplay.compare.difference import Difference
from ghostplay.compare.expected import Expected
from ghostplay.compare.notes import empty_state, weak_state
from ghostplay.compare.result import Cause, Result
from ghostplay.compare.route.effects import acts_of, start_of
from ghostplay.compare.route.marks import route_of
from ghostplay.compare.verdict import Evidence, decide
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.route import Route
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.shortcut import plan_shortcut
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options, Plan
from ghostplay.replay.bare_load import runtime_faults
from ghostplay.replay.cell import Cell
from ghostplay.replay.controls import working_controls
from ghostplay.replay.machine import examine_machine
from ghostplay.replay.recordings import Recording
from ghostplay.replay.survey import plays_alike, spots_of
from ghostplay.replay.worker import BrowserWorker, Unfinished
from ghostplay.trace.schema import Trace

_CHECKPOINTS = 32
_TOLD = 3
_UNPROBED = "The game plays differently with probes in its scripts, so its goldens do not say which code it reaches."
_NO_EFFECT = (
    "No gesture had any effect: the game plays just the same without them. "
    "If it was still loading, or the clicks missed, record it again."
)


@dataclass
class Proof:
    """The evidence for one row's goldens. An update adds to it as it holds the rows to each other."""

    cell: Cell
    evidence: Evidence
    machine: Machine = field(default=Machine("", "", False, False))
    shortcut: Plan | None = None
    seconds: float = 0
    notes: list[str] = field(default_factory=list)
    changes: list[Difference] = field(default_factory=list)
    """What the update changes in the old goldens."""
    route: Route | None = None
    """Only the lead row has one."""

    @property
    def run(self) -> Observation:
        return self.evidence.run

    @property
    def holds(self) -> bool:
        return decide(self.evidence).outcome == "matched"

    @property
    def screen(self) -> Screen:
        return self.cell.screen

    @property
    def setting(self) -> Hashable:
        return self.cell.setup().settings, self.cell.row.user_agent

    def hold_to(self, side: Side, name: str, expected: Expected, cause: Cause) -> bool:
        """Add a comparison to the evidence, and say whether the run agrees with that side."""
        comparison = Comparison(side, name, expected, self.run, self.cell.rules, cause)
        self.evidence = self.evidence.with_comparison(comparison)
        return not comparison.differences

    def result(self, wrote_goldens: bool = False) -> Result:
        return self.cell.result(
            self.evidence,
            self.machine if self.machine.build else None,
            seconds=self.seconds,
            notes=self.notes,
            pictured=self.changes,
            wrote_goldens=wrote_goldens,
        )


def screenshot_frames(trace: Trace) -> list[int]:
    """Those that were marked, the middle and the end."""
    marked = {event.frame for event in trace.events if event.type == "screenshot"}
    return sorted(marked | {(trace.frames + 1) // 2, trace.frames})


def prove(worker: BrowserWorker, recording: Recording, is_first: bool = False, is_lead: bool = False) -> Proof:
    """First goldens would keep any fault, so for them the game is also loaded without the runtime."""
    cell = Cell(worker.config, recording, worker.name, worker.row, ["--update"])
    try:
        cell.check_size()
        machine = examine_machine(worker)
    except CouldNotRun as error:
        return Proof(cell, Evidence(problem=str(error)))
    began = time.perf_counter()
    try:
        proof = _replay_twice(worker, cell, machine, is_lead)
        if is_lead and proof.holds:
            _follow_route(worker, proof)
    except Unfinished as error:
        proof = Proof(cell, Evidence(run=error.run, problem=str(error)), machine)
    if is_first and (faults := runtime_faults(worker, cell.trace, proof.run)):
        proof.evidence = Evidence(run=proof.run, problem=" ".join([*faults[:_TOLD], proof.evidence.problem]).strip())
    return changed(proof, seconds=time.perf_counter() - began)


def _replay_twice(worker: BrowserWorker, cell: Cell, machine: Machine, is_lead: bool) -> Proof:
    trace, shots = cell.trace, screenshot_frames(cell.trace)
    spaced = range(1, trace.frames, max(trace.header.fps // 2, trace.frames // _CHECKPOINTS, 1))
    options = Options(checkpoints=(*spaced, *shots), goals=cell.goals)
    pictures = cell.rules.config.drawing != "off"
    spots = tuple(spot for _, spot in spots_of(acts_of(trace))) if is_lead else ()
    full = worker.observe(trace, replace(options, pictures=pictures, route=is_lead, spots=spots), shots)
    if complaint := empty_state(full):
        return Proof(cell, Evidence(run=full, problem=complaint), machine)
    # The golden keeps a rejection's very frame, by which it is known again after minifying.
    options = replace(options, exact=any(error.kind == "rejection" for error in full.errors))

    def again(options: Options) -> Comparison:
        return Comparison.of_replays(full, worker.observe(trace, options, shots), cell.rules)

    shortcut, repeat, notes = plan_shortcut(full), None, [*weak_state(full)]
    # The probes may be what parts the two, or the shortcut, or markup that varies without showing.
    with suppress(Unfinished):
        repeat = again(replace(options, skip=shortcut, probes=True)) if is_lead else None
    if repeat and repeat.differences and shortcut and all(seen.oracle == "pixels" for seen in repeat.differences):
        shortcut, repeat = {}, again(replace(options, probes=True))
    probed = repeat.run if repeat and plays_alike(full, repeat.run) else Observation()
    if not repeat or repeat.differences:
        repeat = again(replace(options, skip=shortcut))
    if repeat.differences and (shortcut or repeat.differences[0].oracle == "drawing"):
        shortcut, repeat = {}, again(replace(options, pictures=pictures))
    second = repeat.run
    run = changed(full, untamed=full.untamed | second.untamed, assets=full.assets | second.assets, errors=second.errors)
    run = changed(run, blocks=probed.blocks, onsets=probed.onsets, callers=probed.callers, draws=probed.draws)
    notes += [_UNPROBED] * (is_lead and not probed.frames and not repeat.differences)
    return Proof(cell, Evidence(run=run, comparisons=[repeat]), machine, shortcut or None, notes=notes)


def _follow_route(worker: BrowserWorker, proof: Proof) -> None:
    trace = proof.cell.trace
    proof.route = route_of(worker.name, proof.run, start_of(acts_of(trace)))
    proof.route.controls = controls = working_controls(worker, trace, proof.run)
    if controls and not any(controls.values()):
        proof.notes.append(_NO_EFFECT)
