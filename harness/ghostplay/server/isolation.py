"""Keeps a game cross-origin isolated, if its own headers ask for that.

A page with an embedder policy starts only those workers that have one, and a frame is isolated only in a page that is.
"""

import json
from collections.abc import Iterable
from urllib.parse import parse_qs, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.http import parse_options_header

from ghostplay.server.bundle import RUNTIME_PATH

EMBEDDER_POLICY = "Cross-Origin-Embedder-Policy"
_OPENER_POLICY = "Cross-Origin-Opener-Policy"
_ISOLATING = ("require-corp", "credentialless")
_STAGE = "/__ghostplay/stage"


def reopened_stage(request: Request, page: Response) -> Response | None:
    """What to show instead of a page that needs an isolated stage. Nothing tells of that need before the page does."""
    stage = urlsplit(request.referrer or "")
    opener, embedder = (parse_options_header(page.headers.get(name))[0] for name in (_OPENER_POLICY, EMBEDDER_POLICY))
    if stage.path != _STAGE or _policy_of(stage.query) or opener != "same-origin" or embedder not in _ISOLATING:
        return None
    script = f"parent.location.replace(parent.location.href + {json.dumps(f'&isolated={embedder}')})"
    return Response(f"<script>{script}</script>", headers={"Cache-Control": "no-store"}, mimetype="text/html")


def with_isolation(app: WSGIApplication) -> WSGIApplication:
    """Gives the runtime and a reopened stage their headers."""

    def isolate(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == RUNTIME_PATH:
            # WebKit asks this even of the modules that a worker imports.
            headers = {EMBEDDER_POLICY: "require-corp"}
        elif environ["PATH_INFO"] == _STAGE and (policy := _policy_of(environ["QUERY_STRING"])):
            headers = {_OPENER_POLICY: "same-origin", EMBEDDER_POLICY: policy}
        else:
            return app(environ, start)
        response = Response.from_app(app, environ)
        response.headers.update(headers)
        return response(environ, start)

    return isolate


def _policy_of(query: str) -> str | None:
    return next((policy for policy in parse_qs(query).get("isolated", []) if policy in _ISOLATING), None)
