"""The one port through which guests come, take their orders and load the game."""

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
from ghostplay.guests.agents import engine_of, name_of
from ghostplay.guests.guest import Guest, GuestLane
from ghostplay.guests.visit import Action, Visit
from ghostplay.server.admission import Admission, recall, remember
from ghostplay.server.app import json_response
from ghostplay.server.listener import Listener

_PREFIX = "/__ghostplay/guest"
_ACTION_BYTES = 4096


class Lobby:
    def __init__(self, config: Config, home: Path, welcome: Callable[[GuestLane], Visit], host: str, port: int) -> None:
        """`home` is a package's folder with `static/index.html`, the page that guests see."""
        self._config, self._welcome = config, welcome
        self._visits: dict[str, Visit] = {}
        self._lock = threading.Lock()
        self._endpoints = Flask(__name__, static_folder=None)
        self._endpoints.config["MAX_CONTENT_LENGTH"] = _ACTION_BYTES
        # The URLs mirror the folders, so that the scripts' imports hold in both.
        for package in (Path(__file__).parent, home):
            path = f"{_PREFIX}/{package.name}/static"
            self._endpoints.register_blueprint(Blueprint(package.name, __name__, package / "static", path))
        self._endpoints.after_request(_as_script)
        self._endpoints.post(f"{_PREFIX}/join")(self._join)
        self._endpoints.get(f"{_PREFIX}/<key>/watch/<int:version>")(self._watch)
        self._endpoints.post(f"{_PREFIX}/<key>/act")(self._act)
        admission = Admission(self._route, (home / "static" / "index.html").read_text(encoding="utf-8"))
        self._listener = Listener(admission, host, port)
        self.url = self._listener.origin + admission.entrance

    def close(self) -> None:
        for visit in list(self._visits.values()):
            visit.close()
        self._listener.close()

    def _route(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith(f"{_PREFIX}/"):
            return self._endpoints(environ, start)
        visit = self._visits.get(recall(Request(environ, populate_request=False), "visit"))
        return (visit.lane.app if visit else NotFound())(environ, start)

    def _join(self) -> Response:
        """A browser has one cookie, so its new tab takes the place of its old one, and keeps its name."""
        agent, key = request.headers.get("User-Agent", ""), secrets.token_urlsafe(12)
        kind = name_of(agent)
        with self._lock:
            if earlier := self._visits.get(recall(request, "visit")):
                earlier.end("This page is open in another tab now.")
            taken = {*self._config.rows, *(visit.lane.name for visit in self._visits.values())}
            names = (kind, *(f"{kind} ({number})" for number in range(2, len(taken) + 2)))
            name = earlier.lane.name if earlier else next(name for name in names if name not in taken)
            guest = Guest(f"{name} (no driver)", self._config.replay.timeout)
            self._visits[key] = visit = self._welcome(
                GuestLane(self._config, name, Row(engine=engine_of(agent)), guest)
            )
            if earlier:
                earlier.pass_notices_to(visit)
        visit.start()
        response = json_response(key)
        remember(request, response, "visit", key)
        return response

    def _watch(self, key: str, version: int) -> Response:
        return json_response((self._visits.get(key) or abort(404)).guest.watch(version))

    def _act(self, key: str) -> Response:
        try:
            (self._visits.get(key) or abort(404)).hear(msgspec.json.decode(request.get_data(), type=Action))
        except msgspec.MsgspecError as error:
            abort(400, str(error))
        return json_response(None)


def _as_script(response: Response) -> Response:
    # Windows' registry may call JavaScript plain text.
    if request.path.endswith(".js"):
        response.mimetype = "text/javascript"
    return response
