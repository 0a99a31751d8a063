"""A page that tests talk to over HTTP, as the runtime does, so that no test looks inside a driver."""

import html
import io
import json
import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

from ghostplay.browsers.driver import Screen
from support.processes import TIMEOUT

DESKTOP = Screen(640, 480)


class Probe(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.answers = queue.Queue()
        self.listeners = queue.Queue()
        self.waiting = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def show(self, driver, screen=DESKTOP, suffix=""):
        driver.open(self.url + suffix, screen)
        self.await_load()

    def await_load(self):
        assert self._answer() == "loaded"

    def ask(self, expression):
        self.listener.put(expression)
        return self._answer()

    def shoot(self, driver):
        assert self.ask(f"present({driver.from_window!r})") is None
        return Image.open(io.BytesIO(driver.screenshot())).convert("RGB")

    def spin(self):
        self.listener.put("spin()")
        assert self.answers.get(timeout=TIMEOUT) == "spinning"

    def _answer(self):
        answer = self.answers.get(timeout=TIMEOUT)
        self.listener = self.listeners.get(timeout=TIMEOUT)
        return answer

    def close(self):
        self.shutdown()
        for listener in self.waiting:
            listener.put("new Promise(() => {})")
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != "/__ghostplay/stage":
            return self.reply(Path(__file__).with_name("probe.html").read_text())
        size = {name: html.escape(value) for name, value in parse_qsl(url.query)}
        style = "display: block; border: 0; width: {width}px; height: {height}px".format(**size)
        return self.reply(
            f'<!doctype html><body style="margin: 0"><iframe id="stage" style="{style}" src="{size["src"]}">'
        )

    def do_POST(self):
        if self.path == "/tell":
            self.server.answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            return self.reply("")
        listener = queue.Queue()
        self.server.waiting.append(listener)
        self.server.listeners.put(listener)
        return self.reply(listener.get())

    def reply(self, text):
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def painted(image, scale=1):
    """The colours of the 2D canvas, the WebGL canvas and the box."""
    return [image.getpixel((int(x * scale), int(20 * scale))) for x in (20, 60, 100)]
