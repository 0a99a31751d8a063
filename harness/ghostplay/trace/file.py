"""Reads and writes `trace.jsonl`."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from ghostplay import files, limits
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.trace.schema import VERSION, End, Event, Header, Trace

FILE_NAME = "trace.jsonl"
_CURE = "Restore the file from version control, or record it again."
# `splitlines` would also cut at U+2028, which JSON allows inside a string, and would hold every line at once.
_LINE = re.compile(r"\S.*")
_encoder = msgspec.json.Encoder()


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def read_trace(path: Path) -> Trace:
    lines = _numbered(files.read_text(path, limits.TRACE_BYTES, _CURE))
    number, line = next(lines)
    decode_event = msgspec.json.Decoder(Event).decode
    events: list[Event] = []
    try:
        if (version := msgspec.json.decode(line, type=_Versioned).version) > VERSION:
            raise BadInput(
                f"{path}, line {number}: the trace has format version {version}, and this Ghostplay reads up to "
                f"{VERSION}. Upgrade Ghostplay."
            )
        header = msgspec.json.decode(line, type=Header)
        for number, line in lines:
            if '"frames"' in line and "frames" in msgspec.json.decode(line, type=dict):
                frames = msgspec.json.decode(line, type=End).frames
                if events and events[-1].frame > frames:
                    raise ValueError(f"the trace ends at frame {frames}, before its last event")
                for number, _ in lines:  # noqa: B007
                    raise ValueError("a line follows the closing one")
                return Trace(header, events, frames)
            event = decode_event(line)
            if events and event.frame < events[-1].frame:
                raise ValueError(f"frame {event.frame} comes after frame {events[-1].frame}")
            events.append(event)
        raise ValueError("the trace is cut short: it has no closing line")
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        cause = "the trace is cut short within this line" if "truncated" in str(error) else error
        raise BadInput(f"{path}, line {number}: {cause}. {_CURE}") from error


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    number, counted = 1, 0
    for line in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield number, line[0]


def write_trace(path: Path, trace: Trace) -> None:
    files.replace(path, _encoder.encode_lines([trace.header, *trace.events, End(trace.frames)]))


class Journal:
    """A trace that reaches the disk as it is played. After each write the file is a whole, closed trace."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.trace = Trace(header, [], 0)
        self._waiting: list[Event] = []
        self._file: io.FileIO | None = None
        self._end = 0

    def extend(self, events: list[Event], frames: int) -> None:
        """Events of a frame that has not finished yet are kept back until it has."""
        self._waiting += events
        if frames <= self.trace.frames:
            return
        ready = [event for event in self._waiting if event.frame <= frames]
        self._waiting = self._waiting[len(ready) :]
        lines = _encoder.encode_lines(ready if self._file else [self.trace.header, *ready])
        try:
            self._write(lines, frames)
        except OSError as error:
            raise CouldNotRun(f"{self.path} could not be written: {error.strerror}.") from error
        self._end += len(lines)
        self.trace.events += ready
        self.trace.frames = frames

    def _write(self, lines: bytes, frames: int) -> None:
        if not self._file:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = io.FileIO(self.path, "x")
        data = lines + _encoder.encode_lines([End(frames)])
        self._file.seek(self._end)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError:
            # On a full disk, the last closing line still fits where it was.
            self._file.seek(self._end)
            self._file.write(_encoder.encode_lines([End(self.trace.frames)]))
            self._file.truncate()
            raise

    def close(self) -> None:
        if self._file:
            self._file.close()
