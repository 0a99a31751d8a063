"""`record`."""

import runpy
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghostplay.cli import flags
from ghostplay.errors import BadInput

if TYPE_CHECKING:
    from ghostplay.recorder import Script
    from ghostplay.replay.recordings import Recording


@click.command()
@click.argument("name")
@click.option("--script", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Let its play(page) play.")
@click.option("--on", metavar="ROW", help="Play on this row. [default: the first Chromium]")
@flags.rows
@click.option("--force", is_flag=True, help="Replace a recording of this name.")
@click.option("--from", "from_frame", type=int, metavar="FRAME", help="Keep the recording up to here, and play on.")
@click.option("--to", "to_frame", type=int, metavar="FRAME", help="With --from: keep its input after this frame too.")
@click.option("--entry", help="Start at this page.")
@click.option("--viewport", type=(int, int), metavar="WIDTH HEIGHT")
@click.option("--scale", type=float, help="Device pixels to a CSS pixel.")
@click.option("--touch", is_flag=True, default=None, help="Play as on a touch screen.")
@click.option("--seed", type=int, help="Seed of the random stream. [default: a new one]")
@flags.headed
@flags.json
@flags.config
def record(
    name: str,
    script: Path | None,
    on: str | None,
    rows: tuple[str, ...],
    force: bool,
    from_frame: int | None,
    to_frame: int | None,
    headed: bool,
    json_path: Path | None,
    config_path: Path | None,
    **header: Any,
) -> None:
    """Play once; save the trace and its goldens.

    F8 marks a screenshot. F9, closing the window or Ctrl-C ends the play. The trace is then proven by a replay on
    every row, and the rows are compared with each other.
    """
    if to_frame is not None and from_frame is None:
        raise click.UsageError("--to goes with --from. To play the beginning anew, give --from 0.")

    from ghostplay.compat.terminal import CompatTerminal
    from ghostplay.project import Project
    from ghostplay.recorder.recorder import how_to_recover
    from ghostplay.reports.terminal import Terminal

    with Project(config_path, headed=headed) as project, Terminal(project.config.paths.results, json_path) as terminal:
        saved: list[Recording] = []

        def on_saved(recording: "Recording") -> None:
            saved.append(recording)
            trace = recording.trace
            terminal.say(f"Saved {recording.trace_path}: {trace.frames:,} frames, {len(trace.events):,} events.")
            terminal.expect(len(project.rows(rows)), "Proving")

        play = _load(script) if script else None
        given = {key: value for key, value in header.items() if value is not None}
        hooks: dict[str, Any] = {"on_note": terminal.say, "on_saved": on_saved, "on_result": terminal.hear}
        status, results = None, []
        try:
            results = project.record(
                name, play, on=on, rows=rows, force=force, from_frame=from_frame, to_frame=to_frame, **hooks, **given
            )
            status = terminal.finish(results, wrote_goldens=True)
        finally:
            if saved and status != 0 and not any(result.wrote_goldens for result in results):
                terminal.say(f"The trace is kept, but not proven. {how_to_recover(saved[0])}")
        if len(steady := [result.browser for result in results if result.outcome in ("matched", "diverged")]) > 1:
            with CompatTerminal() as summary:
                summary.expect(1)
                summary.finish(project.compat(saved, steady, on_results=summary.hear), project.config.paths.results)
    sys.exit(status)


def _load(script: Path) -> "Script":
    # As for `python script.py`, its neighbours can be imported.
    sys.path.insert(0, str(script.absolute().parent))
    try:
        play: Script | None = runpy.run_path(str(script)).get("play")
    except Exception as error:
        raise BadInput(f"{script} could not be loaded: {type(error).__name__}: {error}") from error
    if not callable(play):
        raise BadInput(f"{script} must define `play(page)`.")
    return play
