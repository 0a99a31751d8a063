"""Shows coverage in the terminal, and writes its files."""

from pathlib import Path

from ghostplay.coverage.counts import Coverage, FileCoverage
from ghostplay.reports.console import Output
from ghostplay.reports.pages import share, write_page

_MOST_SPANS = 8


class CoverageTerminal(Output):
    def expect(self, replays: int) -> None:
        self._begin_task("Measuring", replays)

    def hear(self) -> None:
        self._advance_task()

    def finish(self, coverage: Coverage, folder: Path) -> int:
        """Returns the exit status."""
        self._end_task()
        files = [
            [f.file, _part(f.lines_run, len(f.lines)), _part(f.functions_run, len(f.functions)), _missed(f)]
            for f in coverage.files
        ]
        total = [
            "all",
            _part(coverage.lines_run, coverage.lines),
            _part(coverage.functions_run, coverage.functions),
            "",
        ]
        self.show_table(["file", "lines", "functions", "never run"], [*files, total], right=(1, 2))
        self.say("")
        recordings = [
            [one.name, f"{one.lines_run:,}", f"{one.lines_alone:,}", "adds nothing" * one.adds_nothing]
            for one in coverage.recordings
        ]
        self.show_table(["recording", "lines", "only here", ""], recordings, right=(1, 2))
        self.say("")
        for file, reason in coverage.not_measured.items():
            self.say(f"{file} is not measured. {reason}")
        for trouble in coverage.troubles:
            self.say(trouble, "bold yellow")
        self.say(f"Measured on {', '.join(coverage.rows)}.", "dim")
        self.say(f"Report: {write_page(folder, 'coverage', coverage=coverage)}", "dim")
        return 3 if coverage.troubles else 0


def _part(part: int, whole: int) -> str:
    return f"{part:,}/{whole:,} {share(part, whole):>4}"


def _missed(file: FileCoverage) -> str:
    spans = [f"{first}-{last}" if last > first else str(first) for first, last in file.missed]
    return ", ".join(spans[:_MOST_SPANS]) + f" and {len(spans) - _MOST_SPANS} more" * (len(spans) > _MOST_SPANS)
