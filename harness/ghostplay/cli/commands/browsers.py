"""`install` and `doctor`."""

import sys

import click


@click.command()
def install() -> None:
    """Get Chromium, Firefox and WebKit."""
    from ghostplay.browsers.install import install as install_browsers

    install_browsers(click.echo)


@click.command()
def doctor() -> None:
    """Say which browsers run, and how to get the rest."""
    from ghostplay.cli.doctor import examine

    statuses = examine()
    for status in statuses:
        mark = click.style("ok", "green") if status.build else click.style("missing", "red")
        click.echo(f"{status.engine:9} {mark}  {status.build or f'{status.problem} {status.hint}'}")
    sys.exit(0 if all(status.build for status in statuses) else 3)
