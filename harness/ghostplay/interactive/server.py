"""The one port on which browsers that people open join, get their instructions and load the game."""

import secrets
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Blueprint, Flask, abort, request
from werkzeug import Request, Response
from werkzeug.exceptions import NotFound

from ghostplay.config.schema import Config, Row
from ghostplay.interactive.browser import ManualBrowser, ManualWorker
from ghostplay.interactive.connection import Connection
from ghostplay.interactive.user_agents import engine_of, name_of
from ghostplay.protocol.actions import PageAction
from ghostplay.server.app import json_response
from ghostplay.server.listener import Listener
from ghostplay.server.token_auth import TokenAuth, recall, remember

_PREFIX = "/__ghostplay/interactive"
_ACTION_BYTES = 4096


class InteractiveServer:
    def __init__(
        self, config: Config, home: Path, welcome: Callable[[ManualWorker], Connection], host: str, port: int
    ) -> None:
        """`home` is a package's folder with `static/index.html`, the page that people see."""
        self._config, self._welcome = config, welcome
        self._connections: dict[str, Connection] = {}
        self._lock = threading.Lock()
        self._endpoints = Flask(__name__, static_folder=None)
        self._endpoints.config["MAX_CONTENT_LENGTH"] = _ACTION_BYTES
        # The URLs mirror the folders, so that the scripts' imports hold in both.
        for package, path in [(home.parent, f"{_PREFIX}/static"), (home, f"{_PREFIX}/{home.name}/static")]:
            self._endpoints.register_blueprint(Blueprint(package.name, __name__, package / "static", path))
        self._endpoints.after_request(_as_script)
        self._endpoints.post(f"{_PREFIX}/join")(self._join)
        self._endpoints.get(f"{_PREFIX}/<key>/watch/<int:version>")(self._watch)
        self._endpoints.post(f"{_PREFIX}/<key>/act")(self._act)
        token_auth = TokenAuth(self._route, (home / "static" / "index.html").read_text(encoding="utf-8"))
        self._listener = Listener(token_auth, host, port)
        self.url = self._listener.origin + token_auth.entrance

    def close(self) -> None:
        for connection in list(self._connections.values()):
            connection.close()
        self._listener.close()

    def _route(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith(f"{_PREFIX}/"):
            return self._endpoints(environ, start)
        connection = self._connections.get(recall(Request(environ, populate_request=False), "connection"))
        return (connection.worker.app if connection else NotFound())(environ, start)

    def _join(self) -> Response:
        """A browser has one cookie, so its new tab takes the place of its old one, and keeps its name."""
        agent, key = request.headers.get("User-Agent", ""), secrets.token_urlsafe(12)
        kind = name_of(agent)
        with self._lock:
            earlier = self._connections.get(recall(request, "connection"))
            taken = {*self._config.rows, *(connection.worker.name for connection in self._connections.values())}
            names = (kind, *(f"{kind} ({number})" for number in range(2, len(taken) + 2)))
            name = earlier.worker.name if earlier else next(name for name in names if name not in taken)
            browser = ManualBrowser(f"{name} (no driver)", self._config.replay.timeout)
            self._connections[key] = connection = self._welcome(
                ManualWorker(self._config, name, Row(engine=engine_of(agent)), browser)
            )
            if earlier:
                earlier.give_way_to(connection)
        connection.start()
        response = json_response(key)
        remember(request, response, "connection", key)
        return response

    def _watch(self, key: str, version: int) -> Response:
        return json_response((self._connections.get(key) or abort(404)).browser.watch(version))

    def _act(self, key: str) -> Response:
        try:
            (self._connections.get(key) or abort(404)).hear(msgspec.json.decode(request.get_data(), type=PageAction))
        except msgspec.MsgspecError as error:
            abort(400, str(error))
        return json_response(None)


def _as_script(response: Response) -> Response:
    # Windows' registry may call JavaScript plain text.
    if request.path.endswith(".js"):
        response.mimetype = "text/javascript"
    return response
