"""Writes every report of a run."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ghostplay import files
from ghostplay.compare.result import Result
from ghostplay.replay.shards import Shard
from ghostplay.reports.html import html_report
from ghostplay.reports.junit import junit_xml
from ghostplay.reports.markdown import markdown_summary
from ghostplay.reports.pages import write_linked
from ghostplay.reports.results_file import FILE_NAME, ResultsFile


def write_reports(
    results: Sequence[Result],
    folder: Path,
    *,
    json: Path | None = None,
    junit: Path | None = None,
    markdown: Path | None = None,
    shard: Shard | None = None,
) -> Path:
    """`folder` gets `report.html`, whose path is returned, and `results.json`. The other files are written if named."""
    data = msgspec.json.encode(ResultsFile(list(results), shard)) + b"\n"
    for path in filter(None, [json, folder / FILE_NAME]):
        write_named(path, data)
    if junit:
        write_named(junit, junit_xml(results))
    if markdown:
        # Other steps of the job may have written their summaries there.
        is_shared = markdown.is_file() and markdown == Path(os.environ.get("GITHUB_STEP_SUMMARY", ""))
        write_named(markdown, (markdown.read_bytes() if is_shared else b"") + markdown_summary(results).encode())
    return write_linked(folder, "report", html_report(results))


def write_named(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        # Such as /dev/stdout, which cannot be replaced.
        path.write_bytes(data)
    else:
        files.replace(path, data)
