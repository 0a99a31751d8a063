"""Proofs of runs that never took place, for what needs no browser."""

import io
from array import array

from PIL import Image

from ghostplay.compare.causes import Circumstances
from ghostplay.compare.comparison import Comparison
from ghostplay.compare.expected import Expected
from ghostplay.compare.verdict import Evidence
from ghostplay.config.file import load_config
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.observation import Checkpoint, Observation
from ghostplay.replay.cell import Cell
from ghostplay.replay.proof import Proof
from ghostplay.replay.recordings import Recording
from ghostplay.replay.update import update
from ghostplay.trace.file import write_trace
from support.projects import make_trace, snapshot, write_game


def png(picture):
    picture.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def scene(number):
    """Scene 0 is blank."""
    picture = Image.new("RGB", (16, 16), "navy")
    picture.paste("white", (0, 0, number, 1))
    return png(picture)


def run_of(score=1, drawing=1, picture=1, traits=(), **more):
    """Four frames, of which the last two depend on the arguments."""
    return Observation(
        states=array("I", [0, 0, score, score]),
        drawings=array("I", [0, 0, drawing, drawing]),
        random_calls=array("I", [0] * 4),
        calls=array("I", [1] * 4),
        checkpoints={4: Checkpoint(4, {"score": score}, [f"fillRect({drawing})"], "")},
        screenshots={2: scene(9), 4: scene(picture)},
        painted={2: {}, 4: {}},
        final_state={"score": score},
        traits=set(traits),
        **more,
    )


class FakeProject:
    """A project with one recording."""

    def __init__(self, folder, state="score", config=""):
        self.config = load_config(write_game(folder, "", state, config))
        self.recording = Recording(self.config.paths.recordings / "r")
        write_trace(self.recording.trace_path, make_trace(4))

    def cell(self, row):
        return Cell(self.config, self.recording, row, self.config.rows[row])

    def update(self, fonts="here", live=None, force=False, **runs):
        machine, proofs = Machine("a build", fonts, True, True), {}
        for row, run in runs.items():
            cell = self.cell(row)
            proofs[row] = Proof(
                cell, Evidence(run=run, comparisons=[Comparison.of_replays(run, run, cell.rules)]), machine
            )
        return {result.browser: result for result in update(self.config, self.recording, proofs, live, force)}

    def update_all(self, fonts="here", **run):
        return self.update(fonts, **{row: run_of(**run) for row in self.config.rows})

    def expected(self, row, fonts="here"):
        return Expected.from_goldens(read_goldens(self.recording.folder), row, self.cell(row).screen, fonts)

    def differs(self, row, run, fonts="here"):
        """The oracles that would fail it."""
        cell, expected = self.cell(row), self.expected(row, fonts)
        assert expected.screenshots.keys() == run.screenshots.keys()
        return [difference.oracle for difference in cell.against_golden(expected, run).differences]

    def replay(self, row, run):
        cell = self.cell(row)
        now = Circumstances(
            golden=read_goldens(self.recording.folder).golden,
            row=row,
            machine=Machine("a build", "here", True, True),
            trace=cell.trace_digest,
            state=self.config.game.state,
            departures=cell.departures(),
        )
        comparison = cell.against_golden(self.expected(row), run)
        return cell.result(Evidence(run=run, comparisons=[comparison], circumstances=now))

    def files(self):
        return snapshot(self.recording.folder)
