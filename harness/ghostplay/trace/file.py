"""Reads and writes `trace.jsonl`."""

import hashlib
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
_HINT = "Restore the file from version control, or record it again."
# `splitlines` would also cut at U+2028, which JSON allows inside a string, and would hold every line at once.
_LINE = re.compile(r"\S.*")
_encoder = msgspec.json.Encoder()


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def read_trace(path: Path) -> Trace:
    lines = _numbered(files.read_text(path, limits.TRACE_BYTES, _HINT))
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
        raise BadInput(f"{path}, line {number}: {cause}. {_HINT}") from error


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    number, counted = 1, 0
    for line in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield number, line[0]


def digest_of(path: Path) -> str:
    """Line endings, blank lines and a BOM do not count."""
    lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
    return hashlib.sha256(b"".join(map(bytes.strip, lines))).hexdigest()[:16]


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
        if self._file:
            self._write(self._file, self._end, _encoder.encode_lines(ready), frames)
        else:
            self._create(_encoder.encode_lines([self.trace.header, *ready]), frames)
        del self._waiting[: len(ready)]
        self.trace.events += ready
        self.trace.frames = frames

    def rewrite(self) -> None:
        """Bring the file up to date with events that were changed. Nothing can be added afterwards."""
        if not self._file:
            return
        # Windows does not replace a file that is open.
        self._file.close()
        try:
            write_trace(self.path, self.trace)
        except CouldNotRun:
            # A disk that has no room for a second copy can still change the first.
            with files.writing(self.path), io.FileIO(self.path, "r+") as file:
                self._write(file, 0, _encoder.encode_lines([self.trace.header, *self.trace.events]), self.trace.frames)

    def _create(self, lines: bytes, frames: int) -> None:
        files.create(self.path, lines + _encoder.encode_lines([End(frames)]))
        with files.writing(self.path):
            self._file = io.FileIO(self.path, "r+")
        self._end = len(lines)

    def _write(self, file: io.FileIO, start: int, lines: bytes, frames: int) -> None:
        data = lines + _encoder.encode_lines([End(frames)])
        with files.writing(self.path):
            # Blank lines claim the room first, so that a full disk is met while the trace is still whole.
            size = file.seek(0, io.SEEK_END)
            try:
                _write_all(file, b"\n" * (start + len(data) - size))
            except OSError:
                file.truncate(size)
                raise
            file.seek(start)
            _write_all(file, data)
            file.truncate()
        self._end = start + len(lines)

    def close(self) -> None:
        if self._file:
            self._file.close()


def _write_all(file: io.FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
