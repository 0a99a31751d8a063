"""Replays one recording on one row, and gives its outcome.

A match costs one quick run. A difference is run again with care, which tells a changed game from an unsteady one.
"""

import time

from msgspec.structs import replace

from ghostplay.errors import CouldNotRun, GhostplayError
from ghostplay.goldens.store import Goldens
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options
from ghostplay.recordings import Recording
from ghostplay.runs.lane import Lane
from ghostplay.verdicts import against
from ghostplay.verdicts.causes import cause_of
from ghostplay.verdicts.cell import Cell
from ghostplay.verdicts.differences import Difference, Expected
from ghostplay.verdicts.errors import new_errors
from ghostplay.verdicts.known import hold_to_known
from ghostplay.verdicts.probe import probe
from ghostplay.verdicts.result import Result

_UPDATE = "Make them with `ghostplay replay --update`."
# The film strip's frames, counted from the first bad one.
_FILM = (-15, -1, 0, 15)


def judge(lane: Lane, recording: Recording, goldens: Goldens | None, options: Options) -> Result:
    cell = Cell(lane.config, recording, lane.name, lane.row)
    cell.flags = ["--native"] * options.native + ["--trusted"] * options.trusted
    if not goldens:
        return cell.error(f"It has no goldens. {_UPDATE}")
    try:
        cell.check_size()
        # The golden saves asking a browser that it has met.
        machines = [own.machine for own in goldens.golden.owns(lane.name)]
        is_met = [machine.build for machine in machines] == [lane.driver().build]
        cell.machine = machines[0] if is_met else probe(lane)
    except CouldNotRun as error:
        return cell.error(str(error))
    began, trial = time.perf_counter(), _Trial(lane, cell, goldens, options, cell.machine.fonts)
    try:
        result = trial.judge()
    except CouldNotRun as error:
        result = trial.cut_short(str(error))
    result.seconds = round(time.perf_counter() - began, 4)
    return result


class _Trial:
    def __init__(self, lane: Lane, cell: Cell, goldens: Goldens, options: Options, fonts: str) -> None:
        self.lane, self.cell, self.golden, self.options = lane, cell, goldens.golden, options
        self.look = self.golden.look_for(cell.name, cell.screen, fonts)
        self.expected = Expected.from_goldens(goldens, cell.name, cell.screen, fonts)
        self.screenshots = [frame for frame in self.golden.screenshot_frames if frame <= cell.trace.frames]
        self.earlier_session = lane.session

    def judge(self) -> Result:
        # Only the drawing digests vouch for painting that is left out.
        can_skip = self.cell.rules.drawing != "off" and self.look.drawing and not self.options.trusted
        skip = (can_skip and self.look.shortcut) or {}
        quick = self._observe(replace(self.options, skip=skip), self.screenshots)
        found = self.cell.compare(self.expected, quick)
        misled = "read-skipped-paint" in quick.traits
        if not found and not (skip and (misled or not quick.assets <= set(self.golden.assets))):
            return self._matched(quick)
        return self._look_closer(quick, found, bool(skip), misled)

    def _look_closer(self, quick: Observation, found: list[Difference], skipped: bool, misled: bool) -> Result:
        near = [frame for difference in found for frame in (difference.frame - 1, difference.frame)]
        options = replace(self.options, exact=True, checkpoints=(*self.expected.checkpoints(), *near))
        film = [first.frame + step for first in found[:1] if first.oracle != "pixels" for step in _FILM]
        shots = sorted({*self.screenshots, *(frame for frame in film if 1 <= frame <= self.cell.trace.frames)})
        careful = self._observe(options, shots)
        found = self.cell.compare(self.expected, careful)
        other, unsteady = quick, self.cell.disagreement(quick, careful)
        # The shortcut may be all that parts the two runs.
        is_doubtful = skipped and (misled or all(difference.oracle == "pixels" for difference in unsteady))
        if unsteady and is_doubtful and not found:
            unsteady = []
        elif unsteady:
            # A third run also has the checkpoints that the quick one lacks.
            again = self._observe(options, shots)
            closer = self.cell.disagreement(again, careful)
            if is_doubtful or (closer and closer[0].frame <= unsteady[0].frame):
                other, unsteady = again, closer
        result = self.cell.result(careful)
        if unsteady:
            return self.cell.fail_to_repeat(result, other, careful, unsteady)
        if not found:
            return self._matched(careful)
        return hold_to_known(self._diverged(result, careful, found, options, shots), self.cell.known)

    def _diverged(
        self, result: Result, run: Observation, found: list[Difference], options: Options, shots: list[int]
    ) -> Result:
        expected = self.expected
        if place := self.lane.config.replay.against:
            try:
                old = against.observe_old_build(self.lane, self.cell.trace, options, shots)
            except GhostplayError as error:
                result.notes.append(f"The old build at {place} could not be replayed. {error}")
            else:
                expected = against.fill_in(expected, old)
                if frame := against.parts_at(self.expected, old):
                    result.notes.append(f"The old build at {place} differs from the golden too, from frame {frame}.")
        cause, notes = cause_of(self.cell, self.golden, self.options, run, found, lambda: probe(self.lane))
        self.cell.fail(result, cause, "the golden", expected, run, found).notes += notes
        if expected is not self.expected:
            very = [d for d in self.cell.compare(expected, run) if d.frame == found[0].frame]
            self.cell.keep_pictures(result, very)
        if cause == "machine" and not self.cell.known and not self._has_pictures_for(found):
            result.outcome, result.first_bad_frame, result.oracle = "error", None, None
            result.message = f"This row has no golden pictures here, and another row's do not fit it. {_UPDATE}"
        return result

    def _has_pictures_for(self, found: list[Difference]) -> bool:
        """A picture that one row alone has shown says nothing of the others."""
        sharers = {own.row for own in self.golden.rows if found[0].frame not in own.screenshots}
        return bool(self.golden.owns(self.cell.name)) or len(sharers) > 1

    def _observe(self, options: Options, screenshots: list[int]) -> Observation:
        return self.lane.observe(self.cell.trace, options, screenshots)

    def _matched(self, run: Observation) -> Result:
        result = hold_to_known(self.cell.result(run), self.cell.known)
        if result.outcome != "matched":
            return result
        lacks_drawing = self.expected.drawings is None and self.cell.rules.drawing != "off"
        if run.screenshots and (lacks_drawing or set(self.screenshots) - self.expected.screenshots.keys()):
            message = f"The state matches, but this row has no golden pictures here. {_UPDATE}"
            result.outcome, result.message = "error", message
        elif lacks_drawing and not self.lane.config.game.state:
            result.outcome, result.message = "error", "There is no `state` to compare, and no drawing that rows share."
        elif lacks_drawing:
            result.notes.append("Only the state was compared, since the rows share no drawing.")
        if len(run.errors) < len(self.look.errors) and (gone := new_errors(run.errors, self.look.errors, False)):
            result.notes.append(f"The golden's {gone[0].name} is no longer thrown. After `--update`, its return fails.")
        return result

    def cut_short(self, message: str) -> Result:
        """A game that throws as it starts never gives a state. The new error is then what there is to tell."""
        session = self.lane.session
        if not session or session is self.earlier_session or session.trace.frames != self.cell.trace.frames:
            return self.cell.error(message)
        run = session.observation
        found = self.cell.compare(self.expected, run) if run.frames == self.cell.trace.frames else []
        if not found or found[0].oracle != "errors":
            return self.cell.error(message, run)
        result = self.cell.fail(self.cell.result(run), "regression", "the golden", self.expected, run, found)
        result.notes.append(message)
        return result
