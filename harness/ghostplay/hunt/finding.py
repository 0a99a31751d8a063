"""What a hunt gives back. A finding is a recording whose folder also holds `finding.json`."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ghostplay import files, limits
from ghostplay.errors import BadInput
from ghostplay.hunt.failure import Failure
from ghostplay.replay.recordings import Recording
from ghostplay.trace.file import write_trace
from ghostplay.trace.gestures import gestures_of
from ghostplay.trace.schema import Trace

FILE_NAME = "finding.json"
_HINT = "Restore the file, or find the failure again."


class Size(Struct, frozen=True):
    gestures: int
    events: int
    frames: int

    @classmethod
    def of(cls, trace: Trace) -> "Size":
        return cls(len(gestures_of(trace)), len(trace.events), trace.frames)


class Finding(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    version: Literal[1]
    failure: Failure
    recording: str
    """The one that it grew from."""
    browser: str
    against: str | None = None
    """The row that disagrees with `browser`."""
    found_as: Size
    size: Size
    faults: list[str] = []
    """The faults that its trace holds, in words."""
    confirmed: bool = False
    """Whether a replay of the saved trace has shown the failure again."""
    path: str = ""
    """Its folder, which is not kept in the file."""

    def __str__(self) -> str:
        lines = [f"{self.failure.kind} at frame {self.failure.frame} on {self.browser}, from {self.recording}"]
        lines += [f"  {line}" for line in self.failure.message.splitlines()]
        lines += [f"  Fault: {fault}" for fault in self.faults]
        return "\n".join([*lines, f"  {self.path}"])


class Criterion(Struct):
    """One line of what `check` reports."""

    check: str
    total: int = 0
    violations: int = 0


class Hunt(Struct, kw_only=True):
    seed: int
    game: str = ""
    runs: int = 0
    findings: list[Finding] = []
    criteria: list[Criterion] = []
    troubles: list[str] = []
    """What could not be run."""
    notes: list[str] = []

    @property
    def exit_status(self) -> int:
        return 1 if self.findings else 3 if self.troubles else 0

    def assert_clean(self) -> None:
        """For a test: fail if anything was found, or could not be run."""
        __tracebackhide__ = True
        if self.exit_status:
            raise AssertionError("\n".join([f"With seed {self.seed}:", *map(str, self.findings), *self.troubles]))


def write_finding(finding: Finding, trace: Trace) -> None:
    recording = Recording(Path(finding.path))
    write_trace(recording.trace_path, trace)
    text = msgspec.json.format(msgspec.json.encode(msgspec.structs.replace(finding, path="")))
    files.replace(recording.folder / FILE_NAME, text + b"\n")


def read_finding(recording: Recording) -> Finding | None:
    path = recording.folder / FILE_NAME
    if not path.exists():
        return None
    try:
        finding = msgspec.json.decode(files.read_text(path, limits.CONFIG_BYTES, _HINT), type=Finding)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInput(f"{path}: {error}. {_HINT}") from error
    finding.path = str(recording.folder)
    return finding
