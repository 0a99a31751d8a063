"""What the viewer says of a recording. A page cannot take its own screenshot, so the config's rows replay it too."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Literal

from ghostplay.compare.result import Result
from ghostplay.compare.verdict import Verdict
from ghostplay.project import Project
from ghostplay.protocol.options import Options
from ghostplay.replay.recordings import Recording

_HEADLINES = {
    "errors": "A new error at frame {}",
    "presses": "A blocked press at frame {}",
    "pixels": "The screenshot differs at frame {}",
    "invariants": "An invariant is broken at frame {}",
    "finding": "The finding fails at frame {}",
    "random": "The random numbers differ from frame {}",
}


@dataclass(frozen=True)
class Badge:
    """The verdict as the page shows it."""

    text: str
    colour: Literal["good", "bad", "warn", "dim"]
    detail: str = ""
    frame: int | None = None


def failure_badge(oracle: str | None, frame: int, message: str, where: str = "") -> Badge:
    headline = _HEADLINES.get(oracle or "", f"The {oracle} differs from frame {{}}")
    return Badge(headline.format(frame) + where, "bad", message, frame)


class RowCheck:
    """Replays the recording on every row in the background, and again when the game has changed."""

    def __init__(self, project: Project, recording: Recording, on_result: Callable[[], object]) -> None:
        self._project, self._recording, self._on_result = project, recording, on_result
        self._files: dict[str, int] = {}
        self._results: list[Future[Result]] = []

    def follow(self, files: dict[str, int]) -> None:
        """`files` are the checksums of those that the viewer's own replay has loaded."""
        has_changed = any(self._files.get(path, digest) != digest for path, digest in files.items())
        self._files |= files
        if self._results and not has_changed:
            return
        for stale in self._results:
            stale.cancel()
        cells = [(self._recording, row) for row in self._project.rows()]
        self._results = list(self._project.start_cells(cells, Options()).values())
        for result in self._results:
            result.add_done_callback(lambda _: self._on_result())

    def wait(self) -> None:
        wait(self._results)

    def badge(self, here: Verdict | None) -> Badge:
        """`here` is the verdict of the viewer's own replay, as far as it has got."""
        results = [future.result() for future in self._results if future.done() and not future.cancelled()]
        # Other drawing calls may give the same picture, which only the rows can tell.
        is_sure = here and here.oracle not in ("drawing", "random")
        failures = [failure_badge(here.oracle, here.frame, here.message)] if here and here.frame and is_sure else []
        failed = [result for result in results if result.first_bad_frame and result.outcome != "matched"]
        for result in failed:
            where = f" on {result.browser}" * (len(failed) < len(results))
            failures.append(failure_badge(result.oracle, result.first_bad_frame or 0, result.message, where))
        if failures:
            return min(failures, key=lambda badge: badge.frame or 0)
        if not results or len(results) < len(self._results):
            return Badge("Checking every row…", "dim")
        if other := next((result for result in results if result.outcome != "matched"), None):
            return Badge(f"{other.browser}: {other.outcome}", "warn", other.message)
        return Badge("Matches the golden", "good")
