"""What a replay can tell beside its verdict."""

import itertools
import os
from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from ghostplay.compat import Compatibility, compare_rows
from ghostplay.config.overrides import old_build_at
from ghostplay.coverage import Coverage, measure_coverage
from ghostplay.errors import BadInput
from ghostplay.profile import Profile, measure_profile
from ghostplay.project.core import ProjectCore, heard
from ghostplay.replay.old_build import with_game
from ghostplay.replay.recordings import Names, Recording, with_traces_read
from ghostplay.video import write_video


class Measuring(ProjectCore):
    def compat(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        on_results: Callable[[list[Compatibility]], object] | None = None,
    ) -> list[Compatibility]:
        """How each row differs from the others, for a player. `on_results` hears of each recording as it ends."""
        if len(rows := self.rows(rows)) < 2:
            raise BadInput(f"Rows are compared with each other, so {rows[0]} alone is not enough.")
        compared = (compare_rows(self.pool, r, rows) for r in with_traces_read(self.recordings(names)))
        return list(itertools.chain(*heard(compared, on_results)))

    def coverage(
        self, names: Names = (), rows: Sequence[str] = (), *, on_replay: Callable[[], object] = lambda: None
    ) -> Coverage:
        """The lines and functions of the game's own source that the recordings run. By default it uses one row."""
        return measure_coverage(self.pool, with_traces_read(self.recordings(names)), self.lead_rows(rows), on_replay)

    def profile(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        against: str | PathLike[str] | None = None,
        on_result: Callable[[Profile], object] | None = None,
    ) -> list[Profile]:
        """Time and memory, beside those of the old build in a folder or at a URL. By default it uses one row."""
        place = old_build_at(os.fspath(against)) if against else self.config.replay.against
        old = with_game(self.config, place) if place else None
        cells = itertools.product(with_traces_read(self.recordings(names)), self.lead_rows(rows))
        # One at a time, so that they do not disturb each other.
        measured = (
            self.pool.submit(row, partial(measure_profile, recording=r, old_config=old)).result() for r, row in cells
        )
        return heard(measured, on_result)

    def video(
        self,
        name: str | Recording,
        path: str | PathLike[str],
        row: str | None = None,
        *,
        from_frame: int = 1,
        to_frame: int | None = None,
        against: str | PathLike[str] | None = None,
        on_picture: Callable[[int, int], object] = lambda *_: None,
    ) -> None:
        """Write a replay as `.mp4`, `.webm` or `.gif`. With `against`, that older build is shown beside it."""
        old = with_game(self.config, old_build_at(os.fspath(against))) if against else None
        (row,) = self.lead_rows([row] if row else [])
        write_video(self.pool, self.recording(name), row, Path(path), (from_frame, to_frame), old, on_picture)
