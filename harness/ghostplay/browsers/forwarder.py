"""Gives the game the same URL in every run, although each browser's server has a port of its own.

A browser is told to take its connections to `PORT` to its forwarder, which hands them to the server of the open page.
Nothing listens on `PORT` itself.
"""

import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit
from weakref import WeakSet

from ghostplay.browsers import network_block
from ghostplay.browsers.network_block import HOST

PORT = 46789
ADDRESS = f"{HOST}:{PORT}"
servers: dict[str, Callable[[socket.socket], None]] = {}
"""What takes a connection for each server that may be reached in this way, by its real address."""
_SOCKS_NO_LOGIN, _SOCKS_GRANTED = b"\5\0", b"\5\0\0\1" + bytes(6)
_SOCKS_IPV4 = 1


class Forwarder:
    def __init__(self, is_proxy: bool = False) -> None:
        """A browser that cannot map a port has the forwarder as its SOCKS proxy, which leads to loopback alone."""
        self._listener = socket.create_server((HOST, 0), backlog=256)
        self.port: int = self._listener.getsockname()[1]
        self._is_proxy, self._is_closed, self._target = is_proxy, False, ""
        self._connections: WeakSet[socket.socket] = WeakSet()
        threading.Thread(target=self._serve, name="ghostplay-forwarder", daemon=True).start()

    def url_for(self, url: str) -> str:
        """What the browser is to open in its place."""
        parts = urlsplit(url)
        if parts.netloc not in servers:
            return url
        if parts.netloc != self._target:
            self._target, kept, self._connections = parts.netloc, list(self._connections), WeakSet()
            for connection in kept:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
        return url.replace(parts.netloc, ADDRESS, 1)

    def close(self) -> None:
        self._is_closed = True
        # Closing the socket would leave the thread waiting.
        with suppress(OSError):
            socket.create_connection((HOST, self.port)).close()

    def _serve(self) -> None:
        with self._listener:
            while not self._is_closed:
                with suppress(OSError):
                    connection, _ = self._listener.accept()
                    if self._is_proxy:
                        threading.Thread(target=self._be_proxy, args=[connection], daemon=True).start()
                    else:
                        self._hand_over(connection)

    def _hand_over(self, connection: socket.socket) -> None:
        if take := servers.get(self._target):
            self._connections.add(connection)
            take(connection)
        else:
            connection.close()

    def _be_proxy(self, browser: socket.socket) -> None:
        with browser, suppress(OSError, ValueError):
            host, port = _socks_destination(browser)
            if (host, port) == (HOST, PORT):
                browser.sendall(_SOCKS_GRANTED)
                self._hand_over(browser.dup())
            elif host.startswith("127."):
                with socket.create_connection((host, port)) as server:
                    browser.sendall(_SOCKS_GRANTED)
                    relay(browser, server)
            else:
                network_block.refuse(browser)


def _socks_destination(browser: socket.socket) -> tuple[str, int]:
    """Only an IPv4 address is read. Anything else has an empty host."""

    def read(count: int) -> bytes:
        return browser.recv(count, socket.MSG_WAITALL)

    _, methods = read(2)
    read(methods)
    browser.sendall(_SOCKS_NO_LOGIN)
    *_, kind = read(4)
    return (socket.inet_ntoa(read(4)), int.from_bytes(read(2))) if kind == _SOCKS_IPV4 else ("", 0)


def relay(one: socket.socket, other: socket.socket) -> None:
    """Pass bytes both ways, until either side hangs up."""
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(1 << 16)):
                return
            (other if source is one else one).sendall(data)
