"""The server of one worker: the game with the runtime put in, and the endpoints through which the page reports."""

import secrets
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Flask, abort, request
from markupsafe import Markup
from werkzeug import Request, Response
from werkzeug.exceptions import ServiceUnavailable

from ghostplay.protocol.batch import Batch
from ghostplay.server import inject
from ghostplay.server.bundle import bundle
from ghostplay.server.hand_overs import HandOvers
from ghostplay.server.image_digests import pixel_digest
from ghostplay.server.session import Session

_STAGE = Markup(
    '<!doctype html><link rel="icon" href="data:,"><body style="margin:0;overflow:hidden">'
    '<iframe id="stage" style="display:block;border:0" width="{}" height="{}" src="{}"></iframe>'
)


def create_app(current: Callable[[], Session | None]) -> WSGIApplication:
    """`current` gives the run that is being served."""
    endpoints = Flask(__name__, static_folder=None)
    hand_overs = HandOvers()

    def session_for(token: str, run: str) -> Session:
        session = current()
        if not session or not secrets.compare_digest(f"{token}/{run}".encode(), session.address.encode()):
            abort(403)
        return session

    @endpoints.get(inject.RUNTIME_PATH)
    def runtime() -> Response:
        headers = {"Cache-Control": "max-age=600"}
        return Response(bundle(), headers=headers, content_type="text/javascript; charset=utf-8")

    @endpoints.get("/__ghostplay/stage")
    def stage() -> str:
        """Holds the game at a size that the browser's window cannot take."""
        source = "/" + request.args["src"].removeprefix(request.host_url).lstrip("/\\\t\r\n")
        return _STAGE.format(request.args["width"], request.args["height"], source)

    @endpoints.get("/__ghostplay/<token>/<run>/events")
    def events(token: str, run: str) -> Response:
        return json_response(session_for(token, run).events_from(request.args.get("from", 0, int)))

    @endpoints.post("/__ghostplay/<token>/<run>/cookies")
    def cookies(token: str, run: str) -> Response:
        session_for(token, run).cookies.follow_page(request.get_data(as_text=True))
        return json_response(None)

    @endpoints.post("/__ghostplay/<token>/<run>/pixels")
    def pixels(token: str, run: str) -> Response:
        session_for(token, run)
        return json_response(pixel_digest(request.get_data()))

    @endpoints.post("/__ghostplay/<token>/<run>/hand-over/<int:page>")
    def keep_hand_over(token: str, run: str, page: int) -> Response:
        hand_overs.keep(session_for(token, run), page, request.get_data())
        return json_response(None)

    @endpoints.get("/__ghostplay/<token>/<run>/hand-over/<int:page>")
    def claim_hand_over(token: str, run: str, page: int) -> Response:
        text = hand_overs.claim(session_for(token, run), page) or abort(410)
        return Response(text, headers={"Cache-Control": "no-store"}, mimetype="text/plain")

    @endpoints.post("/__ghostplay/<token>/<run>/batches")
    def batches(token: str, run: str) -> Response:
        session = session_for(token, run)
        try:
            return json_response(session.receive(msgspec.json.decode(request.get_data(), type=list[Batch])))
        except msgspec.MsgspecError as error:
            session.fail(f"The page sent something that Ghostplay cannot keep: {error}.")
            abort(400)

    def app(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith("/__ghostplay/"):
            return endpoints(environ, start)
        session, sender = current(), environ.pop("HTTP_X_GHOSTPLAY_RUN", None)
        if not session or sender not in (None, session.id):
            return ServiceUnavailable("No run is open.")(environ, start)
        return inject.answer(Request(environ), session)(environ, start)

    return app


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), headers={"Cache-Control": "no-store"}, mimetype="application/json")
