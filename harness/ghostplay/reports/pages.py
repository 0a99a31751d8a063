"""The report's pages for `compat`, coverage and the profile, which lie beside `report.html` and are linked with it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ghostplay import files

_FOLDER = Path(__file__).parent
_PAGES = ("report", "compat", "coverage", "profile")
_TITLE = re.compile(rb'<meta name="description" content="([^"]*)">')
_LINKS = re.compile(rb"<nav>.*?</nav>", re.DOTALL)
_HEAD_BYTES = 2000


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * part // whole}%" if whole else "-"


def size(count: float) -> str:
    return f"{count / 1e6:,.1f} MB" if abs(count) >= 1e6 else f"{count / 1e3:,.1f} KB"


def write_page(folder: Path, name: str, **data: object) -> Path:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader([_FOLDER / "templates", _FOLDER / "page"])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = templates.get_template(f"{name}.html").render(data, share=share, size=size, made=now())
    return write_linked(folder, name, page.encode(errors="replace"))


def write_linked(folder: Path, name: str, page: bytes) -> Path:
    """Write one page, and give each of those in the folder a link to the others."""
    pages = {}
    for other in _PAGES:
        with suppress(OSError):
            pages[other] = page if other == name else (folder / f"{other}.html").read_bytes()
    titles = {other: found[1] for other in pages if (found := _TITLE.search(pages[other], 0, _HEAD_BYTES))}
    for own, content in pages.items():
        links = b"".join(b'<a href="%b.html">%b</a>' % (to.encode(), titles[to]) for to in titles if to != own)
        linked = _LINKS.sub(b"<nav>%b</nav>" % links.replace(b"\\", b""), content, 1)
        if own == name or linked != content:
            files.replace(folder / f"{own}.html", linked)
    return folder / f"{name}.html"
