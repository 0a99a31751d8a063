"""The one result type, which the terminal, JSON, pytest and the reports all show."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from ghostplay.messages.observation import Observation, PageError
from ghostplay.verdicts.changes import Change

Outcome = Literal["matched", "diverged", "unrepeatable", "error"]
Oracle = Literal["state", "drawing", "errors", "pixels", "invariants", "finding"]
Cause = Literal["regression", "engines", "setup", "itself", "trace", "config", "machine", "native", "trusted", "blank"]


class Pictures(Struct):
    """The files left for one screenshot that differs."""

    frame: int
    expected: str
    actual: str
    diff: str


class Shot(Struct):
    """One small picture of the film strip."""

    frame: int
    path: str


class Sighting(Struct):
    """What one oracle saw first. `spans` are the first and last frame of each stretch in which it differs."""

    oracle: Oracle
    frame: int
    message: str
    spans: list[tuple[int, int]]


class Changes(Struct):
    """What lies behind two digests that differ at `frame`."""

    frame: int
    shown: list[Change]
    more: int = 0


class Counts(Struct):
    frame: int
    expected: int
    actual: int


class Diagnosis(Struct, kw_only=True):
    """`docs/reports.md` explains each field."""

    cause: Cause
    compared_with: str
    sightings: list[Sighting]
    state: Changes | None = None
    step: Changes | None = None
    """Where the other side lacks the very frame: what that frame changed in this run."""
    drawing: Changes | None = None
    calls: Counts | None = None
    draws: Counts | None = None
    inputs: list[tuple[int, str]] = []
    input_frames: list[int] = []
    """A sample of the frames that have input, for the timeline."""
    new_errors: list[PageError] = []
    film: list[Shot] = []
    view_command: str = ""
    agreeing_rows: list[str] = []
    differing_rows: list[str] = []
    """The other rows of the run that did, and did not, play as this one."""


class Setup(Struct, kw_only=True):
    """What the row was for this recording."""

    engine: str
    viewport: tuple[int, int]
    scale: float
    touch: bool
    locale: str
    timezone: str
    display_rate: int
    device: str | None = None
    webgl: bool | None = None
    audio: bool | None = None


class Result(Struct, kw_only=True):
    """One recording on one row."""

    recording: str
    browser: str
    """The row's name."""
    outcome: Outcome
    frames: int = 0
    state_digest: str | None = None
    final_state: Any = None
    first_bad_frame: int | None = None
    seconds: float = 0
    build: str = ""
    oracle: Oracle | None = None
    """Which one saw the first bad frame."""
    message: str = ""
    notes: list[str] = []
    """Things to know that did not decide the outcome."""
    diagnosis: Diagnosis | None = None
    command: str = ""
    """Replays this cell alone."""
    known: str | None = None
    """The reason that the config gives for this difference, which then counts as `matched`."""
    wrote_goldens: bool = False
    setup: Setup | None = None
    pictures: list[Pictures] = []
    errors: list[PageError] = []
    untamed: list[str] = []
    frame_ms: list[float] = []


def result_of(recording: str, row: str, run: Observation) -> Result:
    """A result that is `matched` until a difference is found."""
    notes = [
        f'Blocked {host}. To allow it, add to playwright.config: [network] allow = ["{host}"]'
        for host in sorted(run.blocked)
    ] + sorted(run.notes)
    if "webgl-refused" in run.traits and "webgl" not in run.traits:
        notes.append("The game asked for WebGL, which this row lacks.")
    result = Result(
        recording=recording,
        browser=row,
        outcome="matched",
        frames=run.frames,
        state_digest=run.state_digest,
        final_state=run.final_state,
        seconds=run.seconds,
        build=run.build,
        notes=notes,
        errors=run.errors,
        untamed=sorted(run.untamed),
        frame_ms=run.frame_ms,
    )
    # An invariant needs no golden. A run that breaks one fails, and so cannot become a golden either.
    if run.broken and run.broken[0].kind == "unchecked":
        result.outcome, result.message = "error", run.broken[0].message
    elif run.broken:
        result.outcome, result.oracle, result.first_bad_frame = "diverged", "invariants", run.broken[0].frame
        result.message = f"Frame {run.broken[0].frame}: {run.broken[0].message}"
    return result


def exit_status(results: Iterable[Result]) -> int:
    """A difference is worth more to know than a row that could not run."""
    outcomes = {result.outcome for result in results}
    return 1 if outcomes & {"diverged", "unrepeatable"} else 3 if "error" in outcomes else 0
