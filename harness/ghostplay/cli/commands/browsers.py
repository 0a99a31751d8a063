"""`install` and `doctor`."""

import sys
from contextlib import suppress

import click

from ghostplay.errors import CouldNotRun


@click.command()
def install() -> None:
    """Get Chromium, Firefox and WebKit."""
    from ghostplay.browsers.driver import Launch
    from ghostplay.browsers.install import install as install_browsers
    from ghostplay.browsers.launching import prepare

    install_browsers(click.echo)
    # The first replay would do this, and tells of a browser that does not start.
    with suppress(CouldNotRun):
        prepare(Launch("firefox"))


@click.command()
def doctor() -> None:
    """Say which browsers run, and how to get the rest."""
    from ghostplay.cli.doctor import examine

    statuses = examine()
    for status in statuses:
        mark = click.style("ok", "green") if status.build else click.style("missing", "red")
        click.echo(f"{status.engine:9} {mark}  {status.build or f'{status.problem} {status.hint}'}")
    sys.exit(0 if all(status.build for status in statuses) else 3)
