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
    from ghostplay.doctor import examine

    findings = examine()
    for finding in findings:
        mark = click.style("ok", "green") if finding.build else click.style("missing", "red")
        click.echo(f"{finding.engine:9} {mark}  {finding.build or f'{finding.problem} {finding.cure}'}")
    sys.exit(0 if all(finding.build for finding in findings) else 3)
