"""One recording on one row: the rules that it is held to, and the making of its result."""

import hashlib
import shlex
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from ghostplay import files
from ghostplay.config.file import find_config
from ghostplay.config.schema import Config, Row, check_image_size
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.images import thumbnail
from ghostplay.goldens.schema import Machine
from ghostplay.messages.observation import Observation
from ghostplay.recordings import Recording
from ghostplay.runs.lane import screen_of
from ghostplay.verdicts.diagnosis import diagnose
from ghostplay.verdicts.differences import Difference, Expected, differences
from ghostplay.verdicts.result import Cause, Pictures, Result, Setup, Shot, Sighting, result_of

_FILM = 8


class Cell:
    def __init__(self, config: Config, recording: Recording, name: str, row: Row) -> None:
        self.config, self.recording, self.name, self.row = config, recording, name, row
        self.trace = recording.trace
        self.screen = screen_of(row, self.trace.header)
        self.rules = config.compare_for(recording.name)
        self.known = config.known_for(recording.name, name)
        self.folder = config.paths.results / recording.name / quote(name, safe=" ").replace(".", "%2E")
        self.machine: Machine | None = None
        self.flags: list[str] = []
        # Images from an earlier failure would mislead. The folder stays, since another run may be writing there.
        with suppress(OSError):
            for path in self.folder.glob("f*-*"):
                path.unlink(missing_ok=True)

    def check_size(self) -> None:
        try:
            check_image_size((self.screen.width, self.screen.height), self.screen.scale)
        except ValueError as error:
            raise CouldNotRun(f"{error}. Choose a smaller viewport or scale.") from error

    @cached_property
    def trace_digest(self) -> str:
        """Line endings, blank lines and a BOM do not count."""
        lines = self.recording.trace_path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
        return hashlib.sha256(b"".join(map(bytes.strip, lines))).hexdigest()[:16]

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
            webgl=self.machine.webgl if self.machine else None,
            audio=self.machine.audio if self.machine else None,
        )

    def departures(self) -> list[str]:
        """The row's settings that are not the trace's."""
        header = self.trace.header
        recorded = {name: getattr(header, name) for name in ("viewport", "scale", "touch", "locale", "timezone")}
        recorded |= {"display_rate": header.fps, "user_agent": None}
        return [name for name, value in recorded.items() if getattr(self.row, name) not in (None, value)]

    def compare(self, expected: Expected, run: Observation) -> list[Difference]:
        return differences(expected, run, self.rules, self.screen.scale)

    def disagreement(self, one: Observation, other: Observation) -> list[Difference]:
        """Unlike a golden's, an error that only the first run threw counts too."""
        lost = self.compare(Expected(one.states, one.draws, errors=other.errors), one)
        return sorted(lost + self.compare(Expected.from_run(one), other), key=lambda difference: difference.frame)

    def result(self, run: Observation) -> Result:
        result = result_of(self.recording.name, self.name, run)
        result.setup = self.setup()
        if run.traits & {"webgl", "webgl-refused"}:
            result.setup.webgl = "webgl" in run.traits
        verb = ["replay", self._argument, "--browser", self.name, *self.flags, *self.config.flags]
        result.command = self._command(*verb if self.name in self.config.rows else ["devices"])
        return result

    @property
    def _argument(self) -> str:
        is_in_suite = self.recording.folder.parent == self.config.paths.recordings
        return self.recording.name if is_in_suite else str(self.recording.folder)

    def _command(self, *words: str) -> str:
        elsewhere = ["--config", str(self.config.path)] * (find_config(Path()) != self.config.path)
        return shlex.join(["ghostplay", *words, *elsewhere])

    def error(self, message: str, run: Observation | None = None) -> Result:
        """`run` is as far as it got."""
        result = self.result(run or Observation())
        result.outcome, result.message = "error", message
        result.state_digest = result.first_bad_frame = result.oracle = None
        return result

    def fail(
        self, result: Result, cause: Cause, other: str, expected: Expected, run: Observation, found: list[Difference]
    ) -> Result:
        """`other` names what `expected` came from."""
        diagnosis = result.diagnosis = diagnose(self.trace, expected, run, found, cause, other)
        if result.oracle and result.first_bad_frame:
            frame = result.first_bad_frame
            diagnosis.sightings.append(Sighting(result.oracle, frame, result.message, [(frame, frame)]))
        result.notes[:0] = filter(None, [result.message])
        first = found[0]
        result.outcome = "unrepeatable" if cause == "itself" else "diverged"
        result.oracle, result.first_bad_frame = first.oracle, first.frame
        result.message = f"It differs from {other}. {first.message} at frame {first.frame}."
        if cause == "setup":
            result.notes.append(f"Unlike the recording's: {', '.join(self.departures())}.")
        if cause == "itself":
            result.message += (
                f" The page used what Ghostplay does not tame: {'; '.join(result.untamed)}."
                if result.untamed
                else " The page used nothing that Ghostplay knows to be untamed."
            )
        self.keep_pictures(result, found)
        diagnosis.view_command = self._command("view", self._argument, "--frame", str(min(first.frame, run.frames)))
        diagnosis.film = self._keep_film(run.screenshots, first.frame)
        return result

    def fail_to_repeat(self, result: Result, one: Observation, other: Observation, found: list[Difference]) -> Result:
        result.untamed = sorted(one.untamed | other.untamed)
        self.fail(result, "itself", "another replay", Expected.from_run(one), other, found)
        result.message = result.message.replace("It differs from another replay.", "Two replays disagree.", 1)
        return result

    def keep_pictures(self, result: Result, found: list[Difference]) -> None:
        kept = {pictures.frame: pictures for pictures in result.pictures}
        for difference in found:
            if (mismatch := difference.mismatch) and difference.frame not in kept:
                images = {"expected": mismatch.expected, "actual": mismatch.actual, "diff": mismatch.diff()}
                paths = [self._keep(f"frame-{difference.frame}-{kind}.png", png) for kind, png in images.items()]
                kept[difference.frame] = Pictures(difference.frame, *paths)
        result.pictures = [kept[frame] for frame in sorted(kept)]

    def _keep_film(self, screenshots: Mapping[int, bytes], bad_frame: int) -> list[Shot]:
        nearest = sorted(sorted(screenshots, key=lambda frame: abs(frame - bad_frame))[:_FILM])
        return [Shot(frame, self._keep(f"film-{frame}.jpg", thumbnail(screenshots[frame]))) for frame in nearest]

    def _keep(self, name: str, image: bytes) -> str:
        files.replace(self.folder / name, image)
        return str(self.folder / name)
