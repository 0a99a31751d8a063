"""Tells a regression from its look-alikes, as far as one cell can."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.result import Cause
from ghostplay.goldens.schema import Golden, Machine, RowGolden, styles_digest
from ghostplay.protocol.observation import Observation

_OTHER_FONTS = "This browser has other fonts than the one that made the goldens."
_UNDECIDED = (
    "The goldens have no pictures of each frame for this row on this machine, so a change that no player would see "
    "fails too. `--update` on a build that you trust adds them."
)


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """All but the game that may set a replay apart from those that made the golden."""

    golden: Golden
    row: str
    machine: Machine
    trace: str
    """The trace's digest."""
    state: str | None
    departures: Sequence[str] = ()
    """The row's settings that are not the trace's."""
    mode: Literal["native", "trusted"] | None = None

    def has_pictures_for(self, frame: int) -> bool:
        """A picture that one row alone has shown says nothing of the others."""
        sharers = {own.row for own in self.golden.rows if frame not in own.screenshots}
        return bool(self.golden.row_goldens(self.row)) or len(sharers) > 1


def cause_of(comparison: Comparison, now: Circumstances) -> tuple[Cause, list[str]]:
    """Why a run that repeats itself differs from the golden, and notes that go with it."""
    golden, run, found = now.golden, comparison.run, comparison.differences
    if golden.trace != now.trace:
        return "trace", []
    if golden.state != now.state and found[0].oracle == "state":
        made_with = f"`state` as {golden.state}" if golden.state else "no `state`"
        return "config", [f"The goldens were made with {made_with}."]
    if golden.version == 1 and "newer-state-form" in run.traits and found[0].oracle == "state":
        return "format", ["`state` holds an object with a `toJSON`, a request or a socket, which is now read anew."]
    is_newly_tamed = "newly-tamed" in run.traits and found[0].oracle in ("state", "drawing", "random")
    if golden.version == 1 and (is_newly_tamed or ("newly-painted" in run.traits and found[0].oracle == "pixels")):
        return "format", ["The game uses a feature that is now replayed differently, as the changelog tells."]
    if not now.machine.audio and found[0].oracle in ("sound", "errors") and any(r.machine.audio for r in golden.rows):
        return "machine", ["This browser has no Web Audio, unlike the one that made the goldens."]
    if now.mode:
        return now.mode, []
    # A row that has agreed with the golden before cannot blame its setup.
    is_untried = bool(now.departures) and not any(own.row == now.row for own in golden.rows)
    may_draw_its_own = is_untried or "engine-bound" in run.traits or comparison.rules.config.drawing == "per-row"
    if all(seen.may_be_machine or (seen.oracle == "drawing" and may_draw_its_own) for seen in found):
        cause, notes = _cause_of_look(run, now)
    else:
        cause, notes = "setup" if is_untried else "regression", []
    entry = golden.row_golden(now.row, now.machine.fonts)
    can_decide = comparison.expected.has_pictures and entry and entry.machine.fonts == now.machine.fonts
    is_undecided = not can_decide and {seen.oracle for seen in found} <= {"drawing", "random"}
    return cause, notes + [_UNDECIDED] * is_undecided


def _cause_of_look(run: Observation, now: Circumstances) -> tuple[Cause, list[str]]:
    golden, machine = now.golden, now.machine
    if not (own := golden.row_golden(now.row, machine.fonts)):
        made_on = ", ".join(sorted({f"{other.row} on {other.platform}" for other in golden.rows}))
        return "machine", [f"The goldens were made by {made_on}."]
    has_other_fonts = own.machine.fonts != machine.fonts
    if has_other_fonts and _fonts_explain(run, golden, own):
        return "machine", [_OTHER_FONTS]
    if own.machine.webgl != machine.webgl and run.traits & {"webgl", "webgl-refused"}:
        return "machine", [f"The goldens were made {'with' if own.machine.webgl else 'without'} WebGL."]
    notes = ["Text may be drawn differently here too, as fonts have other widths."] * has_other_fonts
    notes += [f"The browser has changed too: {own.machine.build} made the goldens."] * (
        own.machine.build != machine.build
    )
    return "regression", notes


def _fonts_explain(run: Observation, golden: Golden, own: RowGolden) -> bool:
    """Fonts measure differently in a visible window or under another system language, even on one machine.

    So they are blamed only where the game gives no sign of a change of its own.
    """
    if golden.version > 1 and not run.assets <= set(golden.assets):
        return False
    if own.styles:
        return own.styles == styles_digest(run, golden.screenshot_frames)
    points = run.checkpoints.values()
    return any(
        point.text or any(call.startswith(("fillText", "strokeText")) for call in point.calls) for point in points
    )
