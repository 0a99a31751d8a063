"""Shows a hunt in the terminal, and writes it to files."""

import csv
import io
import os
import shlex
import textwrap
import time
from pathlib import Path

import msgspec
from rich.table import Table

from ghostplay import files
from ghostplay.hunt.finding import Criterion, Finding, Hunt, Size
from ghostplay.hunt.hunter import HuntProgress
from ghostplay.reports.console import Output

_LOG_EVERY = 5
_SHOWN_FAULTS = 8


class HuntTerminal(Output, HuntProgress):
    def __init__(self) -> None:
        super().__init__()
        self._began = self._logged = time.monotonic()

    def begin(self, doing: str, total: int | None) -> None:
        self._begin_task(doing, total)
        if self._is_log:
            self.say(doing)

    def advance(self) -> None:
        task = self._advance_task()
        if self._is_log and time.monotonic() - self._logged > _LOG_EVERY:
            self._logged = time.monotonic()
            self.say(f"[{task.completed}{f'/{task.total}' if task.total else ''}] {task.description}")

    def found(self, finding: Finding) -> None:
        self.say(f"Found on {finding.browser}: {finding.failure.message.splitlines()[0][:200]}", "red")

    def show(self, hunt: Hunt) -> None:
        for finding in hunt.findings:
            self._show_finding(finding)
        if hunt.criteria:
            table = Table("check", "total", "violations", "", box=None, pad_edge=False)
            table.columns[1].justify = table.columns[2].justify = "right"
            for line in hunt.criteria:
                style = "red" if line.violations else None if line.total else "dim"
                table.add_row(line.check, f"{line.total:,}", f"{line.violations:,}", _remark(line), style=style)
            self._console.print("", table)
        self.say("")
        for note in [f"The game: {hunt.game}", *hunt.notes]:
            self.say(note, "dim")
        for trouble in hunt.troubles:
            self.say(trouble, "bold yellow")
        found = _count(len(hunt.findings), "finding") if hunt.findings else "Nothing found"
        summary = (
            f"{found} in {_count(hunt.runs, 'run')} with seed {hunt.seed}, in {time.monotonic() - self._began:.1f} s"
        )
        self.say(summary, {0: "green", 1: "bold red"}.get(hunt.exit_status, "bold yellow"))

    def _show_finding(self, finding: Finding) -> None:
        failure = finding.failure
        self.say(
            f"\n{failure.kind} at frame {failure.frame} on {finding.browser}, from {finding.recording}", "bold red"
        )
        lines = [failure.message, *(f"Fault at {fault}" for fault in finding.faults[:_SHOWN_FAULTS])]
        if finding.size != finding.found_as:
            lines.append(f"Shrunk to {_size(finding.size)}, from {_size(finding.found_as)}.")
        if not finding.confirmed:
            lines.append("It did not show again in a replay, so it depends on more than the trace.")
        self.say(textwrap.indent("\n".join(lines), "  "))
        path = Path(finding.path)
        shown = shlex.quote(os.fspath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))
        self.say(
            f"  ghostplay replay {shown} --browser {shlex.quote(finding.browser)}\n  ghostplay view {shown}", "cyan"
        )


def write_csv(path: Path, hunt: Hunt) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [Criterion.__struct_fields__, *map(msgspec.structs.astuple, hunt.criteria)]
    )
    files.replace(path, text.getvalue().encode())


def write_json(path: Path, hunt: Hunt) -> None:
    files.replace(path, msgspec.json.format(msgspec.json.encode(hunt)) + b"\n")


def _remark(line: Criterion) -> str:
    if not line.total:
        return "nothing to check"
    return "changed the state again, as expected" if line.check == "cumulative" and not line.violations else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _size(size: Size) -> str:
    return f"{_count(size.gestures, 'gesture')} ({_count(size.events, 'event')}) in {_count(size.frames, 'frame')}"
