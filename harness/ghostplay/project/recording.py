"""Getting recordings: from a person, a script or a play-tester."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ghostplay import pack as packs
from ghostplay import recorder
from ghostplay.compare.result import Result
from ghostplay.config.schema import Row
from ghostplay.errors import BadInput, NotProven
from ghostplay.project.core import OnResult, ProjectCore, heard
from ghostplay.replay.machine import examine_machine
from ghostplay.replay.proof import Proof
from ghostplay.replay.recordings import Recording
from ghostplay.replay.update import LiveRun
from ghostplay.replay.updating import start_update
from ghostplay.reports.formatting import explain
from ghostplay.trace.schema import Header

_AUTHORED = {"seed": 1, "start": "2030-01-01T12:00:00Z"}


class Recordings(ProjectCore):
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
        if not script:
            # The proof's browsers start now, so that the person need not wait for them afterwards.
            for row in rows:
                self.pool.submit(row, examine_machine, len(rows))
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

        return heard(start_update(self.pool, recording, self.rows(rows), live=whole), on_result)

    def _recording_row(self, named: str | None, rows: list[str]) -> str:
        local = [row for row in rows if self.config.rows[row].engine == "chromium" and not self.config.rows[row].remote]
        return self.rows([named or (local or rows)[0]])[0]

    def _first_line(self, row: str, given: dict[str, Any]) -> Header:
        usual = msgspec.to_builtins(recorder.new_header(self.config.game, self.config.rows[row]))
        try:
            return msgspec.convert(usual | given, Header)
        except msgspec.ValidationError as error:
            raise BadInput(f"The recording cannot start so: {error}.") from error
