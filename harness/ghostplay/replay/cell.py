"""One recording on one row: the rules that it is held to, and the making of its result."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.diagnosis import diagnose
from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.matrix import SETUP_NOTE
from ghostplay.compare.notes import run_notes
from ghostplay.compare.result import Diagnosis, NextStep, Result, Setup
from ghostplay.compare.verdict import Evidence, Verdict, decide, untamed_in
from ghostplay.config.file import find_config
from ghostplay.config.schema import Config, Row, check_image_size
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import Observation, PageError
from ghostplay.replay.artifacts import Artifacts
from ghostplay.replay.recordings import Recording
from ghostplay.replay.rows import screen_of
from ghostplay.server.games import describe_game
from ghostplay.trace.file import digest_of


class Cell:
    def __init__(self, config: Config, recording: Recording, name: str, row: Row, flags: Sequence[str] = ()) -> None:
        """`flags` are those of the command that reproduces its result."""
        self.config, self.recording, self.name, self.row = config, recording, name, row
        self.trace = recording.trace
        self.screen = screen_of(row, self.trace.header)
        self.rules = Rules(config.compare_for(recording.name), self.screen.scale)
        self.known = config.known_for(recording.name, name)
        self.goals = tuple(config.goals_for(recording.name))
        self._flags = flags

    def check_size(self) -> None:
        try:
            check_image_size((self.screen.width, self.screen.height), self.screen.scale)
        except ValueError as error:
            raise CouldNotRun(f"{error}. Choose a smaller viewport or scale.") from error

    @cached_property
    def trace_digest(self) -> str:
        return digest_of(self.recording.trace_path)

    def setup(self) -> Setup:
        row, header = self.row, self.trace.header
        return Setup(
            engine=row.engine,
            viewport=(self.screen.width, self.screen.height),
            scale=self.screen.scale,
            touch=self.screen.touch,
            locale=row.locale or header.locale,
            timezone=row.timezone or header.timezone,
            display_rate=row.display_rate or header.fps,
            device=row.device,
        )

    def departures(self) -> list[str]:
        """The row's settings that are not the trace's."""
        header = self.trace.header
        recorded = {name: getattr(header, name) for name in ("viewport", "scale", "touch", "locale", "timezone")}
        recorded |= {"display_rate": header.fps, "user_agent": None}
        return [name for name, value in recorded.items() if getattr(self.row, name) not in (None, value)]

    def expected(self, goldens: Goldens, machine: Machine | None = None) -> Expected:
        return Expected.from_goldens(goldens, self.name, self.screen, machine.fonts if machine else None)

    def against_golden(self, expected: Expected, run: Observation) -> Comparison:
        return Comparison("golden", "the golden", expected, run, self.rules)

    def result(
        self,
        evidence: Evidence,
        machine: Machine | None = None,
        *,
        seconds: float = 0,
        notes: Sequence[str] = (),
        details: Expected | None = None,
        pictured: Sequence[Difference] = (),
        wrote_goldens: bool = False,
    ) -> Result:
        """Give the verdict with its diagnosis, and leave its pictures in the results folder.

        `details` holds more of the other side than the evidence does. `pictured` are further screenshots to keep.
        """
        verdict, run = decide(evidence), evidence.run
        # Both next steps are about stored goldens.
        step = None if self.config.replay.base else verdict.next_step
        folder = self.config.paths.results / self.recording.name / quote(self.name, safe=" ").replace(".", "%2E")
        artifacts = Artifacts(folder)
        artifacts.clear()
        failed = verdict.failed
        setup_notes = [f"{SETUP_NOTE}{', '.join(self.departures())}."] * (verdict.cause == "setup")
        flags = [flag for flag in self._flags if flag != "--update" or not wrote_goldens]
        replay = ["replay", self._argument, "--browser", self.name, *flags, *self.config.flags]
        return Result(
            recording=self.recording.name,
            browser=self.name,
            game=describe_game(self.config),
            outcome=verdict.outcome,
            frames=run.frames,
            state_digest=None if evidence.problem and not failed else run.state_digest,
            final_state=run.final_state,
            first_bad_frame=verdict.frame,
            seconds=round(seconds, 4),
            build=run.build,
            oracle=verdict.oracle,
            message=verdict.message,
            notes=[*run_notes(run), *setup_notes, *verdict.notes, *notes],
            diagnosis=self._diagnosis(verdict, failed, details, artifacts) if failed else None,
            command=self._command(*replay if self.name in self.config.rows else ["devices"]),
            lost=verdict.lost,
            next_step=step,
            next_command=self._next_command(step),
            known=verdict.known,
            wrote_goldens=wrote_goldens,
            setup=self._setup_on(machine, run),
            pictures=artifacts.keep_pictures([*(failed.differences if failed else ()), *pictured]),
            errors=run.errors if verdict.outcome == "matched" else _in_source(run.errors, run),
            untamed=untamed_in(evidence),
            frame_ms=run.frame_ms,
        )

    def _next_command(self, step: NextStep | None) -> str:
        words = {"repair": ["repair", self._argument], "update": ["replay", self._argument, "--update"]}
        return self._command(*words[step], *self.config.flags) if step else ""

    def _diagnosis(
        self, verdict: Verdict, failed: Comparison, details: Expected | None, artifacts: Artifacts
    ) -> Diagnosis:
        frame, run = failed.differences[0].frame, failed.run
        row = ["--browser", self.name] * (self.name in self.config.rows and not self.row.remote)
        game = next((pair for pair in pairwise(self.config.flags) if pair[0] == "--game"), ())
        diagnosis = diagnose(self.trace, failed, verdict.cause, details)
        return replace(
            diagnosis,
            new_errors=_in_source(diagnosis.new_errors, run),
            view_command=self._command("view", self._argument, "--frame", str(min(frame, run.frames)), *row, *game),
            film=artifacts.keep_film(run.screenshots, frame),
        )

    def _setup_on(self, machine: Machine | None, run: Observation) -> Setup:
        setup = replace(self.setup(), webgl=machine.webgl, audio=machine.audio) if machine else self.setup()
        return replace(setup, webgl="webgl" in run.traits) if run.traits & {"webgl", "webgl-refused"} else setup

    @property
    def _argument(self) -> str:
        is_in_suite = self.recording.folder.parent == self.config.paths.recordings
        return self.recording.name if is_in_suite else str(self.recording.folder)

    def _command(self, *words: str) -> str:
        elsewhere = ["--config", str(self.config.path)] * (find_config(Path()) != self.config.path)
        return shlex.join(["ghostplay", *words, *elsewhere])


def _in_source(errors: list[PageError], run: Observation) -> list[PageError]:
    return [replace(error, stack=run.source.in_source(error.stack)) for error in errors]


def unplayed(recording: str, row: str, problem: str, build: str = "") -> Result:
    """The result of a cell that never opened its trace."""
    verdict = decide(Evidence(problem=problem))
    return Result(recording=recording, browser=row, outcome=verdict.outcome, message=verdict.message, build=build)
