"""`replay` and `demo`."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ghostplay.cli import flags

if TYPE_CHECKING:
    from ghostplay.config.schema import Config
    from ghostplay.replay.recordings import Recording


def _parse_shard(_context: click.Context, _flag: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)):
        raise click.BadParameter("give the part and the number of parts, as in 2/3.")
    return int(found[1]), int(found[2])


@click.command()
@flags.names
@flags.tags
@flags.rows
@click.option("--update", is_flag=True, help="Write new goldens from replays that agree.")
@click.option("--force", is_flag=True, help="Let --update accept a new fault or a lost recording.")
@click.option("--watch", is_flag=True, help="Replay again whenever a file changes.")
@click.option("--shard", "part", metavar="I/N", callback=_parse_shard, help="Replay only part I of N.")
@click.option("--game", metavar="DIR_OR_URL", help="Replay on this build, not the config's.")
@click.option("--against", metavar="DIR_OR_URL", help="Explain each failure by this older build.")
@click.option("--base", metavar="REF", help="Compare with this git revision's build, not goldens.")
@click.option("--native", is_flag=True, help="Use each engine's own Math and sort.")
@click.option("--trusted", is_flag=True, help="Send the input through the driver.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Replays at a time. [default: by the cores]")
@click.option("--timeout", type=click.IntRange(1, 3600), metavar="SECONDS", help="Give up on a page stuck this long.")
@flags.headed
@flags.json
@flags.junit
@flags.markdown
@flags.results
@flags.config
def replay(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    rows: tuple[str, ...],
    update: bool,
    force: bool,
    watch: bool,
    part: tuple[int, int] | None,
    game: str | None,
    against: str | None,
    base: str | None,
    native: bool,
    trusted: bool,
    jobs: int | None,
    timeout: int | None,
    headed: bool,
    json_path: Path | None,
    junit_path: Path | None,
    markdown_path: Path | None,
    results_path: Path | None,
    config_path: Path | None,
) -> None:
    """Replay recordings on every row, and compare them with their goldens."""
    if update and (native or trusted or watch):
        raise click.UsageError("--native, --trusted and --watch check the goldens, and cannot --update them.")
    if base is not None and (update or against or not base.strip()):
        raise click.UsageError("--base needs a revision, and goes with neither --update nor --against.")
    if force and not update:
        raise click.UsageError("--force goes with --update.")
    if watch and part:
        raise click.UsageError("--watch replays only what has changed, so it cannot run a --shard.")

    from ghostplay.browsers.cache import BrowserCache
    from ghostplay.config.file import load_config
    from ghostplay.config.overrides import Overrides
    from ghostplay.replay.rows import choose_rows, launch_of

    reports = json_path, junit_path, markdown_path

    def load() -> "Config":
        return Overrides(game, against, jobs, timeout, results_path, base).apply(load_config(config_path))

    if part:
        from ghostplay.reports.results_file import FILE_NAME

        # If this run breaks off, `merge` must not take an earlier one's results for it.
        for path in filter(None, [json_path, (results_path or load().paths.results) / FILE_NAME]):
            if path.is_file() and not path.is_symlink():
                path.unlink()

    def run(config: "Config", chosen: "Sequence[str | Recording]", browser_cache: BrowserCache) -> int:
        from ghostplay.project import Project
        from ghostplay.reports.terminal import Terminal

        with (
            Project(config, headed=headed, browser_cache=browser_cache) as project,
            Terminal(config.paths.results, *reports) as terminal,
        ):
            recordings = project.recordings(chosen, tags)
            if shard := part and project.shard(*part, recordings, rows):
                own = set(shard.names())
                terminal.say(f"Shard {shard.index}/{shard.count} has {len(own)} of {len(recordings)} recordings.")
                recordings = [recording for recording in recordings if recording.name in own]
            terminal.expect(len(recordings) * len(project.rows(rows)), "Updating" if update else "Replaying")
            if not recordings:
                results = []
            elif update:
                results = project.update(recordings, rows, force=force, on_result=terminal.hear)
            else:
                results = project.replay(recordings, rows, native=native, trusted=trusted, on_result=terminal.hear)
            return terminal.finish(results, wrote_goldens=update, shard=shard)

    if watch:
        from ghostplay.cli.watch import FileWatcher

        watcher = FileWatcher(load, run, names, [path for path in reports if path], tags)
        sys.exit(watcher.follow(click.echo, flags.tell_error))
    with closing(BrowserCache()) as browsers:
        config = load()
        # They start while the rest of Ghostplay is imported, and the game is built.
        browsers.start([launch_of(config, config.rows[row], headed) for row in choose_rows(config, rows)])
        sys.exit(run(config, names, browsers))


@click.command()
@flags.names
@flags.rows
@flags.headed
@flags.json
@click.pass_context
def demo(
    context: click.Context, names: tuple[str, ...], rows: tuple[str, ...], headed: bool, json_path: Path | None
) -> None:
    """Replay the shipped recordings of Merge Island and Block Dash."""
    import tempfile

    from ghostplay.config.file import FILE_NAME
    from ghostplay.config.schema import Paths

    package = Path(__file__).parents[2]
    # A wheel carries a copy. In a checkout, the files are at its root.
    home = package / "demo" if (package / "demo").is_dir() else package.parent.parent
    results = Paths().results if os.access(".", os.W_OK) else Path(tempfile.mkdtemp(suffix="-ghostplay-results"))
    context.invoke(
        replay,
        names=names,
        rows=rows,
        headed=headed,
        json_path=json_path,
        results_path=results,
        config_path=home / FILE_NAME,
    )
