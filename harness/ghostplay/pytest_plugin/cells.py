"""The test of one recording on one row. It is a pytest function, so a conftest's fixtures apply to it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import pytest

from ghostplay.compare.result import Result
from ghostplay.config.schema import Config
from ghostplay.project import CellKey, Project
from ghostplay.replay.cell import unplayed
from ghostplay.replay.recordings import Recording
from ghostplay.reports.formatting import cause, explain
from ghostplay.reports.grouping import printable

Run = Callable[["CellTest", Project, pytest.TempPathFactory], Result]


def failure_text(result: Result) -> str:
    return printable(f"{result.outcome}: {explain(result)}")


def _replay_cell(
    request: pytest.FixtureRequest, ghostplay_project: Project, tmp_path_factory: pytest.TempPathFactory
) -> None:
    test = request.node
    test.results_folder = ghostplay_project.config.paths.results
    test.result = result = test.run(test, ghostplay_project, tmp_path_factory)
    if result.outcome != "matched":
        pytest.fail(failure_text(result), pytrace=False)
    if result.known:
        pytest.xfail(printable(cause(result)))


class CellTest(pytest.Function):
    def __init__(self, *, recording: Recording, row: str, settings: Config, run: Run, **rest: Any) -> None:
        super().__init__(callobj=_replay_cell, **rest)
        self.recording, self.row, self.run = recording, row, run
        self.results_folder = settings.paths.results
        self.place = 0
        """Its position among the tests that were chosen."""
        self._game = settings.path.parent
        self.result: Result | None = None
        self.add_marker("ghostplay")
        self.settings = settings
        if row in settings.rows:
            self.extra_keyword_matches.add(settings.rows[row].engine)

    @property
    def cell(self) -> CellKey:
        return self.recording, self.row

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.recording.name} on {self.row}"

    def as_message(self, trouble: str) -> dict[str, str]:
        """What `summarise` reads, in types that pytest-xdist can send. `trouble` stands in for a missing result."""
        result = self.result or unplayed(self.recording.name, self.row, trouble)
        return {
            "place": str(self.place),
            "game": Path(os.path.relpath(self._game, self.config.rootpath)).as_posix(),
            "folder": str(self.results_folder),
            "result": msgspec.json.encode(result).decode(),
        }
