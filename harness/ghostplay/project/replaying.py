"""Replaying recordings, and bringing them up to date with the game."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from functools import partial

from ghostplay.base import Base
from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.result import Result
from ghostplay.goldens.store import read_goldens
from ghostplay.hunt.judge import Judge, judge_for
from ghostplay.project.core import CellKey, OnResult, ProjectCore, heard
from ghostplay.protocol.options import Options
from ghostplay.repair import Repair, repair
from ghostplay.replay.judge import judge
from ghostplay.replay.playback import Playback
from ghostplay.replay.recordings import Names, Recording, with_traces_read
from ghostplay.replay.updating import update_all


class Replaying(ProjectCore):
    def replay(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        native: bool = False,
        trusted: bool = False,
        on_result: OnResult | None = None,
    ) -> list[Result]:
        """Compare the named recordings, or all, with their goldens. `on_result` hears of each as it ends."""
        cells = itertools.product(self.recordings(names), self.rows(rows))
        return self.replay_cells(list(cells), Options(native=native, trusted=trusted), on_result)

    def replay_cells(
        self, cells: Sequence[CellKey], options: Options, on_result: OnResult | None = None
    ) -> list[Result]:
        # The longest go first, so that the run does not end with one browser at work.
        futures = self.start_cells(sorted(cells, key=lambda cell: -cell[0].trace.frames), options)
        if on_result:
            for future in as_completed(futures.values()):
                on_result(future.result())
        return weigh_rows([futures[cell].result() for cell in cells])

    def start_cells(self, cells: Sequence[CellKey], options: Options) -> dict[CellKey, Future[Result]]:
        """Replay in the background, in the order given."""
        recordings = with_traces_read(list(dict.fromkeys(recording for recording, _ in cells)))
        judges = {r: judge_for(self.pool, r, by) for r, by in self._judges(recordings, cells, options).items()}
        among = len({row for _, row in cells})
        return {(recording, row): self.pool.submit(row, judges[recording], among) for recording, row in cells}

    def _judges(
        self, recordings: list[Recording], cells: Sequence[CellKey], options: Options
    ) -> dict[Recording, Judge]:
        by_goldens = partial(judge, options=options, pool=self.pool)
        if not self.config.replay.base:
            return {r: partial(by_goldens, recording=r, goldens=read_goldens(r.folder)) for r in recordings}
        self._base = self._base or Base(self.pool, self._server)
        made = self._base.goldens(recordings, list(dict.fromkeys(row for _, row in cells)))
        return {r: partial(by_goldens, recording=r, goldens=goldens, missing=why) for r, (goldens, why) in made.items()}

    def update(
        self, names: Names = (), rows: Sequence[str] = (), *, force: bool = False, on_result: OnResult | None = None
    ) -> list[Result]:
        """Write new goldens for each recording whose replays agree with each other, on every row.

        A new fault, or a recording that has lost its way, is refused unless `force` is given.
        """
        return heard(update_all(self.pool, with_traces_read(self.recordings(names)), self.rows(rows), force), on_result)

    def repair(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        force: bool = False,
        on_result: Callable[[Repair], object] = lambda _: None,
    ) -> list[Repair]:
        """Edit traces so that they play on today's build as they did, and prove that on each row. It writes no goldens.

        With `force`, edits that bring the play back are kept although it ends with other values.
        """
        return repair(self.pool, with_traces_read(self.recordings(names)), self.rows(rows), force, on_result)

    @contextmanager
    def play(self, name: str, row: str | None = None) -> Iterator[Playback]:
        """Open a recording before its first frame, to step through it."""
        recording = self.recording(name)
        with self.pool.worker(self.rows([row] if row else [])[0]) as worker, worker.play(recording.trace) as playback:
            yield playback
