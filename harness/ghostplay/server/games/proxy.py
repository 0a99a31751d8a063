"""Passes requests and WebSockets on to the game's own server, and to no other."""

import re
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote, urlsplit
from wsgiref.types import WSGIApplication

import urllib3
from werkzeug import Request, Response
from werkzeug.datastructures import Headers
from werkzeug.exceptions import BadGateway
from werkzeug.http import is_hop_by_hop_header

from ghostplay.browsers.forwarder import relay
from ghostplay.server.arrivals import ON_BYTES, PART_BYTES

_TEXT = ("html", "javascript", "css", "/json")


def proxy_app(url: str, timeout: float) -> WSGIApplication:
    upstream = urlsplit(url)
    host = upstream.netloc.rpartition("@")[2]
    origin = f"{upstream.scheme}://{host}"
    # A page may name its server outright, for a socket too.
    mention = re.compile(rb"\b(http|ws)s?://%b(?![\w.:-])" % re.escape(host).encode())
    login = unquote(upstream.netloc.rpartition("@")[0])
    added = {"Host": host} | (urllib3.make_headers(basic_auth=login) if login else {})
    pool = urllib3.connection_from_url(origin, maxsize=32, retries=False, timeout=urllib3.Timeout(connect=timeout))

    @Request.application
    def forward(request: Request) -> Response:
        own = request.host_url.rstrip("/")
        # The raw target keeps its escapes. One slash makes it a path, whatever follows.
        target = "/" + request.environ["RAW_URI"].lstrip("/")
        headers = {name: value.replace(own, origin) for name, value in request.headers} | added
        try:
            if request.headers.get("Upgrade", "").lower() == "websocket":
                _tunnel(request.environ["werkzeug.socket"], pool, target, headers)
                # Tells the server that this connection is over.
                raise ConnectionAbortedError
            headers = {name: value for name, value in headers.items() if not is_hop_by_hop_header(name)}
            headers["Accept-Encoding"] = "identity"
            answer = pool.urlopen(
                request.method, target, request.get_data() or None, headers, redirect=False, preload_content=False
            )
        except (urllib3.exceptions.HTTPError, ConnectionRefusedError) as error:
            raise BadGateway(f"{origin} does not answer. Is the game's server running?") from error
        kept = Headers([pair for pair in answer.headers.iteritems() if not is_hop_by_hop_header(pair[0])])
        if "Location" in kept:
            kept["Location"] = kept["Location"].replace(origin, own)
        status = f"{answer.status} {answer.reason or ''}"
        if answer.status == 200 and any(kind in kept.get("Content-Type", "") for kind in _TEXT):
            for name in ("Content-Length", "Content-Encoding"):
                kept.remove(name)
            text = _read_all(answer, request.environ.get(ON_BYTES))
            return Response(mention.sub(rb"\1://" + request.host.encode(), text), status, kept)
        response = Response(iter(lambda: answer.read1(1 << 16, decode_content=False), b""), status, kept)
        response.call_on_close(answer.close)
        return response

    return forward


def _read_all(answer: urllib3.BaseHTTPResponse, on_bytes: Callable[[int], None] | None) -> bytes:
    parts = []
    for part in answer.stream(PART_BYTES):
        parts.append(part)
        if on_bytes:
            on_bytes(len(part))
    return b"".join(parts)


def _tunnel(browser: socket.socket, pool: urllib3.HTTPConnectionPool, target: str, headers: dict[str, str]) -> None:
    game = socket.create_connection((pool.host, pool.port))
    if pool.scheme == "https":
        game = ssl.create_default_context().wrap_socket(game, server_hostname=pool.host)
    lines = [f"GET {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    with game, suppress(OSError):
        game.sendall("\r\n".join(lines).encode("latin-1"))
        relay(browser, game)
        browser.shutdown(socket.SHUT_RDWR)
