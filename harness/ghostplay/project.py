"""The Python API, on which the CLI and the pytest plugin stand."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from ghostplay import pack as packs
from ghostplay import recorder
from ghostplay.base import Base
from ghostplay.browsers.cache import BrowserCache
from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.result import Result
from ghostplay.compat import Compatibility, compare_rows
from ghostplay.config.file import load_config
from ghostplay.config.overrides import old_build_at
from ghostplay.config.schema import Config, Row
from ghostplay.coverage import Coverage, measure_coverage
from ghostplay.errors import BadInput, NotProven
from ghostplay.goldens.store import read_goldens
from ghostplay.hunt import defaults
from ghostplay.hunt.chaos import chaos
from ghostplay.hunt.check import check
from ghostplay.hunt.faults import NetworkConditions
from ghostplay.hunt.finding import Hunt
from ghostplay.hunt.fuzz import fuzz
from ghostplay.hunt.hunter import Hunter, HuntProgress
from ghostplay.hunt.judge import Judge, judge_for
from ghostplay.hunt.shrink import shrink
from ghostplay.profile import Profile, measure_profile
from ghostplay.protocol.options import Options
from ghostplay.repair import Repair, repair
from ghostplay.replay.judge import judge
from ghostplay.replay.old_build import with_game
from ghostplay.replay.playback import Playback
from ghostplay.replay.pool import Pool, choose_rows
from ghostplay.replay.proof import Proof
from ghostplay.replay.recordings import Names, Recording, find_recordings, with_traces_read
from ghostplay.replay.shards import MOST_SHARDS, Shard
from ghostplay.replay.survey import lead_row
from ghostplay.replay.update import LiveRun
from ghostplay.replay.updating import update_all
from ghostplay.reports.formatting import explain
from ghostplay.server.games import game_factory
from ghostplay.server.games.commands import prepare_game
from ghostplay.trace.file import read_trace
from ghostplay.trace.schema import Header
from ghostplay.video import write_video

T = TypeVar("T")
OnResult = Callable[[Result], object]
CellKey = tuple[Recording, str]
"""One recording on one row."""
_AUTHORED = {"seed": 1, "start": "2030-01-01T12:00:00Z"}


class Project:
    """A game, its recordings and its rows. Browsers start when first needed, and stay until it is closed."""

    def __init__(
        self,
        config: Config | str | PathLike[str] | None = None,
        *,
        headed: bool = False,
        browser_cache: BrowserCache | None = None,
    ) -> None:
        """`config` is the path of a playwright.config, or of a folder from which to look upwards for one.

        With a `browser_cache`, browsers are taken from it and put back, and so outlive the project.
        """
        self.config = config if isinstance(config, Config) else load_config(Path(config) if config else None)
        self._server = prepare_game(self.config)
        try:
            # A game that is not there is told before any browser starts.
            game_factory(self.config)
        except BaseException:
            self._server.close()
            raise
        self._base: Base | None = None
        self.pool = Pool(self.config, headed, browser_cache)
        self._headed, self._browser_cache = headed, browser_cache

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.pool.close()
        self._server.close()

    def recordings(self, names: Names = (), tags: Sequence[str] = ()) -> list[Recording]:
        """Those named, or all; with `tags`, only those that have one. Any method takes them in place of names."""
        return find_recordings(self.config, names, tags)

    def rows(self, names: Sequence[str] = ()) -> list[str]:
        """Those named, or all."""
        return choose_rows(self.config, [names] if isinstance(names, str) else names)

    def lead_rows(self, names: Sequence[str] = ()) -> list[str]:
        """Those named, or the one that suits a measurement best."""
        return self.rows(names) if names else [lead_row(self.config, "", self.rows())]

    def shard(self, index: int, count: int, names: Names = (), rows: Sequence[str] = ()) -> Shard:
        """Part `index` of `count`, from 1. Every machine with the same recordings finds the same parts."""
        if not 1 <= index <= count <= MOST_SHARDS:
            raise BadInput(f"There is no shard {index}/{count}. Count from 1, up to at most {MOST_SHARDS}, as in 2/3.")
        frames = {recording.name: read_trace(recording.trace_path).frames for recording in self.recordings(names)}
        return Shard(index, count, frames, self.rows(rows))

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
        return _heard(
            update_all(self.pool, with_traces_read(self.recordings(names)), self.rows(rows), force), on_result
        )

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
        return list(itertools.chain(*_heard(compared, on_results)))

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
        return _heard(measured, on_result)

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

    def recording(self, name: str | Recording) -> Recording:
        """The one of that name, path or pattern."""
        first, *others = self.recordings([name])
        if others:
            raise BadInput(f"{name!r} fits {len(others) + 1} recordings. Name one, such as {first.name}.")
        return first

    def record(
        self,
        name: str,
        script: recorder.Script | None = None,
        *,
        on: str | None = None,
        rows: Sequence[str] = (),
        force: bool = False,
        from_frame: int | None = None,
        to_frame: int | None = None,
        on_note: Callable[[str], object] = lambda _: None,
        on_saved: Callable[[Recording], object] | None = None,
        on_result: OnResult | None = None,
        **header: Any,
    ) -> list[Result]:
        """Record a person, or `script(page)`, playing on one row. Then prove the trace and write its goldens.

        `header` may set any field of the trace's first line, such as `seed`, `entry` or `viewport`.

        With `from_frame`, the recording of that name is replayed up to that frame, and the play goes on from there.
        Its input after `to_frame`, if that is given, follows the new play.
        """
        rows = self.rows(rows)
        on = self._recording_row(on, rows)
        start: Header | recorder.Stretch
        if from_frame is not None:
            if header:
                raise BadInput(f"The old trace says how the game starts, so `{min(header)}` cannot be set.")
            old = self.recording(name)
            pending = recorder.PendingRecording.replacing(self.config, old)
            start = recorder.Stretch(old, from_frame, to_frame)
        elif to_frame is not None:
            raise BadInput("A stretch needs the frame from which it goes as well. The start is frame 0.")
        else:
            pending, start = recorder.PendingRecording(self.config, name, force), self._first_line(on, header)
        live = recorder.record(self.config, on, start, pending, script, self._headed, on_note)
        if on_saved:
            on_saved(pending.recording)
        return self.prove(pending.recording, live, rows, on_result)

    @contextmanager
    def author(
        self,
        name: str,
        *,
        on: str | None = None,
        rows: Sequence[str] = (),
        force: bool = False,
        folder: Path | None = None,
        on_saved: Callable[[Recording], object] = lambda _: None,
        on_result: OnResult | None = None,
        **header: Any,
    ) -> Iterator[recorder.Author]:
        """Play in frames. The recording is saved and proven when the block ends, and `NotProven` is raised if it fails.

        `header` is as for `record`, but the seed and the start time are the same each time unless they are given.
        With a `folder`, the recording goes there and not among the others.
        """
        rows = self.rows(rows)
        paths = msgspec.structs.replace(self.config.paths, recordings=folder or self.config.paths.recordings)
        pending = recorder.PendingRecording(msgspec.structs.replace(self.config, paths=paths), name, force)
        on = self._recording_row(on, rows)
        first = self._first_line(on, _AUTHORED | header)
        with recorder.authoring(self.config, on, first, pending, self._headed, self._browser_cache) as (game, played):
            yield game
        on_saved(pending.recording)
        game.results = self.prove(pending.recording, played.live, rows, on_result)
        if failed := [result for result in game.results if result.outcome != "matched"]:
            raise NotProven("\n".join(f"{name} on {result.browser}: {explain(result)}" for result in failed))

    def pack(self, folder: str | PathLike[str]) -> None:
        """Write a copy of the game that records by itself, for any static host."""
        packs.pack(self.config, recorder.new_header(self.config.game, Row(engine="chromium")), Path(folder))

    def import_play(
        self,
        path: str | PathLike[str],
        name: str,
        *,
        rows: Sequence[str] = (),
        force: bool = False,
        on_saved: Callable[[Recording], object] = lambda _: None,
        on_result: OnResult | None = None,
    ) -> list[Result]:
        """Make a recording of the file that a packed copy has downloaded, and prove it."""
        rows, play = self.rows(rows), packs.read_play(Path(path))
        pending = recorder.PendingRecording(self.config, name, force)
        live = packs.import_play(self.config, play, pending.written.trace_path)
        pending.keep()
        on_saved(pending.recording)
        return self.prove(pending.recording, live, rows, on_result)

    def _recording_row(self, named: str | None, rows: list[str]) -> str:
        local = [row for row in rows if self.config.rows[row].engine == "chromium" and not self.config.rows[row].remote]
        return self.rows([named or (local or rows)[0]])[0]

    def _first_line(self, row: str, given: dict[str, Any]) -> Header:
        usual = msgspec.to_builtins(recorder.new_header(self.config.game, self.config.rows[row]))
        try:
            return msgspec.convert(usual | given, Header)
        except msgspec.ValidationError as error:
            raise BadInput(f"The recording cannot start so: {error}.") from error

    def trim(self, name: str | Recording, to_frame: int, *, from_frame: int | None = None) -> recorder.Trimmed:
        """End a recording at `to_frame`, or take out the frames after `from_frame` up to it. It then has no goldens."""
        return recorder.trim(self.config, self.recording(name), from_frame, to_frame)

    def prove(
        self, recording: Recording, live: LiveRun, rows: Sequence[str] = (), on_result: OnResult | None = None
    ) -> list[Result]:
        """Write the goldens of a recording that was just played, if every row's replay is what was played."""

        def whole(proofs: dict[str, Proof]) -> LiveRun:
            is_short = live.run.frames < recording.trace.frames
            return recorder.continued(live, [(row, proof.run) for row, proof in proofs.items()]) if is_short else live

        return _heard(update_all(self.pool, [recording], self.rows(rows), live=whole), on_result)

    @contextmanager
    def play(self, name: str, row: str | None = None) -> Iterator[Playback]:
        """Open a recording before its first frame, to step through it."""
        recording = self.recording(name)
        with self.pool.worker(self.rows([row] if row else [])[0]) as worker, worker.play(recording.trace) as playback:
            yield playback

    def check(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int = defaults.CHECK_RUNS,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Count violations of determinism, of the save's round trip, of declared actions and of invariants."""
        hunter = Hunter(self.pool, "check", names, rows, seed, watcher)
        check(hunter, _at_least_one(runs))
        return hunter.finish(shrink_runs)

    def chaos(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int = defaults.CHAOS_RUNS,
        faults: Sequence[str] = (),
        drop: float | None = None,
        delay: float | None = None,
        jitter: float | None = None,
        reorder: float | None = None,
        compare_rates: bool = False,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Replay under faults. `drop` and `reorder` are shares of the requests; `delay` and `jitter` milliseconds."""
        odds = (drop, delay, jitter, reorder)
        conditions = (
            NetworkConditions(*(value or 0 for value in odds)) if any(value is not None for value in odds) else None
        )
        hunter = Hunter(self.pool, "chaos", names, rows, seed, watcher)
        chaos(hunter, _at_least_one(runs), faults, conditions, compare_rates)
        return hunter.finish(shrink_runs)

    def fuzz(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        seed: int = defaults.SEED,
        runs: int | None = None,
        seconds: float | None = None,
        first: bool = False,
        shrink_runs: int = defaults.FINDING_SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Play at random, for so many `runs` or `seconds`, or with `first` until something fails."""
        runs = _at_least_one(runs) if runs is not None else None if seconds else defaults.FUZZ_RUNS
        hunter = Hunter(self.pool, "fuzz", names, rows, seed, watcher)
        fuzz(hunter, runs, seconds, first)
        return hunter.finish(shrink_runs)

    def shrink(
        self,
        names: Names = (),
        rows: Sequence[str] = (),
        *,
        runs: int = defaults.SHRINK_RUNS,
        watcher: HuntProgress | None = None,
    ) -> Hunt:
        """Save a shortest form of each recording that fails, using up to `runs` replays for each."""
        hunter = Hunter(self.pool, "shrink", names, rows, defaults.SEED, watcher, per_recording=True)
        shrink(hunter)
        return hunter.finish(_at_least_one(runs))


def _heard(results: Iterator[T], on_result: Callable[[T], object] | None) -> list[T]:
    heard = []
    for result in results:
        heard.append(result)
        if on_result:
            on_result(result)
    return heard


def _at_least_one(runs: int) -> int:
    if runs < 1:
        raise BadInput(f"`runs` must be 1 or more, not {runs}.")
    return runs
