"""`check`, `chaos`, `fuzz` and `shrink`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ghostplay.cli import flags
from ghostplay.hunt import defaults

_MILLISECONDS = click.FloatRange(0, 60_000)
_SHARE = click.FloatRange(0, 1)
_seed = click.option("--seed", type=int, default=defaults.SEED, show_default=True, help="Decides every random choice.")
_shrink_runs = click.option(
    "--shrink-runs",
    type=click.IntRange(0),
    default=defaults.FINDING_SHRINK_RUNS,
    show_default=True,
    help="Replays to spend on shrinking each finding.",
)


def _runs(default: int | None, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--runs", type=click.IntRange(1), default=default, show_default=bool(default), help=meaning)


def _hunting(command: Callable[..., None]) -> click.Command:
    for flag in (flags.config, flags.headed, flags.json, flags.rows, flags.tags, flags.names):
        command = flag(command)
    return click.command()(command)


def _hunt(
    method: str,
    names: tuple[str, ...],
    tags: tuple[str, ...],
    config_path: Path | None,
    headed: bool,
    json_path: Path | None,
    csv_path: Path | None = None,
    **settings: Any,
) -> None:
    from ghostplay.hunt.terminal import HuntTerminal, write_csv, write_json
    from ghostplay.project import Project

    with Project(config_path, headed=headed) as project, HuntTerminal() as terminal:
        hunt = getattr(project, method)(project.recordings(names, tags), watcher=terminal, **settings)
    terminal.show(hunt)
    if hunt.criteria:
        write_csv(csv_path or project.config.paths.results / "check.csv", hunt)
    if json_path:
        write_json(json_path, hunt)
    sys.exit(hunt.exit_status)


@_hunting
@_seed
@_runs(defaults.CHECK_RUNS, "Tries of each criterion, for each recording on each row.")
@click.option(
    "--csv",
    "csv_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the counts here. [default: check.csv among the results]",
)
@_shrink_runs
def check(**settings: Any) -> None:
    """Check determinism, saves, idempotent actions and invariants."""
    _hunt("check", **settings)


@_hunting
@_seed
@_runs(defaults.CHAOS_RUNS, "Replays of each recording on each row.")
@click.option(
    "--fault", "faults", type=click.Choice(defaults.FAULTS), multiple=True, help="Use only this kind. May be repeated."
)
@click.option("--drop", type=_SHARE, metavar="SHARE", help="Lose this share of requests and messages, such as 0.05.")
@click.option("--delay", type=_MILLISECONDS, metavar="MS", help="Delay each by this long.")
@click.option("--jitter", type=_MILLISECONDS, metavar="MS", help="Vary the delay by up to this much either way.")
@click.option("--reorder", type=_SHARE, metavar="SHARE", help="Hold this share back, so that later ones overtake.")
@click.option("--compare-rates", is_flag=True, help="Fail if the final state differs at 30, 120 or 144 Hz.")
@_shrink_runs
def chaos(**settings: Any) -> None:
    """Replay under faults of the network, the frames and the page.

    All kinds are used, unless --fault or a network flag chooses some.
    """
    _hunt("chaos", **settings)


@_hunting
@_seed
@_runs(None, f"Stop after this many plays. [default: {defaults.FUZZ_RUNS}, or no limit with --seconds]")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long, then shrink.")
@click.option("--first", is_flag=True, help="Stop at the first failure.")
@_shrink_runs
def fuzz(**settings: Any) -> None:
    """Look for failures in random play, made from the recordings' gestures."""
    _hunt("fuzz", **settings)


@_hunting
@_runs(defaults.SHRINK_RUNS, "The most replays to spend on each recording.")
@click.option("--seed", type=int, expose_value=False, help="Has no effect: shrinking leaves nothing to chance.")
def shrink(**settings: Any) -> None:
    """Cut a failing recording down to the least that fails the same way."""
    _hunt("shrink", **settings)
