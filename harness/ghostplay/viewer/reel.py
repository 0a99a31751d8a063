"""One recording as the viewer knows it."""

from typing import Any

from ghostplay.config.schema import Config
from ghostplay.goldens.store import read_goldens
from ghostplay.hunt.finding import read_finding
from ghostplay.messages.observation import Observation
from ghostplay.recordings import Recording
from ghostplay.runs.lane import Lane, screen_of
from ghostplay.trace.schema import Trace
from ghostplay.verdicts.differences import Expected, first_difference
from ghostplay.viewer.inputs import Inputs


class Reel:
    def __init__(self, config: Config, recording: Recording) -> None:
        self.name, self.trace = recording.name, recording.trace
        self.inputs = Inputs(self.trace)
        self.failure = finding.failure if (finding := read_finding(recording)) else None
        self._config, self._goldens = config, read_goldens(recording.folder)

    @property
    def opening_frame(self) -> int:
        """A finding opens at its failure, unless that would freeze the viewer with the game."""
        return self.failure.frame if self.failure and self.failure.kind != "hang" else 1

    def facts(self) -> dict[str, Any]:
        header = self.trace.header
        return {
            "name": self.name,
            "frames": self.trace.frames,
            "fps": header.fps,
            "viewport": header.viewport,
            "seed": header.seed,
            "hasState": bool(self._config.game.state),
            "hasGolden": bool(self._goldens),
            "failure": self.failure,
            "density": self.inputs.density(),
            "marks": [event.frame for event in self.trace.events if event.type == "screenshot"],
        }

    def up_to(self, frame: int) -> Trace:
        return Trace(self.trace.header, [event for event in self.trace.events if event.frame <= frame], frame)

    def skippable(self) -> dict[str, int]:
        """The surfaces whose older painting every row has been proven not to need, and from which frame."""
        compares_drawing = self._config.compare_for(self.name).drawing != "off"
        plans = [own.shortcut or {} for own in self._goldens.golden.rows] if self._goldens and compares_drawing else []
        shared = [surface for surface in (plans[0] if plans else ()) if all(plan.get(surface) for plan in plans)]
        return {surface: max(plan[surface][0][0] for plan in plans) for surface in shared}

    def expected(self, lane: Lane) -> Expected | None:
        if not self._goldens:
            return None
        expected = Expected.from_goldens(self._goldens, lane.name, screen_of(lane.row, self.trace.header))
        if self._config.compare_for(self.name).drawing == "off":
            expected.drawings = None
        return expected


def first_bad(expected: Expected, run: Observation, after: int) -> tuple[int, str] | None:
    """The first frame past `after` that differs from the golden, and the oracle that saw it."""
    digests = {"state": (expected.states, run.states), "drawing": (expected.drawings, run.drawings)}
    found = [
        (after + frame, oracle)
        for oracle, (golden, actual) in digests.items()
        if golden is not None and (frame := first_difference(golden[after : len(actual)], actual[after:]))
    ]
    return min(found, key=lambda pair: pair[0], default=None)
