"""Markdown for a CI job's summary: the matrix, and each failure's diagnosis."""

import re
from collections.abc import Sequence

from ghostplay.compare.result import Result
from ghostplay.reports.formatting import games, label
from ghostplay.reports.grouping import group_results, matrix, printable, tally

_MARKS = {"matched": "✅", "known": "☑️", "diverged": "❌", "unrepeatable": "🎲", "error": "⚠️"}
# GitHub drops a summary of more than 1 MiB.
_RECORDINGS = 200
_GROUPS = 30
_GROUP_LENGTH = 6000


def markdown_summary(results: Sequence[Result]) -> str:
    rows, by_recording = matrix(results)
    counts = ", ".join(f"{count} {name}" for name, count in tally(results).items())
    lines = [f"## Ghostplay: {counts or 'no results'}", ""]
    names = sorted(
        by_recording, key=lambda name: all(cell.outcome == "matched" for cell in by_recording[name].values())
    )
    if names:
        lines += [_row(["recording", *map(_code, rows)]), _row(["---"] * (len(rows) + 1))]
    for name in names[:_RECORDINGS]:
        cells = by_recording[name]
        lines.append(_row([_code(name), *(_cell(cells[row]) if row in cells else "" for row in rows)]))
    lines += ["", *_rest(len(names) - _RECORDINGS, "recordings")]
    told = group_results(results)
    for group in told[:_GROUPS]:
        text = printable(group.text[:_GROUP_LENGTH])
        fence = _fence(text, 3)
        lines += [f"### {_MARKS[group.label]} {_code(group.title, False)}", "", fence, text, fence, ""]
    lines += _rest(len(told) - _GROUPS, "diagnoses")
    builds = {result.browser: result.build for result in results if result.build}
    lines += [f"- {_code(f'{row}: {build}', False)}" for row, build in builds.items()]
    lines += [f"- The game: {_code(game, False)}" for game in games(results)]
    return "\n".join(lines) + "\n"


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(result: Result) -> str:
    frame = f" at {result.first_bad_frame}" if result.first_bad_frame else ""
    return f"{_MARKS[label(result)]} {label(result)}{frame}"


def _rest(count: int, what: str) -> list[str]:
    return [f"{count} more {what} are in report.html.", ""] if count > 0 else []


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str, in_table: bool = True) -> str:
    """In a code span nothing is markup, a mention or a link. Only a table looks inside, for its bars."""
    text = printable(text).replace("\n", " ")
    if in_table:
        text = re.sub(r"(\\*)\|", r"\1\1\\|", text)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
