"""Runs a WSGI app on a port, for requests that really are meant for it."""

import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import Forbidden
from werkzeug.serving import ThreadedWSGIServer

from ghostplay.browsers import forwarder
from ghostplay.errors import CouldNotRun
from ghostplay.server.addresses import EVERYWHERE, LOOPBACK, address_behind
from ghostplay.server.isolation import with_isolation
from ghostplay.server.keep_alive import KeepAliveHandler


class _Server(ThreadedWSGIServer):
    def __init__(self, bound: socket.socket, app: WSGIApplication) -> None:
        self._connections: set[socket.socket] = set()
        host, port = bound.getsockname()[:2]
        super().__init__(host, port, app, KeepAliveHandler, fd=bound.fileno())

    def get_request(self) -> tuple[socket.socket, object]:
        connection, address = super().get_request()
        self._connections.add(connection)
        return connection, address

    def adopt(self, connection: socket.socket) -> None:
        self._connections.add(connection)
        self.process_request(connection, (LOOPBACK, 0))

    def close_request(self, request: object) -> None:
        assert isinstance(request, socket.socket)
        self._connections.discard(request)
        request.close()

    def server_close(self) -> None:
        """An answer that is on its way is finished, but no connection takes another request."""
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)
        super().server_close()


class Listener:
    """`host` is the address or name that browsers ask for. Beyond loopback, `app` must be a `TokenAuth`."""

    def __init__(self, app: WSGIApplication, host: str = LOOPBACK, port: int = 0) -> None:
        address = address_behind(host)
        try:
            with socket.create_server((address, port), backlog=256) as bound:
                self._server = _Server(bound, self._guarded)
        except OSError as error:
            raise CouldNotRun(f"Could not listen on {address}:{port}: {error.strerror}.") from error
        self._app = with_isolation(app)
        self._closed = False
        self._address = (LOOPBACK if address == EVERYWHERE else address, self._server.port)
        self._hosts = {f"{name}:{self._server.port}" for name in (host.lower(), LOOPBACK, "localhost")}
        self.origin = f"http://{host}:{self._server.port}"
        self._thread = threading.Thread(target=self._serve, name="ghostplay-server", daemon=True)
        self._thread.start()

    def take_forwarded(self) -> None:
        """Let browsers on this machine reach it at the address that is the same in every run."""
        self._hosts.add(forwarder.ADDRESS)
        forwarder.servers[urlsplit(self.origin).netloc] = self._server.adopt

    def _serve(self) -> None:
        while not self._closed:
            self._server.handle_request()

    def _guarded(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        """Another site can aim a browser at loopback, directly or by rebinding its name."""
        origin = environ.get("HTTP_ORIGIN")
        is_ours = (
            environ.get("HTTP_HOST") in self._hosts
            and (origin is None or urlsplit(origin).netloc in self._hosts)
            and (environ.get("HTTP_SEC_FETCH_SITE") != "cross-site" or environ.get("HTTP_SEC_FETCH_MODE") == "navigate")
        )
        return (self._app if is_ours else Forbidden("This server answers only its own pages."))(environ, start)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        forwarder.servers.pop(urlsplit(self.origin).netloc, None)
        # Wakes the thread, which `shutdown` would leave waiting for its next poll.
        with suppress(OSError):
            socket.create_connection(self._address).close()
        self._thread.join()
        self._server.server_close()
