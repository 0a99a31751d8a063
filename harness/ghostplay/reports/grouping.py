"""Groups results that have the same to say, so that a fault on every row is told once."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from ghostplay.compare.result import Result
from ghostplay.reports import formatting

LABELS = ("diverged", "unrepeatable", "error", "known", "matched")
# Besides steering a terminal, these are refused by XML.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Names and messages come from games and strangers' traces."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


@dataclass
class ResultGroup:
    cells: list[Result]

    @property
    def label(self) -> str:
        return formatting.label(self.cells[0])

    @property
    def title(self) -> str:
        names, rows = (list(dict.fromkeys(getattr(c, key) for c in self.cells)) for key in ("recording", "browser"))
        shown = ", ".join(names) if len(names) <= 3 else f"{len(names)} recordings"
        return f"{shown} on {', '.join(rows)}: {self.label}"

    @property
    def text(self) -> str:
        first = self.cells[0]
        return formatting.cause(first) if first.known else formatting.explain(first)


def group_results(results: Iterable[Result]) -> list[ResultGroup]:
    """Failures first."""
    told: dict[tuple[str, tuple[str, ...]], list[Result]] = {}
    for result in results:
        alone = result
        if result.diagnosis:
            # Each engine words its stacks in its own way.
            errors = [replace(error, message="", stack="") for error in result.errors]
            diagnosis = replace(result.diagnosis, agreeing_rows=[], new_errors=[])
            alone = replace(result, errors=errors, diagnosis=diagnosis)
        if lines := [result.known] if result.known else formatting.shared_lines(alone):
            told.setdefault((result.recording, (formatting.label(result), *lines)), []).append(result)
    # Recordings share a story only if it holds on the same rows, so that its title is true.
    grouped: dict[object, ResultGroup] = {}
    for (_, text), cells in told.items():
        grouped.setdefault((text, *(cell.browser for cell in cells)), ResultGroup([])).cells += cells
    return sorted(grouped.values(), key=lambda group: LABELS.index(group.label))


def tally(results: Iterable[Result]) -> dict[str, int]:
    counts = Counter(map(formatting.label, results))
    return {label: counts[label] for label in LABELS if counts[label]}


def matrix(results: Iterable[Result]) -> tuple[list[str], dict[str, dict[str, Result]]]:
    """The rows, and each recording's results by row."""
    by_recording: dict[str, dict[str, Result]] = {}
    rows: dict[str, None] = {}
    for result in results:
        by_recording.setdefault(result.recording, {})[result.browser] = result
        rows[result.browser] = None
    return list(rows), by_recording
