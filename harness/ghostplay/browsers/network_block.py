"""Keeps browsers off the network: their proxy is a loopback port that hangs up, and only allowed hosts bypass it."""

import atexit
import socket
import threading
from contextlib import suppress
from functools import cache

from ghostplay.browsers.driver import Launch

HOST = "127.0.0.1"


def bypass(launch: Launch) -> list[str]:
    return ["localhost", "*.localhost", "127.0.0.1", "127.0.0.0/8", "[::1]", *launch.reachable]


@cache
def port() -> int:
    # A port that is bound but not listening would do on Linux, but other systems are slow to refuse it.
    listener = socket.create_server((HOST, 0))
    atexit.register(listener.close)
    threading.Thread(target=_serve, args=[listener], name="ghostplay-network-block", daemon=True).start()
    return int(listener.getsockname()[1])


def address() -> str:
    return f"{HOST}:{port()}"


def _serve(listener: socket.socket) -> None:
    while listener.fileno() != -1:
        with suppress(OSError):
            connection, _ = listener.accept()
            refuse(connection)


def refuse(connection: socket.socket) -> None:
    connection.close()
