"""Asks the game's server for its files as they are, and remembers which of them a run was given."""

import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from wsgiref.types import WSGIApplication

from werkzeug import Request, Response
from werkzeug.test import create_environ

from ghostplay import limits
from ghostplay.config.schema import Config
from ghostplay.protocol.observation import Observation
from ghostplay.server.cookies import CookieJar
from ghostplay.server.games.importing import app_places
from ghostplay.server.hash_check import decoded
from ghostplay.source.build import Build


def build_of(config: Config, game: WSGIApplication, cookies: CookieJar) -> Build:
    home = config.path.parent.resolve()

    def fetch(target: str) -> bytes | None:
        # The user's app may raise anything.
        with suppress(Exception):
            is_page = target.partition("?")[0].endswith(("/", ".html"))
            request = Request(create_environ(target, headers={"Accept": "text/html" if is_page else "*/*"}))
            cookies.attach(request)
            with Response.from_app(game, request.environ) as response:
                if response.status_code == 200 and (response.content_length or 0) <= limits.SOURCE_BYTES:
                    return decoded(response)
        return None

    @cache
    def folders() -> list[Path]:
        places = app_places(config) if config.game.wsgi else []
        return [*filter(None, [config.game.dir]), *(at if at.is_dir() else at.parent for at in places), home]

    return Build(fetch, home, folders)


def note_served(request: Request, response: Response, is_page: bool, memory: dict[str, str], run: Observation) -> None:
    """`memory` outlives the run, as does a file that the browser has kept."""
    key = f"served {request.full_path}"
    if response.status_code == 200 and request.method == "GET" and response.is_sequence:
        is_file = is_page or "Last-Modified" in response.headers or "ETag" in response.headers
        mimetype = response.mimetype or ""
        kind = "page" if is_page else "style" if mimetype == "text/css" else "script" * mimetype.endswith("script")
        memory[key] = f"{zlib.crc32(response.get_data()) if is_file else ''} {kind}"
    elif response.status_code != 304:
        return
    checksum, _, kind = memory.get(key, "").partition(" ")
    if checksum:
        run.files[request.path] = int(checksum)
    if kind:
        run.code[request.environ["RAW_URI"]] = kind
