"""`record`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghostplay.cli import flags
from ghostplay.errors import BadInput

if TYPE_CHECKING:
    from ghostplay.compare.result import Result
    from ghostplay.project import Project
    from ghostplay.recorder.scripts import ScriptFile
    from ghostplay.replay.recordings import Recording
    from ghostplay.reports.terminal import Terminal

# What a recording keeps of its first line when it is recorded again.
_KEPT = ("entry", "viewport", "scale", "touch", "seed", "start")


@click.command()
@click.argument("name")
@click.option("--script", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Let this script play.")
@click.option("--again", is_flag=True, help="Let the script that made it play again. NAME may be a pattern.")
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
    again: bool,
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

    if again and (script or from_frame is not None):
        raise click.UsageError("--again uses each recording's own script, so it goes with neither --script nor --from.")

    from ghostplay.cli.proving import sum_up
    from ghostplay.project import Project
    from ghostplay.recorder.scripts import load_script
    from ghostplay.reports.terminal import Terminal

    given = {key: value for key, value in header.items() if value is not None}
    stretch = {"from_frame": from_frame, "to_frame": to_frame} if from_frame is not None else {}
    settings = {"on": on, "rows": rows, "force": force or again, **stretch, **given}
    with Project(config_path, headed=headed) as project, Terminal(project.config.paths.results, json_path) as terminal:
        plays = _old_plays(project, name, terminal) if again else [(name, load_script(script) if script else None, {})]
        results = [
            result for one, file, kept in plays for result in _record(project, terminal, one, file, kept | settings)
        ]
        status = sum_up(project, terminal, results)
    sys.exit(status)


def _old_plays(
    project: "Project", name: str, terminal: "Terminal"
) -> "list[tuple[str, ScriptFile | None, dict[str, Any]]]":
    from msgspec import to_builtins

    from ghostplay.recorder.scripts import load_script, script_of

    scripts = {recording: script_of(project.config, recording) for recording in project.recordings([name])}
    if not any(scripts.values()):
        raise BadInput(f"No script of this project made {name!r}. Record it with `--script FILE --force`.")
    for recording in (recording for recording, script in scripts.items() if not script):
        terminal.say(f"{recording.name} has no script, and stays as it is.")
    return [
        (r.name, load_script(script), {key: to_builtins(getattr(r.trace.header, key)) for key in _KEPT})
        for r, script in scripts.items()
        if script
    ]


def _record(
    project: "Project", terminal: "Terminal", name: str, script: "ScriptFile | None", settings: dict[str, Any]
) -> "list[Result]":
    from ghostplay.cli.proving import say_saved, say_unproven
    from ghostplay.errors import NotProven
    from ghostplay.recorder.script import as_script_failure
    from ghostplay.recorder.scripts import remember_script

    saved: list[Recording] = []

    def on_saved(recording: "Recording") -> None:
        saved.append(recording)
        if script and "from_frame" not in settings:
            remember_script(project.config, recording, script.path)
        say_saved(terminal, recording, len(project.rows(settings["rows"])))

    hooks: dict[str, Any] = {"on_saved": on_saved, "on_result": terminal.hear}
    try:
        if not script or not script.author:
            return project.record(name, script.play if script else None, on_note=terminal.say, **hooks, **settings)
        if "from_frame" in settings:
            raise BadInput(f"{script.path} authors a whole recording, so it does not go with --from.")
        with suppress(NotProven), project.author(name, **hooks, **settings) as game, as_script_failure():
            script.author(game)
        return game.results
    except BaseException:
        for recording in saved:
            say_unproven(terminal, recording)
        raise
