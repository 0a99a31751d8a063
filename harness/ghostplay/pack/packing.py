"""Copies the game with all that the server would do to its files done beforehand."""

import html
import json
import os
import posixpath
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import msgspec

from ghostplay import files
from ghostplay.config.checks import Chaos, Check
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.protocol.boot import Boot, Hunt
from ghostplay.protocol.options import Options
from ghostplay.server import network
from ghostplay.server.bundle import bundle, worker_script
from ghostplay.server.games import is_hidden
from ghostplay.server.rewriting.edits import edited
from ghostplay.server.rewriting.pages import ascii_compatible, page_edits
from ghostplay.server.rewriting.scripts import rewrite_script
from ghostplay.trace.schema import Header

_PAGE = Path(__file__).parent / "page"
_OURS = "__ghostplay"
# A policy names the game's own host, which is not known yet. There `'self'` covers it.
_NO_HOST = "ghostplay.invalid"


def pack(config: Config, header: Header, target: Path) -> None:
    """`header` is what each play starts from. The page puts in its own seed, time and screen."""
    if not config.game.dir:
        raise BadInput(f"{config.path}: only a folder can be packed. Build the game, and give that with `--game`.")
    root, target = config.game.dir.resolve(), target.resolve()
    if root.is_relative_to(target) or (target.exists() and not _can_replace(target)):
        raise BadInput(f"{target} is neither empty nor a copy that was packed before. Choose a new folder.")
    sources = list(_game_files(root, {target, *(path.resolve() for path in _private(config))}))
    scripts = {path: path.read_bytes() for path in sources if path.suffix.lower() in (".js", ".mjs", ".html", ".htm")}
    has_workers = any(b"Worker" in source for source in scripts.values())
    with files.writing(target):
        if target.exists():
            shutil.rmtree(target)
        for name, content in _own_files(config, header).items():
            _write(target / name, content)
        for path in sources:
            name = path.relative_to(root).as_posix()
            ours = posixpath.relpath(f"/{_OURS}", posixpath.dirname(f"/{name}"))
            if path not in scripts:
                _write(target / name, path.read_bytes())
            elif path.suffix.lower().endswith("js"):
                _write(target / name, rewrite_script(scripts[path]))
                for kind in ("classic", "module") if has_workers else ():
                    source = worker_script(kind, f"./{ours}/runtime.js", f"./{quote(path.name)}")
                    _write(target / f"{name}.{kind}.js", source.encode())
            else:
                _write(target / name, _page(config, ascii_compatible(scripts[path]), ours))


def _can_replace(target: Path) -> bool:
    return target.is_dir() and (_is_packed(target) or not any(target.iterdir()))


def _is_packed(folder: Path) -> bool:
    return (folder / _OURS / "host.js").is_file() and not (folder / ".git").exists()


def _private(config: Config) -> list[Path]:
    return [config.path, config.paths.recordings, config.paths.results]


def _game_files(root: Path, left_out: set[Path]) -> Iterator[Path]:
    def belongs(path: Path) -> bool:
        real = path.resolve()
        return not is_hidden(root, path.name, real) and real not in left_out

    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if belongs(Path(folder, name)) and not (Path(folder, name) / _OURS).exists()]
        yield from (path for name in names if belongs(path := Path(folder, name)) and path.is_file())


def _own_files(config: Config, header: Header) -> dict[str, bytes]:
    boot = Boot(
        id="",
        token="packed",
        mode="record",
        header=header,
        options=Options(controls=True),
        state=config.game.state,
        invariants={},
        frames=0,
        hunt=Hunt([], Check(), Chaos()),
        network=network.page_rules(config.network),
        keep_secrets=config.game.keep_secrets,
        readings=[],
        cookies=[],
        first_cookies={},
    )
    settings = b"self.__ghostplaySettings = %b;\n" % json.dumps(msgspec.json.encode(boot).decode()).encode()
    return {
        # GitHub Pages otherwise leaves out a folder whose name starts with an underscore.
        ".nojekyll": b"",
        f"{_OURS}/runtime.js": bundle(),
        f"{_OURS}/host.js": settings + bundle(_PAGE / "host.js"),
        f"{_OURS}/shelf.js": bundle(_PAGE / "shelf.js"),
        f"{_OURS}/plays.js": bundle(_PAGE / "plays.js"),
        f"{_OURS}/plays.html": (_PAGE / "plays.html").read_bytes(),
    }


def _page(config: Config, page: bytes, ours: str) -> bytes:
    policy = html.escape(network.policy(config.network, _NO_HOST))
    tags = "".join(f'<script src="{ours}/{name}.js" charset="utf-8"></script>' for name in ("host", "runtime"))
    tags += f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    return edited(page, page_edits(page, tags, [], _NO_HOST))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
