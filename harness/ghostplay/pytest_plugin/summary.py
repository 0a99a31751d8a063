"""Turns the results of a whole pytest run into the reports that the CLI writes."""

from collections import defaultdict
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from ghostplay.compare.matrix import weigh_rows
from ghostplay.compare.result import Result
from ghostplay.config.schema import Paths
from ghostplay.pytest_plugin.cells import failure_text
from ghostplay.reports.formatting import advice, games
from ghostplay.reports.grouping import printable
from ghostplay.reports.writing import write_reports


def summarise(config: pytest.Config, reports: list[pytest.TestReport]) -> list[str]:
    """Returns the lines for the terminal."""
    here, messages = config.invocation_params.dir, [vars(report)["ghostplay"] for report in reports]
    results = [msgspec.json.decode(message["result"], type=Result) for message in messages]
    folder, *others = {Path(message["folder"]) for message in messages}
    if others:
        # A repository with several games gets one report, in which each recording carries its game's folder.
        folder = here / Paths().results
        pairs = zip(results, messages, strict=True)
        results = [replace(result, recording=f"{message['game']}/{result.recording}") for result, message in pairs]
    given = {kind: config.getoption(f"--ghostplay-{kind}") for kind in ("json", "markdown")}
    named = {kind: here / path for kind, path in given.items() if path}

    # With every row in, each diagnosis can tell a regression from engines that disagree.
    results = weigh_rows(results)
    page = write_reports(results, folder, **named)
    for report, result in zip(reports, results, strict=True):
        if report.failed and result.diagnosis:
            report.longrepr = failure_text(result)

    notes: defaultdict[str, list[str]] = defaultdict(list)
    for result in results:
        for note in result.notes if result.outcome == "matched" else ():
            notes[note].append(f"{result.recording} on {result.browser}")
    lines = [
        f"{', '.join(cells) if len(cells) <= 3 else f'{len(cells)} tests'}: {note}" for note, cells in notes.items()
    ]
    if written := len({result.recording for result in results if result.wrote_goldens}):
        lines.append(f"The goldens of {written} recording{'s' * (written != 1)} are up to date.")
    lines += advice(results, "pytest --ghostplay-update", "--ghostplay-force")
    lines += [f"The game: {game}" for game in games(results)]
    return [printable(line) for line in [*lines, f"Report: {page}"]]
