"""Lets in only the browsers that have opened a secret URL. A game's own URLs cannot carry a key, so a cookie does."""

import secrets
import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response

_ENTER = "/__ghostplay/enter"
# Its image is the first request that brings the cookie back. Being lazy, it comes once the page has been drawn.
_BLANK = f'<!doctype html><link rel="icon" href="data:,"><img src="{_ENTER}" loading="lazy">'
_REFUSAL = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Ghostplay</title>
<h1>This link has expired, or is not whole</h1>
<p>Ghostplay prints a new link each time it starts. Open the newest one, in a browser that accepts cookies."""
_PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
}
_COOKIE_SECONDS = 24 * 60 * 60


def remember(request: Request, response: Response, name: str, value: str) -> None:
    response.set_cookie(_cookie(request, name), value, _COOKIE_SECONDS, httponly=True, samesite="Lax")


def recall(request: Request, name: str) -> str:
    return request.cookies.get(_cookie(request, name), "")


def _cookie(request: Request, name: str) -> str:
    # Browsers keep cookies by host alone, and one host may run several of these servers.
    return f"ghostplay-{name}-{request.environ['SERVER_PORT']}"


class TokenAuth:
    def __init__(self, app: WSGIApplication, page: str = _BLANK) -> None:
        """`page` is what the secret URL shows."""
        self._app, self._page = app, page
        self._key = secrets.token_hex(16)
        self.entrance = f"{_ENTER}/{self._key}"
        self.entered = threading.Event()
        """Set whenever a browser has kept the cookie of the blank page."""

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        answer: WSGIApplication = self._app
        if secrets.compare_digest(request.path.encode(), self.entrance.encode()):
            answer = Response(self._page, headers=_PAGE_HEADERS, mimetype="text/html")
            remember(request, answer, "key", self._key)
        elif not secrets.compare_digest(recall(request, "key").encode(), self._key.encode()):
            answer = Response(_REFUSAL, 403, _PAGE_HEADERS, "text/html")
        elif request.path == _ENTER:
            self.entered.set()
            answer = Response(status=204, headers=_PAGE_HEADERS)
        return answer(environ, start)
