"""Replays a recording twice on one row: only what both replays show may become a golden."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from msgspec.structs import astuple, replace

from ghostplay.browsers.driver import Screen
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.shortcut import plan_shortcut
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options, Plan
from ghostplay.recordings import Recording
from ghostplay.runs.lane import Lane
from ghostplay.trace.schema import Trace
from ghostplay.verdicts.cell import Cell
from ghostplay.verdicts.probe import probe
from ghostplay.verdicts.result import Result

_CHECKPOINTS = 32


@dataclass
class Proof:
    """It holds if the result is `matched`."""

    cell: Cell
    result: Result
    machine: Machine = field(default=Machine("", "", False, False))
    run: Observation = field(default_factory=Observation)
    shortcut: Plan | None = None

    @property
    def screen(self) -> Screen:
        return self.cell.screen

    @property
    def setting(self) -> Hashable:
        return astuple(
            replace(self.cell.setup(), engine="", device=None, webgl=None, audio=None)
        ), self.cell.row.user_agent


def screenshot_frames(trace: Trace) -> list[int]:
    """Those that were marked, the middle and the end."""
    marked = {event.frame for event in trace.events if event.type == "screenshot"}
    return sorted(marked | {(trace.frames + 1) // 2, trace.frames})


def prove(lane: Lane, recording: Recording) -> Proof:
    cell = Cell(lane.config, recording, lane.name, lane.row)
    cell.flags = ["--update"]
    began = None
    try:
        cell.check_size()
        cell.machine = probe(lane)
        began = time.perf_counter()
        proof = _replay_twice(lane, cell, cell.machine)
    except CouldNotRun as error:
        proof = Proof(cell, cell.error(str(error), lane.session.observation if began and lane.session else None))
    proof.result.seconds = round(time.perf_counter() - began, 4) if began else 0
    return proof


def _replay_twice(lane: Lane, cell: Cell, machine: Machine) -> Proof:
    trace, shots = cell.trace, screenshot_frames(cell.trace)
    spaced = range(1, trace.frames, max(trace.header.fps // 2, trace.frames // _CHECKPOINTS, 1))
    options = Options(checkpoints=(*spaced, *shots))
    full = lane.observe(trace, options, shots)
    # The golden keeps a rejection's very frame, by which it is known again after minifying.
    options = replace(options, exact=any(error.kind == "rejection" for error in full.errors))
    shortcut = plan_shortcut(full)
    second = lane.observe(trace, replace(options, skip=shortcut), shots)
    found = cell.disagreement(full, second)
    if found and shortcut:
        shortcut = {}
        found = cell.disagreement(full, second := lane.observe(trace, options, shots))
    full.untamed |= second.untamed
    full.assets |= second.assets
    if found:
        return Proof(cell, cell.fail_to_repeat(cell.result(full), full, second, found), machine, full)
    full.errors = second.errors
    return Proof(cell, cell.result(full), machine, full, shortcut or None)
