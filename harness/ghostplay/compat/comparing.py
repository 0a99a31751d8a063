"""Runs the replays that `compat` needs for one recording, and holds each row to the one that most are like."""

import itertools
import shutil
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from ghostplay import files
from ghostplay.compare.comparison import Comparison
from ghostplay.compare.expected import Expected
from ghostplay.compare.result import Suspect
from ghostplay.compat.contrasts import Seen, causes_of, contrasts, doubtful_frames
from ghostplay.compat.looks import Look
from ghostplay.compat.result import Compatibility, Contrast
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.cell import Cell
from ghostplay.replay.locating import Failed, suspects_between
from ghostplay.replay.pool import Pool
from ghostplay.replay.proof import screenshot_frames
from ghostplay.replay.recordings import Recording
from ghostplay.replay.worker import BrowserWorker

_EVEN_SHOTS, _AIMED_SHOTS = 8, 6
_FONT = 'font-family: "Liberation Mono", "Courier New", "DejaVu Sans Mono", "Noto Color Emoji" !important'
_PLAIN = Options(compat=True, plain_font=_FONT, presses=False)
_ALONE = "No other row that ran has the same screen and settings."


def compare_rows(pool: Pool, recording: Recording, rows: Sequence[str]) -> list[Compatibility]:
    cells = {row: Cell(pool.config, recording, row, pool.config.rows[row]) for row in rows}
    groups: defaultdict[Hashable, dict[str, Cell]] = defaultdict(dict)
    for row, cell in cells.items():
        groups[cell.setup().settings][row] = cell
    shutil.rmtree(_folder_for(cells[rows[0]]), ignore_errors=True)
    results = {result.browser: result for group in groups.values() for result in _Group(pool, group).compare()}
    alone = partial(Compatibility, recording=recording.name, outcome="not compared", message=_ALONE)
    return [results.get(row) or alone(browser=row) for row in rows]


class _Group:
    """Rows that are set up alike."""

    def __init__(self, pool: Pool, cells: dict[str, Cell]) -> None:
        self._pool, self._cells = pool, cells
        self._recording = next(iter(cells.values())).recording
        self._problems: dict[str, str] = {}

    def compare(self) -> list[Compatibility]:
        seen = self._survey() if len(self._cells) > 1 else {}
        between = cache(lambda row, other: contrasts(seen[row], seen[other]))
        results = []
        if len(seen) > 1:
            usual = min(
                seen, key=lambda row: sum(bool(between(*sorted((row, other)))) for other in seen if other != row)
            )
            results = [self._result(seen[row], seen[usual], between(row, usual)) for row in seen]
        failed = partial(Compatibility, recording=self._recording.name, outcome="error")
        return [*results, *(failed(browser=row, message=problem) for row, problem in self._problems.items())]

    def _survey(self) -> dict[str, Seen]:
        """Screenshots at even steps, and then in the stretches between them where the rows draw differently.

        Those that seem to differ are taken again with the game's own fonts.
        """
        trace = self._recording.trace
        even = {*screenshot_frames(trace), *(-(-step * trace.frames // _EVEN_SHOTS) for step in range(1, _EVEN_SHOTS))}
        runs = self._replay(self._cells, _PLAIN, even)
        if aimed := _unwatched_frames(list(runs.values()), even):
            for row, run in self._replay(runs, _PLAIN, aimed).items():
                runs[row].screenshots |= run.screenshots
                runs[row].shown_texts += run.shown_texts
        seen = {row: Seen(row, run, self._cells[row].screen.scale) for row, run in runs.items()}
        if doubtful := doubtful_frames(seen.values()):
            for row, run in self._replay(seen, replace(_PLAIN, plain_font=""), doubtful).items():
                seen[row].own_looks = {frame: Look(png, seen[row].scale) for frame, png in run.screenshots.items()}
        return {row: one for row, one in seen.items() if row not in self._problems}

    def _replay(self, rows: Iterable[str], options: Options, shots: set[int]) -> dict[str, Observation]:
        def observe(worker: BrowserWorker) -> Observation:
            self._cells[worker.name].check_size()
            # Neither the config's `state` nor a row's failure to give one is in question here.
            with worker.play(self._recording.trace, options) as playback:
                for frame in sorted(shots):
                    playback.observation.screenshots[frame] = playback.screenshot(frame)
            return playback.observation

        runs, futures = {}, {row: self._pool.submit(row, observe, len(self._cells)) for row in rows}
        for row, future in futures.items():
            try:
                runs[row] = future.result()
            except CouldNotRun as error:
                self._problems[row] = str(error)
        return runs

    def _save(self, seen: Seen, frame: int) -> str:
        path = _folder_for(self._cells[seen.row]) / f"{quote(seen.row, safe=' ')}-{frame}.png"
        files.replace(path, seen.own_looks[frame].png)
        return str(path)

    def _result(self, here: Seen, there: Seen, found: list[Contrast]) -> Compatibility:
        def pictured(contrast: Contrast) -> Contrast:
            sides = () if contrast.is_heard else (here, there)
            return replace(contrast, pictures={side.row: self._save(side, contrast.frame) for side in sides})

        return Compatibility(
            recording=self._recording.name,
            browser=here.row,
            outcome="differs" if found else "alike",
            message=f"A player on {here.row} would notice a difference from {there.row}." if found else "",
            compared_with=there.row,
            differences=list(map(pictured, found)),
            causes=causes_of(found, here, there) if found else [],
            suspects=self._suspects(here, there) if found else [],
            build=here.run.build,
            viewport=self._cells[here.row].setup().viewport,
        )

    def _suspects(self, here: Seen, there: Seen) -> list[Suspect]:
        cell = self._cells[here.row]
        parting = Comparison("row", there.row, Expected.from_play(there.run, True), here.run, cell.rules, "engines")
        if not parting.differences:
            return []
        with self._pool.worker(here.row) as worker:
            return [one for one in suspects_between(Failed(cell, parting), worker, self._pool) if not one.is_guess]


def _unwatched_frames(runs: list[Observation], watched: set[int]) -> set[int]:
    """The middle of each of the longest stretches in which the rows differ in one way, unless it has a screenshot."""

    def ways(index: int) -> tuple[int, ...]:
        # One row's digests may differ in every frame, as when it lacks a setting. Its count of calls still tells.
        pairs = itertools.combinations(runs, 2)
        return tuple(
            part
            for one, other in pairs
            for part in (
                one.drawings[index] != other.drawings[index],
                one.digests["markup"][index] != other.digests["markup"][index],
                one.calls[index] - other.calls[index],
            )
        )

    indices = range(min((run.frames for run in runs), default=0))
    stretches = [[index + 1 for index in stretch] for way, stretch in itertools.groupby(indices, ways) if any(way)]
    # An engine may show a canvas one frame later than another does.
    stretches = [stretch for stretch in stretches if stretch != [1]]
    longest = sorted((stretch for stretch in stretches if watched.isdisjoint(stretch)), key=len, reverse=True)
    return {stretch[len(stretch) // 2] for stretch in longest[:_AIMED_SHOTS]}


def _folder_for(cell: Cell) -> Path:
    return cell.config.paths.results / cell.recording.name / "compat.pictures"
