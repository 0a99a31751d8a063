"""Shows a run in the terminal: progress, then each failure, then recordings by rows."""

import time
from pathlib import Path

from rich.text import Text

from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.result import Result, exit_status
from ghostplay.replay.shards import Shard
from ghostplay.reports.console import Output, plain
from ghostplay.reports.formatting import advice, games, label
from ghostplay.reports.grouping import group_results, matrix, tally
from ghostplay.reports.writing import write_reports

_COLOURS = {
    "matched": "green",
    "known": "cyan",
    "diverged": "bold red",
    "unrepeatable": "bold magenta",
    "error": "bold yellow",
}
# Past these, a diagnosis is left to the report.
_WHOLE_GROUPS = 8


class Terminal(Output):
    def __init__(
        self,
        folder: Path,
        json_path: Path | None = None,
        junit_path: Path | None = None,
        markdown_path: Path | None = None,
    ) -> None:
        """The report goes into `folder`."""
        super().__init__()
        self._folder = folder
        self._paths = {"json": json_path, "junit": junit_path, "markdown": markdown_path}
        self._began = time.perf_counter()

    def expect(self, cells: int, doing: str) -> None:
        self._began = time.perf_counter()
        self._begin_task(doing, cells)

    def hear(self, result: Result) -> None:
        task = self._advance_task()
        if self._is_log:
            self.say(f"[{task.completed}/{task.total}] {result.recording} on {result.browser}: {label(result)}")

    def finish(self, results: list[Result], wrote_goldens: bool = False, shard: Shard | None = None) -> int:
        """Returns the exit status."""
        self._end_task()
        results = weigh_rows(results)
        try:
            report = write_reports(results, self._folder, shard=shard, **self._paths)
        finally:
            # A file that cannot be written must not hide the results.
            self._show_groups(results)
            self._show_matrix(results)
        counts = [Text(f"{count} {name}", _COLOURS[name]) for name, count in tally(results).items()]
        self._console.print(Text(", ").join(counts or [Text("No results")]) + f" in {self._elapsed():.1f} s")
        if written := len({result.recording for result in results if result.wrote_goldens}):
            self.say(f"The goldens of {written} recording{'s' * (written != 1)} are up to date.")
        for line in advice(results, "ghostplay replay --update", "--force"):
            self.say(line)
        self.say(f"Report: {report}", "dim")
        return exit_status(results)

    def _elapsed(self) -> float:
        return time.perf_counter() - self._began

    def _show_groups(self, results: list[Result]) -> None:
        for number, group in enumerate(group_results(results)):
            lines = group.text.split("\n")
            is_cut = number >= _WHOLE_GROUPS and group.cells[0].diagnosis
            self.say(f"\n{group.title}", _COLOURS[group.label])
            self.say("\n".join(f"  {line}".rstrip() for line in (lines[:1] if is_cut else lines)))

    def _show_matrix(self, results: list[Result]) -> None:
        rows, by_recording = matrix(results)
        lines = []
        for name, cells in by_recording.items():
            digests = {result.state_digest for result in cells.values() if result.state_digest}
            frames = f"{max(result.frames for result in cells.values()):,}"
            digest = Text("differs", "red") if len(digests) > 1 else plain("".join(digests)[:12], "dim")
            lines.append(
                [plain(name), plain(frames), *(_cell(cells[row]) if row in cells else Text() for row in rows), digest]
            )
        self._console.print()
        self.show_table(["recording", "frames", *rows, "state digest"], lines, right=[1])
        self._console.print()
        for row, build in {result.browser: result.build for result in results if result.build}.items():
            self.say(f"{row}: {build}", "dim")
        for game in games(results):
            self.say(f"The game: {game}", "dim")


def _cell(result: Result) -> Text:
    detail = f" at {result.first_bad_frame}" if result.first_bad_frame else f" {result.seconds:.1f}s"
    return Text.assemble(
        (label(result), _COLOURS[label(result)]), (detail * bool(result.seconds or result.first_bad_frame), "dim")
    )
