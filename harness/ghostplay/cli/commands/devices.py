"""`devices`."""

import io
import queue
import sys
from contextlib import closing, suppress
from pathlib import Path

import click

from ghostplay.cli import flags
from ghostplay.errors import CouldNotRun


@click.command()
@flags.names
@flags.tags
@click.option("--host", help="The address or name by which devices reach this machine. [default: its first address]")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free port]")
@click.option("--count", type=click.IntRange(1), help="End once this many devices are done. [default: at Ctrl-C]")
@flags.rows
@click.option("--alone", is_flag=True, help="Do not replay the config's rows beside the devices.")
@flags.json
@flags.config
def devices(
    names: tuple[str, ...],
    tags: tuple[str, ...],
    host: str | None,
    port: int,
    count: int | None,
    rows: tuple[str, ...],
    alone: bool,
    json_path: Path | None,
    config_path: Path | None,
) -> None:
    """Let a phone, or any browser, join the matrix and record.

    This listens beyond loopback. Only a browser that has opened the printed URL is answered.
    """
    from ghostplay.interactive.devices import Matrix, open_devices
    from ghostplay.project import Project
    from ghostplay.reports.terminal import Terminal
    from ghostplay.server.addresses import EVERYWHERE, LOOPBACK, own_addresses

    with Project(config_path) as project, Terminal(project.config.paths.results, json_path) as terminal:
        matrix, local_rows = Matrix(project.config, names, tags), project.rows(rows)
        first, *others = [host] if host and host != EVERYWHERE else own_addresses() or [LOOPBACK]
        shown, status = None, 0
        done: set[str] = set()
        with closing(open_devices(project, matrix, terminal.say, first, port)) as server, suppress(KeyboardInterrupt):
            _invite(server.url, others)
            if not alone and matrix.recordings():
                matrix.add(project.replay(matrix.recordings(), local_rows))
            while not count or len(done) < count:
                # On Windows, Ctrl-C does not end a wait that has no timeout.
                with suppress(queue.Empty):
                    done.add(matrix.finished.get(timeout=1))
                    status = terminal.finish(shown := matrix.results())
        if not matrix.devices:
            raise CouldNotRun("No device joined. It must be on this machine's network, and a firewall must let it in.")
        if (results := matrix.results()) and results != shown:
            status = terminal.finish(results)
    sys.exit(status)


def _invite(url: str, other_addresses: list[str]) -> None:
    import segno

    click.echo(f"Open this on a device on the same network (Ctrl-C stops):\n\n  {url}\n")
    code = io.StringIO()
    # Block characters are not in every encoding.
    segno.make(url, error="L").terminal(code, compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    for line in code.getvalue().splitlines():
        # In a light terminal's own colours it would be a negative.
        click.secho(line, fg="bright_white", bg="black")
    if other_addresses:
        click.echo(f"\nIf it cannot connect, try `--host` with {' or '.join(other_addresses)}.")
    click.echo()
