"""Stands between a page and the game's server, so that a load beyond the recording's own changes nothing there."""

import base64
import re
from collections import Counter
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.exceptions import ServiceUnavailable

from ghostplay.config.schema import Network
from ghostplay.server.network import page_rules
from ghostplay.trace.schema import Event, Trace

READS = ("GET", "HEAD")


def path_of(environ: WSGIEnvironment) -> str:
    """With its escapes, as the page and the trace name it."""
    return str(environ["RAW_URI"]).partition("?")[0]


class RecordedServer:
    """Calls are answered from the trace. Of the rest, the game gets only reads and what the config calls live."""

    def __init__(self, game: WSGIApplication, trace: Trace, network: Network) -> None:
        self._game, self._live = game, page_rules(network).live
        self._answers = {
            (event.method, event.url, event.nth or 0): event
            for event in trace.events
            if event.type == "response" and event.status is not None
        }
        self._counts: Counter[tuple[str, str]] = Counter()
        self.statuses: dict[str, int] = {}
        """The worst status of each path that was asked for."""

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = path_of(environ)
        self.statuses.setdefault(path, 0)
        response = Response.from_app(self._answerer(Request(environ), path), environ)
        self.statuses[path] = max(self.statuses[path], response.status_code)
        return response(environ, start)

    def _answerer(self, request: Request, path: str) -> WSGIApplication:
        call = request.method, path
        is_page = "xhtml" in request.headers.get("Accept", "")
        if not is_page and (answer := self._answers.get((*call, self._counts[call]))):
            self._counts[call] += 1
            return _response(answer)
        # A socket has its own header, and the trace holds what an event stream said.
        is_stream = "Upgrade" in request.headers or "event-stream" in request.headers.get("Accept", "")
        is_harmless = request.method in READS and (is_page or not self._counts[call])
        if not is_stream and (is_harmless or any(re.match(pattern, path) for pattern in self._live)):
            return self._game
        return ServiceUnavailable("The recording has no answer to this.")


def _response(answer: Event) -> Response:
    if not answer.status or answer.status < 0:
        # The server then drops the connection, which the page sees as a failure of the network.
        raise ConnectionAbortedError
    body = base64.b64decode(answer.base64) if answer.base64 else answer.data or ""
    cookies = [("Set-Cookie", line) for line in answer.cookies or ()]
    return Response(body, answer.status, [*(answer.headers or {}).items(), *cookies])
