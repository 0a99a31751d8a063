"""`merge`."""

import sys
from pathlib import Path

import click

from ghostplay.cli import flags
from ghostplay.errors import CouldNotRun


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="RESULTS...", type=click.Path(exists=True, path_type=Path))
@flags.json
@flags.junit
@flags.markdown
@flags.results
def merge(
    paths: tuple[Path, ...],
    json_path: Path | None,
    junit_path: Path | None,
    markdown_path: Path | None,
    results_path: Path | None,
) -> None:
    """Join the results of shards into one report.

    Give each shard's results folder, or the file that its --json wrote. A missing shard is an error.
    """
    from ghostplay.config.schema import Paths
    from ghostplay.replay import shards
    from ghostplay.reports.results_file import read_results
    from ghostplay.reports.terminal import Terminal

    runs = {path: read_results(path) for path in paths}
    results, missing = shards.merge({path: (run.results, run.shard) for path, run in runs.items()})
    with Terminal((results_path or Paths().results).absolute(), json_path, junit_path, markdown_path) as terminal:
        status = terminal.finish(results)
    if missing:
        flags.tell_error(CouldNotRun(f"No results were given for shard {'; '.join(missing)}."))
    # A shard that had no recordings leaves no cell to show that it is missing.
    sys.exit(status or (CouldNotRun.exit_status if missing else 0))
