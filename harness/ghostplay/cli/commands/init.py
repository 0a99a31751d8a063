"""`init`."""

import json
import os
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

import click

from ghostplay.errors import BadInput

_TEMPLATE = """\
[game]
{source}
viewport = [800, 600]
# A JavaScript expression for what matters in your game, read in the page's global scope after every frame.
# Without it, each frame's drawing is still checked.
# state = "({{score, board}})"
"""
_BUILD_FOLDERS = ("dist", "build", "public", "www")
_NEEDS_BUILDING = re.compile(rb"""<script[^>]+src=["']?[^"'>\s]+\.(ts|tsx|jsx)\b""", re.IGNORECASE)


@click.command()
@click.argument("game", metavar="[DIR_OR_URL]", default=".")
@click.option("--workflow", is_flag=True, help="Also write a workflow for GitHub Actions.")
@click.option("--force", is_flag=True, help="Replace an existing config.")
def init(game: str, workflow: bool, force: bool) -> None:
    """Write a playwright.config for a game's folder, page or URL.

    In a Vite, webpack or Parcel project, it finds the build by itself.
    """
    from ghostplay import files
    from ghostplay.cli.scaffolding import bundler_keys, workflow_file
    from ghostplay.config.file import FILE_NAME
    from ghostplay.config.overrides import is_url

    path = Path(FILE_NAME)
    flow = workflow_file() if workflow else None
    for taken in (other for other in (path, flow and flow[0]) if other and other.exists() and not force):
        raise BadInput(f"{taken.absolute()} exists already. Edit it, or replace it with `--force`.")
    keys = _url_keys(game) if is_url(game) else (game == "." and bundler_keys()) or _folder_keys(Path(game))
    source = "\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    try:
        files.replace(path, _TEMPLATE.format(source=source).encode())
    except UnicodeEncodeError as error:
        raise BadInput(f"{game!r} is not UTF-8 text, which a config must be. Rename it.") from error
    if flow:
        files.replace(flow[0], flow[1].encode())
        click.echo(f"Wrote {flow[0]}. Check the line that installs Ghostplay.")
    click.echo(f"Wrote {path}. Next, play the game once: ghostplay record first-play")


def _url_keys(url: str) -> dict[str, str]:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it names no server")
    except ValueError as error:
        raise BadInput(f"{url} is not a URL such as http://localhost:5173: {error}.") from error
    return {"url": url.partition("#")[0]} | ({"entry": f"#{parts.fragment}"} if parts.fragment else {})


def _folder_keys(given: Path) -> dict[str, str]:
    if not given.exists():
        raise BadInput(f"{given} is neither a folder nor a URL such as http://localhost:5173.")
    pages = [page for page in (given.iterdir() if given.is_dir() else [given]) if _is_page(page)]
    if not pages:
        raise BadInput(f"{given} {'holds' if given.is_dir() else 'is'} no HTML page. {_advice(given)}")
    page = min(pages, key=lambda page: (page.stem.lower() != "index", page))
    if given.is_dir() and _NEEDS_BUILDING.search(page.read_bytes()):
        raise BadInput(f"{page} loads source code that no browser runs as it is. {_advice(given)}")
    folder = page.parent.absolute()
    # On Windows, no relative path leads to another drive.
    place = Path(os.path.relpath(folder)) if folder.anchor == Path.cwd().anchor else folder
    # `entry` is a URL, in which these three have meanings of their own.
    return {"dir": place.as_posix(), "entry": re.sub("[%#?]", lambda found: quote(found[0]), page.name)}


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm") and not path.name.startswith(".") and path.is_file()


def _advice(given: Path) -> str:
    built = [given / name for name in _BUILD_FOLDERS if (given / name / "index.html").is_file()]
    return f"Give the built game's folder{f', perhaps {built[0]}' if built else ''}, or its dev server's URL."
