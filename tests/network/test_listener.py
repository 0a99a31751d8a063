"""Each answer is closed once, however its connection ends. It may hold a file, or a socket to the game's server."""

import socket
import struct
import threading
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from werkzeug import Response

from ghostplay.server.listener import Listener
from support.processes import TIMEOUT


@pytest.mark.parametrize("resets", [False, True], ids=["hangs up", "resets"])
def test_an_answer_is_closed_once_when_the_browser(resets):
    gone, handlers, closed = threading.Event(), [], []

    def body():
        handlers.append(threading.current_thread())
        yield b"level"
        gone.wait(TIMEOUT)

    answer = Response(body(), headers={"Content-Length": "5"})
    answer.call_on_close(lambda: closed.append(True))
    with closing(Listener(answer)) as listener:
        url = urlsplit(listener.origin)
        with socket.create_connection((url.hostname, url.port), TIMEOUT) as browser, browser.makefile("rb") as heard:
            browser.sendall(f"GET / HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
            assert b"\r\n" in heard
            assert heard.read(5) == b"level"
            browser.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
        gone.set()
        handlers[0].join(TIMEOUT)
    assert closed == [True]
