"""Finds the game's scripts that no recording loads, such as the chunk of a level that none gets to."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from ghostplay.protocol.observation import Observation
from ghostplay.source.files import is_library

_MOST_FILES = 2000
_NAMED = re.compile(rb"""["'`]((?!//)[\w./@-]+\.(?:m?js|[jt]sx?))(?:\?[^"'`\s]*)?["'`]""")
_TOOLING = re.compile(
    r"(^|/)(\.|(tests?|specs?|__tests__|e2e|tools|coverage|recordings|ghostplay-results)/|(gulp|grunt)file\.)"
    r"|\.(config|conf|test|spec)\.m?js$",
    re.IGNORECASE,
)


def unloaded_scripts(run: Observation, loaded: Iterable[str], folder: Path | None) -> Iterator[str]:
    """Those in the game's `folder`, if it has one, and those that its own code names."""
    pending = list(loaded)
    known = {urlsplit(target).path for target in pending}
    in_folder = islice(_scripts_in(folder), _MOST_FILES) if folder else ()
    for found in (in_folder, (named for target in pending for named in _named_in(run, target))):
        for path in found:
            if path not in known and not is_library(path) and len(known) < _MOST_FILES:
                known.add(path)
                # A dev server answers any unknown address with its page.
                if (content := run.source.served(path).content) and not content.lstrip().startswith(b"<"):
                    pending.append(path)
                    yield path


def _scripts_in(folder: Path) -> Iterator[str]:
    for place, folders, names in os.walk(folder):
        base = Path(place).relative_to(folder)
        folders[:] = sorted(name for name in folders if _is_the_games(f"{(base / name).as_posix()}/"))
        paths = ((base / name).as_posix() for name in sorted(names) if name.endswith((".js", ".mjs")))
        yield from (quote(f"/{path}") for path in paths if _is_the_games(path))


def _is_the_games(path: str) -> bool:
    return not (is_library(path) or _TOOLING.search(path))


def _named_in(run: Observation, target: str) -> Iterator[str]:
    if not is_library(urlsplit(target).path):
        yield from (urljoin(target, name.decode()) for name in _NAMED.findall(run.source.served(target).content))
