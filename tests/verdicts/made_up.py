"""Proofs of runs that never took place, for what needs no browser."""

import io
from array import array

from PIL import Image

from ghostplay.config.file import load_config
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.store import read_goldens
from ghostplay.messages.observation import Checkpoint, Observation
from ghostplay.recordings import Recording
from ghostplay.trace.file import write_trace
from ghostplay.verdicts.cell import Cell
from ghostplay.verdicts.differences import Expected
from ghostplay.verdicts.proof import Proof
from ghostplay.verdicts.update import update
from kit import make_trace, snapshot, write_game


def png(picture):
    picture.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def scene(number):
    """Scene 0 is blank."""
    picture = Image.new("RGB", (16, 16), "navy")
    picture.paste("white", (0, 0, number, 1))
    return png(picture)


def run_of(score=1, drawing=1, picture=1, traits=()):
    """Four frames, of which the last two depend on the arguments."""
    return Observation(
        states=array("I", [0, 0, score, score]),
        drawings=array("I", [0, 0, drawing, drawing]),
        draws=array("I", [0] * 4),
        calls=array("I", [1] * 4),
        checkpoints={4: Checkpoint(4, {"score": score}, [f"fillRect({drawing})"], "")},
        screenshots={2: scene(9), 4: scene(picture)},
        painted={2: {}, 4: {}},
        final_state={"score": score},
        traits=set(traits),
    )


class Bench:
    """A project with one recording."""

    def __init__(self, folder, state="score", config=""):
        self.config = load_config(write_game(folder, "", state, config))
        self.recording = Recording(self.config.paths.recordings / "r")
        write_trace(self.recording.trace_path, make_trace(4))

    def cell(self, row):
        return Cell(self.config, self.recording, row, self.config.rows[row])

    def update(self, fonts="here", live=None, **runs):
        cells = {row: self.cell(row) for row in runs}
        machine = Machine("a build", fonts, True, True)
        proofs = {row: Proof(cell, cell.result(runs[row]), machine, runs[row]) for row, cell in cells.items()}
        return {result.browser: result for result in update(self.config, self.recording, proofs, live)}

    def update_all(self, fonts="here", **run):
        return self.update(fonts, **{row: run_of(**run) for row in self.config.rows})

    def expected(self, row, fonts="here"):
        return Expected.from_goldens(read_goldens(self.recording.folder), row, self.cell(row).screen, fonts)

    def differs(self, row, run, fonts="here"):
        """The oracles that would fail it."""
        cell, expected = self.cell(row), self.expected(row, fonts)
        assert expected.screenshots.keys() == run.screenshots.keys()
        return [difference.oracle for difference in cell.compare(expected, run)]

    def files(self):
        return snapshot(self.recording.folder)
