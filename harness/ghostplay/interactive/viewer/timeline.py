"""One recording as the viewer knows it."""

from collections.abc import Callable
from typing import Any

from ghostplay.compare.verdict import Evidence, Verdict, decide
from ghostplay.config.schema import Config
from ghostplay.goldens.store import read_goldens
from ghostplay.hunt.finding import read_finding
from ghostplay.interactive.viewer.inputs import Inputs
from ghostplay.protocol.observation import Observation
from ghostplay.replay.cell import Cell
from ghostplay.replay.recordings import Recording
from ghostplay.replay.worker import BrowserWorker


class Timeline:
    def __init__(self, config: Config, recording: Recording) -> None:
        self.recording, self.name, self.trace = recording, recording.name, recording.trace
        self.inputs = Inputs(self.trace)
        self.failure = finding.failure if (finding := read_finding(recording)) else None
        self._config, self._goldens = config, read_goldens(recording.folder)

    @property
    def opening_frame(self) -> int:
        """A finding opens at its failure, unless that would freeze the viewer with the game."""
        return self.failure.frame if self.failure and self.failure.kind != "hang" else 1

    @property
    def has_goldens(self) -> bool:
        return bool(self._goldens)

    def facts(self) -> dict[str, Any]:
        header = self.trace.header
        return {
            "name": self.name,
            "frames": self.trace.frames,
            "fps": header.fps,
            "viewport": header.viewport,
            "seed": header.seed,
            "hasState": bool(self._config.game.state),
            "density": self.inputs.density(),
            "marks": [event.frame for event in self.trace.events if event.type == "screenshot"],
        }

    def skippable(self) -> dict[str, int]:
        """The surfaces whose older painting every row has been proven not to need, and from which frame."""
        compares_drawing = self._config.compare_for(self.name).drawing != "off"
        plans = [own.shortcut or {} for own in self._goldens.golden.rows] if self._goldens and compares_drawing else []
        shared = [surface for surface in (plans[0] if plans else ()) if all(plan.get(surface) for plan in plans)]
        return {surface: max(plan[surface][0][0] for plan in plans) for surface in shared}

    def judge(self, worker: BrowserWorker) -> Callable[[Observation], Verdict] | None:
        """Gives the verdict of a replay on that worker, as far as it has got. There is none without goldens."""
        if not self._goldens:
            return None
        cell = Cell(self._config, self.recording, worker.name, worker.row)
        expected = cell.expected(self._goldens)
        return lambda run: decide(Evidence(run=run, comparisons=[cell.against_golden(expected.up_to(run.frames), run)]))
