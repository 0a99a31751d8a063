"""Checks a page's `integrity` hashes against the game's own files, since the browser sees only the rewritten ones."""

import base64
import hashlib
import io
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import urllib3
from werkzeug import Response

_HASH = re.compile(r"(?<!\S)(sha256|sha384|sha512)-([\w+/-]+)", re.IGNORECASE)


def checking_hashes(game: WSGIApplication) -> WSGIApplication:
    """A request that names hashes in `X-Ghostplay-Integrity` is told in the same header whether its file has one."""

    def app(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if not (integrity := environ.pop("HTTP_X_GHOSTPLAY_INTEGRITY", None)):
            return game(environ, start)
        environ.pop("HTTP_IF_NONE_MATCH", None)
        response = Response.from_app(game, environ, buffered=True)
        response.headers["X-Ghostplay-Integrity"] = "right" if _holds(integrity, decoded(response)) else "wrong"
        return response(environ, start)

    return app


def decoded(response: Response) -> bytes:
    """Its body, with any compression undone."""
    headers = {"Content-Encoding": response.headers.get("Content-Encoding", "")}
    return urllib3.HTTPResponse(io.BytesIO(response.get_data()), headers).data or b""


def _holds(integrity: str, body: bytes) -> bool:
    """As in a browser, only the strongest algorithm counts, and a list of unknown ones allows anything."""
    hashes = {(name.lower(), value.replace("-", "+").replace("_", "/")) for name, value in _HASH.findall(integrity)}
    if not hashes:
        return True
    strongest = max(hashes)[0]
    return (strongest, base64.b64encode(hashlib.new(strongest, body).digest()).decode().rstrip("=")) in hashes
