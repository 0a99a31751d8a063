"""Tells a regression from its look-alikes, as far as one cell can."""

from collections.abc import Callable

from ghostplay.goldens.schema import Golden, Machine
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options
from ghostplay.verdicts.cell import Cell
from ghostplay.verdicts.differences import Difference
from ghostplay.verdicts.result import Cause


def cause_of(
    cell: Cell,
    golden: Golden,
    options: Options,
    run: Observation,
    found: list[Difference],
    probe: Callable[[], Machine],
) -> tuple[Cause, list[str]]:
    """Why a run that repeats itself differs from the golden, and notes that go with it."""
    oracles = {difference.oracle for difference in found}
    if golden.trace != cell.trace_digest:
        return "trace", []
    if golden.state != cell.config.game.state and found[0].oracle == "state":
        return "config", [
            f"The goldens were made with {f'`state` as {golden.state}' if golden.state else 'no `state`'}."
        ]
    if options.native or options.trusted:
        return "native" if options.native else "trusted", []
    # A row that has agreed with the golden before cannot blame its setup.
    is_untried = bool(cell.departures()) and not any(own.row == cell.name for own in golden.rows)
    may_draw_its_own = is_untried or "engine-bound" in run.traits or cell.rules.drawing == "per-row"
    if not oracles <= ({"pixels", "drawing"} if may_draw_its_own else {"pixels"}):
        return "setup" if is_untried else "regression", []
    machine = probe()
    own = golden.own(cell.name, machine.fonts)
    if not own:
        made_on = ", ".join(sorted({f"{other.row} on {other.platform}" for other in golden.rows}))
        return "machine", [f"The goldens were made by {made_on}."]
    if own.machine.fonts != machine.fonts:
        return "machine", ["This machine has other fonts than the one that made the goldens."]
    if own.machine.webgl != machine.webgl and run.traits & {"webgl", "webgl-refused"}:
        return "machine", [f"The goldens were made {'with' if own.machine.webgl else 'without'} WebGL."]
    is_same = own.machine.build == machine.build
    return "regression", [] if is_same else [f"The browser has changed too: {own.machine.build} made the goldens."]
