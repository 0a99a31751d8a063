"""The three kinds of game, each as a WSGI app: a folder, a server that is already running, and the user's own app."""

import mimetypes
from collections.abc import Callable
from os.path import isdir, isfile
from pathlib import Path
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from werkzeug import Request, Response
from werkzeug.exceptions import NotFound
from werkzeug.security import safe_join
from werkzeug.utils import append_slash_redirect, send_file

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.server.games.importing import app_factory, app_file
from ghostplay.server.games.packed import game_unpacks

# Python's own table, since Windows' registry may call JavaScript plain text.
_TYPES = mimetypes.MimeTypes()
for _kind, _suffixes in {
    "text/javascript": ".js .mjs .cjs",
    "application/wasm": ".wasm",
    "image/webp": ".webp",
    "audio/ogg": ".ogg .oga",
    "audio/mp4": ".m4a",
    "font/woff2": ".woff2",
}.items():
    for _suffix in _suffixes.split():
        _TYPES.add_type(_kind, _suffix)
_ISOLATION = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}


def game_factory(config: Config) -> Callable[[], WSGIApplication]:
    """Each run calls the result, so that an app's factory gives it a server with no memory of other runs."""
    game = config.game
    if game.url:
        from ghostplay.server.games.proxy import proxy_app

        proxy = proxy_app(game.url, config.replay.timeout)
        return lambda: proxy
    if game.dir:
        if not game.dir.is_dir():
            raise BadInput(
                f"{config.path}: the game's folder {game.dir} does not exist. Build the game, or mend `dir`."
            )
        folder = _folder_app(game.dir.resolve(), config.paths.results.resolve(), _ISOLATION if game.isolated else {})
        return lambda: folder
    return app_factory(config)


def describe_game(config: Config) -> str:
    """What really runs: a folder, a URL without its login, or an app with the file that it came from."""
    game = config.game
    if game.url:
        parts = urlsplit(game.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    if game.dir:
        return str(game.dir.resolve())
    file = app_file(config)
    return f"{game.wsgi} from {file}" if file else str(game.wsgi)


def base_path(config: Config) -> str:
    """What a trace's entry is relative to."""
    parts = urlsplit(config.game.url or "")
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


def is_hidden(root: Path, name: str, real: Path) -> bool:
    """A game's folder gives out nothing whose name starts with a dot, and nothing that a link leads to outside."""
    return not real.is_relative_to(root) or any(
        part.startswith(".") for part in (*name.split("/"), *real.relative_to(root).parts)
    )


def _folder_app(root: Path, results: Path, headers: dict[str, str]) -> WSGIApplication:
    @Request.application
    def serve(request: Request) -> Response:
        name = request.path[1:] + ("index.html" if request.path.endswith("/") else "")
        joined = "\0" not in name and safe_join(str(root), name)
        path = Path(joined).resolve() if joined else root.parent
        hidden = is_hidden(root, name, path)
        # Unlike Path's, these answer for a name that is too long.
        if not hidden and isdir(path):  # noqa: PTH112
            return append_slash_redirect(request.environ, 302)
        if hidden or not isfile(path):  # noqa: PTH113
            raise NotFound
        kind, encoding = _TYPES.guess_type(path.name)
        is_build = encoding and (kind in ("text/javascript", "application/wasm") or path.stem.endswith(".data"))
        stays_packed = is_build and game_unpacks(path, request, root, results)
        kind = kind if kind and not stays_packed else "application/octet-stream"
        # One URL may be asked for in both ways, so the browser is not to keep the packed answer.
        response = send_file(path, request.environ, kind, etag=not stays_packed)
        # The file says what its encoding is.
        response.content_type = kind
        del response.headers["Content-Disposition"]
        response.headers.update(headers)
        if is_build:
            response.vary.add("Sec-Fetch-Dest")
        # Any other archive the game unpacks itself.
        if is_build and encoding and not stays_packed:
            response.content_encoding = encoding
        return response

    return serve
