"""Edits a recording: takes a stretch out of it, or has one played anew."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ghostplay.compare.difference import first_difference
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.schema import unpack_words
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.observation import Observation
from ghostplay.recorder.pending import PendingRecording
from ghostplay.replay.recordings import Recording
from ghostplay.replay.update import LiveRun
from ghostplay.trace import splice
from ghostplay.trace.file import write_trace
from ghostplay.trace.schema import Trace


@dataclass(frozen=True)
class Trimmed:
    recording: Recording
    old: Path
    """The folder to which the old trace and its goldens have moved."""


def trim(config: Config, recording: Recording, start: int | None, end: int) -> Trimmed:
    """Keeps the frames up to `end`. With a `start`, takes out those after it up to `end`, and keeps the rest."""
    pending, old = PendingRecording.replacing(config, recording), recording.trace
    splice.check_stretch(old, start, end)
    if start is None or end == old.frames:
        start, end = end if start is None else start, old.frames
    if start == end or end - start == old.frames:
        left = "take nothing out of" if start == end else "leave nothing of"
        raise BadInput(f"That would {left} {recording.name}, which has {old.frames:,} frames.")
    new = splice.trimmed(old, start) if end == old.frames else splice.spliced(splice.up_to(old, start), old, start, end)
    write_trace(pending.written.trace_path, new)
    try:
        aside = pending.keep()
    except CouldNotRun:
        # Unlike new play, this can be made again.
        shutil.rmtree(pending.written.folder, ignore_errors=True)
        raise
    assert aside
    return Trimmed(pending.recording, aside)


class Stretch:
    """The frames of a recording after `start` and up to `end`, which new play replaces."""

    def __init__(self, recording: Recording, start: int, end: int | None) -> None:
        splice.check_stretch(recording.trace, start, end)
        self._old, self._goldens = recording.trace, read_goldens(recording.folder)
        self._end = self._old.frames if end is None else end
        self.before = splice.up_to(self._old, start)

    def departure(self, run: Observation) -> int | None:
        """The first frame before the stretch whose state is not the golden's."""
        frames = self.before.frames
        states = unpack_words(self._goldens.golden.states)[:frames] if self._goldens else None
        return first_difference(states, run.states[:frames]) if states else None

    def completed(self, played: Trace) -> Trace:
        return splice.spliced(played, self._old, self.before.frames, self._end)


def continued(live: LiveRun, replays: Iterable[tuple[str, Observation]]) -> LiveRun:
    """Nobody saw the input that is kept after a stretch, so a replay stands in for that part of the live run."""
    _, replay = max(replays, key=lambda item: (item[1].frames, item[0] == live.row))
    names = ("states", "drawings", "random_calls", "calls")
    digests = {name: getattr(live.run, name) + getattr(replay, name)[live.run.frames :] for name in names}
    return replace(live, run=replace(live.run, **digests))
