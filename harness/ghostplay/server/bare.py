"""Serves the game as it is, without the runtime and without rewriting. `bare.js` reports what fails."""

import html
import queue
import re
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from werkzeug import Request, Response

from ghostplay.config.schema import Config
from ghostplay.protocol.bare import BareReport, BareSettings
from ghostplay.server.bundle import bundle
from ghostplay.server.hash_check import decoded
from ghostplay.server.isolation import reopened_stage
from ghostplay.server.network import policy
from ghostplay.server.rewriting.page_policy import admit_runtime
from ghostplay.trace.schema import Storage

_REPORTER = "/__ghostplay/bare.js"
# It lies outside `runtime/`, where a bundle would bring all the oracles with it.
_SCRIPT = Path(__file__).with_name("bare.js")
# `kernel/persistence.js` leaves this behind, and without the runtime nothing hides it from the game.
_PAGE_COOKIE = "ghostplay-page"
_POLICY = "Content-Security-Policy"
# Without its doctype in front, a page changes its layout.
_DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s+|<!--.*?-->|<!doctype[^>]*>|<\?xml[^>]*>)*", re.DOTALL | re.IGNORECASE)
# These would keep the game out of the stage's frame, outlive the load, or refuse the reporter.
_DROPPED = ("X-Frame-Options", "Strict-Transport-Security", "Clear-Site-Data", "Integrity-Policy")
# With these the browser would refuse, on our origin, a cookie that was meant for the game's.
_COOKIE_LIMITS = re.compile(r";\s*(?:domain|secure|samesite|partitioned)\b[^;]*", re.IGNORECASE)


class BareSite:
    def __init__(
        self, game: WSGIApplication, config: Config, storage: Storage, imports: list[str], calls_out: bool
    ) -> None:
        """The page tries to load the modules in `imports`. Without `calls_out`, it gets only files of other hosts."""
        self._game, self._config, self._imports, self._calls_out = game, config, imports, calls_out
        self._storage: Storage | None = storage
        self._cookies: dict[str, str] | None = config.game.storage.cookies | storage.cookies
        self.reports: queue.SimpleQueue[BareReport] = queue.SimpleQueue()

    def around(self, endpoints: WSGIApplication) -> WSGIApplication:
        """The whole site. `endpoints` serves the stage."""

        def app(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
            return (self._answer(Request(environ)) or endpoints)(environ, start)

        return app

    def _answer(self, request: Request) -> Response | None:
        if request.path == "/__ghostplay/reports":
            self.reports.put(msgspec.json.decode(request.get_data(), type=BareReport))
            return Response(status=204)
        if request.path == _REPORTER:
            return self._reporter()
        if request.path.startswith("/__ghostplay/"):
            return None
        # As under the runtime, registering succeeds and the worker does nothing.
        if "Service-Worker" in request.headers:
            return Response(headers={"Service-Worker-Allowed": "/"}, mimetype="text/javascript")
        return self._ask_game(request)

    def _reporter(self) -> Response:
        settings = msgspec.json.encode(BareSettings(self._storage, self._imports))
        self._storage = None
        source = b'Object.defineProperty(self, "__ghostplayBare", {value: %b});' % settings
        return Response(source + bundle(_SCRIPT), headers={"Cache-Control": "no-store"}, mimetype="text/javascript")

    def _ask_game(self, request: Request) -> Response:
        # The browser's cookies are those of the whole host: they include the one that admitted it, and old ones.
        pairs = (pair.strip().partition("=") for pair in request.headers.get("Cookie", "").split(";"))
        held = {name: value for name, _, value in pairs if name and not name.startswith("ghostplay-")}
        starting = self._cookies
        line = "; ".join(f"{name}={value}" for name, value in (held if starting is None else _raw(starting)).items())
        request.environ.update(HTTP_COOKIE=line, HTTP_ACCEPT_ENCODING="identity")
        response = Response.from_app(self._game, request.environ)
        is_page = "xhtml" in request.headers.get("Accept", "")
        if is_page and (detour := reopened_stage(request, response)):
            response.close()
            return detour
        lines = [_COOKIE_LIMITS.sub("", line) for line in response.headers.getlist("Set-Cookie")]
        if is_page and starting is not None:
            self._cookies = None
            lines[:0] = [f"{name}=; Path=/; Max-Age=0" for name in (*held, _PAGE_COOKIE) if name not in starting]
            lines[:0] = [f"{name}={value}; Path=/" for name, value in _raw(starting).items()]
        response.headers.setlist("Set-Cookie", lines)
        for name in _DROPPED:
            del response.headers[name]
        if is_page and response.mimetype == "text/html":
            _add_reporter(response, request.host)
        # A worker takes its policy from its own script.
        response.headers.add(_POLICY, policy(self._config.network, request.host))
        if not self._calls_out:
            response.headers.add(_POLICY, "connect-src 'self' data: blob:")
        response.headers["Cache-Control"] = "no-store"
        return response


def _raw(cookies: dict[str, str]) -> dict[str, str]:
    """As WSGI carries a header."""
    return {name: re.sub(r"[\r\n]", "", value).encode().decode("latin-1") for name, value in cookies.items()}


def _add_reporter(response: Response, host: str) -> None:
    """The page's own policies move behind it, since as headers they would apply to it too."""
    policies = [part for header in response.headers.getlist(_POLICY) for part in header.split(",")]
    tags = f'<script src="{_REPORTER}"></script>' + "".join(
        f'<meta http-equiv="{_POLICY}" content="{html.escape(admit_runtime(part, host, {}))}">' for part in policies
    )
    page = decoded(response)
    start = _DOCTYPE.match(page).end()  # type: ignore[union-attr]
    response.set_data(page[:start] + tags.encode("ascii", "xmlcharrefreplace") + page[start:])
    for name in (_POLICY, "Content-Encoding"):
        del response.headers[name]
