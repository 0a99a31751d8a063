"""Answers one request after another on a connection. Werkzeug's own handler ends each, which slows a page's load."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from werkzeug.datastructures import Headers
from werkzeug.serving import WSGIRequestHandler
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import LimitedStream, get_content_length

_BODILESS = (204, 304)


class KeepAliveHandler(WSGIRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def run_wsgi(self) -> None:
        self.environ = environ = self.make_environ()
        may_go_on, self.close_connection = not self.close_connection and "Transfer-Encoding" not in self.headers, True
        sent = LimitedStream(environ["wsgi.input"], get_content_length(environ) or 0)
        if may_go_on:
            environ["wsgi.input"] = sent
        with ExitStack() as at_end:
            try:
                body, status, headers = run_wsgi_app(self.server.app, environ)
            except ConnectionError:
                raise
            except Exception:
                return self.send_error(500)
            at_end.callback(getattr(body, "close", lambda: None))
            if may_go_on:
                sent.exhaust()
            try:
                self.close_connection = not (self._answer(status, headers, body) and may_go_on)
            except Exception:
                # An answer that breaks off shows the browser that the game's app has failed.
                return None

    def _answer(self, status: str, headers: Headers, body: Iterable[bytes]) -> bool:
        """Whether the browser can tell where this answer ends."""
        code, _, reason = status.partition(" ")
        length = 0 if self.command == "HEAD" or int(code) in _BODILESS else headers.get("Content-Length", type=int)
        self.send_response(int(code), reason)
        for name, value in [*headers, *[("Transfer-Encoding", "chunked")] * (length is None)]:
            self.send_header(name, value)
        self.end_headers()
        written = 0
        for part in filter(None, body):
            written += len(part)
            self.wfile.write(b"%x\r\n%b\r\n" % (len(part), part) if length is None else part)
        if length is None:
            self.wfile.write(b"0\r\n\r\n")
        return length in (None, written)

    def log(self, type: str, message: str, *args: Any) -> None:
        pass
