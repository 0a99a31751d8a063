"""Flags that several commands share, and how a command refuses."""

from pathlib import Path

import click

config = click.option(
    "--config", "config_path", type=click.Path(path_type=Path), help="The playwright.config. [default: the nearest]"
)
rows = click.option("--browser", "rows", multiple=True, metavar="ROW", help="Use only this row. May be repeated.")
headed = click.option("--headed", is_flag=True, help="Show the browsers' windows.")
json = click.option(
    "--json", "json_path", type=click.Path(dir_okay=False, path_type=Path), help="Write the results here."
)
names = click.argument("names", nargs=-1, metavar="[NAME]...")
tags = click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Use only recordings with this tag. May be repeated."
)
junit = click.option(
    "--junit", "junit_path", type=click.Path(dir_okay=False, path_type=Path), help="Write JUnit XML here."
)
markdown = click.option(
    "--markdown", "markdown_path", type=click.Path(dir_okay=False, path_type=Path), help="Write a summary here."
)
results = click.option(
    "--results",
    "results_path",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the report and its pictures.",
)


def tell_error(error: Exception) -> None:
    from ghostplay.reports.grouping import printable

    click.echo(f"Error: {printable(str(error))}", err=True)
