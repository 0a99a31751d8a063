"""Answers a request for one of the game's own URLs, with the runtime put in."""

import hashlib
import html
import io
import json
import re
from urllib.parse import quote

import msgspec
import urllib3
from werkzeug import Request, Response

from ghostplay.server import network
from ghostplay.server.rewrite import rewrite_page
from ghostplay.server.scripts import rewrite_script
from ghostplay.server.session import Session

RUNTIME_PATH = "/__ghostplay/runtime.js"
_WORKER = re.compile(r"[?&]__ghostplay=(classic|module)$")
# Headers that would keep the game out of the stage's frame, or outlive the run.
_DROPPED = ("X-Frame-Options", "Strict-Transport-Security", "Clear-Site-Data", "Content-Security-Policy-Report-Only")


def answer(request: Request, session: Session) -> Response:
    if worker := _WORKER.search(request.environ["RAW_URI"]):
        return _worker_script(request.environ["RAW_URI"][: worker.start()], worker[1], session, request.host)
    # Only a navigation asks for XHTML.
    is_page = "xhtml" in request.headers.get("Accept", "")
    known = session.files.get(request.full_path)
    # A page holds this run's settings, and a file that was never seen whole has no digest yet.
    if is_page or known is None:
        request.environ.pop("HTTP_IF_NONE_MATCH", None)
    # A date counts whole seconds, within which a file may have been built again.
    request.environ.pop("HTTP_IF_MODIFIED_SINCE", None)
    request.environ["HTTP_ACCEPT_ENCODING"] = "identity"
    session.cookies.attach(request)
    response = _ask_game(request, session)
    cookies = session.cookies.take(response)
    for name in _DROPPED:
        del response.headers[name]
    response.headers["Cache-Control"] = "no-store" if is_page else "no-cache"
    kind = response.mimetype or ""
    if changed := session.answers.changed(request, response):
        session.observation.untamed.add(changed)
    if is_page:
        session.opened(request.path, response)
    if is_page and kind == "text/html" and not 300 <= response.status_code < 400:
        policies = response.headers.getlist("Content-Security-Policy")
        boot = html.escape(msgspec.json.encode(session.boot(cookies)).decode())
        tag = f'<script src="{RUNTIME_PATH}" data-boot="{boot}"></script>'
        response.set_data(rewrite_page(response.get_data(), tag, policies, request.host))
        response.headers["Content-Security-Policy"] = network.policy(session.config.network, request.host)
    elif response.status_code == 200:
        if kind.endswith("script"):
            response.set_data(rewrite_script(response.get_data()))
        is_image = kind.startswith(("image/", "font/")) or kind == "application/octet-stream"
        known = hashlib.sha1(response.get_data()).hexdigest()[:12] if is_image else ""
        session.files[request.full_path] = known
    if known:
        session.observation.assets.add(known)
    return response


def _ask_game(request: Request, session: Session) -> Response:
    """Its answer, with any compression undone."""
    try:
        response = Response.from_app(session.game, request.environ)
        # All but a stream is read here, so that an app that raises on the way is told of.
        if response.content_length is not None or response.status_code == 304:
            response.make_sequence()
            response.close()
            response = Response(response.response, response.status, response.headers)
        if response.status_code != 206 and (encoding := response.headers.pop("Content-Encoding", None)):
            response.set_data(
                urllib3.HTTPResponse(io.BytesIO(response.get_data()), {"Content-Encoding": encoding}).data
            )
    except ConnectionError:
        raise
    except Exception as error:
        session.observation.notes.add(f"The game's app raised {error!r} for {request.path}.")
        return Response(status=f"500 {type(error).__name__}")
    return response


def _worker_script(target: str, kind: str, session: Session, host: str) -> Response:
    """It has the worker's own path, so that the worker's relative URLs still hold."""
    scripts = [json.dumps(url) for url in (RUNTIME_PATH, quote("/" + target.lstrip("/"), safe="/?&=%+,;:@"))]
    source = (
        "".join(f"import {url};" for url in scripts) if kind == "module" else f"importScripts({','.join(scripts)});"
    )
    headers = {"Content-Security-Policy": network.policy(session.config.network, host)}
    return Response(source, headers=headers, mimetype="text/javascript")
