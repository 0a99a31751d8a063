"""Answers a request for one of the game's own URLs, with the runtime put in."""

import hashlib
import html
import io
import re
import zlib
from urllib.parse import quote, urljoin

import msgspec
import urllib3
from werkzeug import Request, Response

from ghostplay.server import bundle, network
from ghostplay.server.arrivals import PART_BYTES, Load
from ghostplay.server.failed_files import note_failed_file
from ghostplay.server.isolation import EMBEDDER_POLICY, reopened_stage
from ghostplay.server.rewriting.edits import edited
from ghostplay.server.rewriting.pages import ascii_compatible, declared_charset, page_edits
from ghostplay.server.rewriting.positions import script_shifts, shifts_of
from ghostplay.server.session import Session
from ghostplay.server.source import note_served
from ghostplay.server.still_images import stop_animation

RUNTIME_PATH = bundle.RUNTIME_PATH
_WORKER = re.compile(r"[?&]__ghostplay=(classic|module)$")
_COOKIE_ROOM = 2048
# Headers that would keep the game out of the stage's frame, outlive the run, or demand the hashes of rewritten scripts.
_DROPPED = (
    "X-Frame-Options",
    "Strict-Transport-Security",
    "Clear-Site-Data",
    "Content-Security-Policy-Report-Only",
    "Integrity-Policy",
)


def answer(request: Request, session: Session) -> Response:
    if worker := _WORKER.search(request.environ["RAW_URI"]):
        session.observation.has_workers = True
        return _worker_script(request, request.environ["RAW_URI"][: worker.start()], worker[1], session)
    # Only a navigation asks for XHTML.
    is_page = "xhtml" in request.headers.get("Accept", "")
    known = session.files.get(request.full_path)
    # A page holds this run's settings, and a file that was never seen whole has no digest yet.
    # The game's server knows nothing of probes, so it cannot say if the browser's copy of a script has them.
    cached = request.headers.get("If-None-Match")
    is_restyled = bool(session.options.plain_font) and request.path.lower().endswith(".svg")
    if is_page or known is None or is_restyled or (session.rewriter.has_probes and not known):
        request.environ.pop("HTTP_IF_NONE_MATCH", None)
    # A date counts whole seconds, within which a file may have been built again.
    request.environ.pop("HTTP_IF_MODIFIED_SINCE", None)
    request.environ["HTTP_ACCEPT_ENCODING"] = "identity"
    session.cookies.attach(request)
    load = session.arrivals.begin(request)
    if is_page and session.held_page:
        response, session.held_page = session.held_page, None
    else:
        response = _ask_game(request, session, load)
    if is_page and (detour := reopened_stage(request, response)):
        session.held_page = response
        return detour
    cookies = session.cookies.take(response)
    for name in _DROPPED:
        del response.headers[name]
    response.headers["Cache-Control"] = "no-store" if is_page else "no-cache"
    kind = response.mimetype or ""
    if changed := session.answers.changed(request, response):
        session.observation.untamed.add(changed)
    note_served(request, response, is_page, session.files, session.observation)
    has_failed = note_failed_file(request, response, session.observation)
    if is_page:
        session.opened(request.path, response)
        session.has_embedder_policy |= EMBEDDER_POLICY in response.headers
    if is_page and kind == "text/html" and not 300 <= response.status_code < 400:
        _add_runtime(request, response, session, cookies)
    elif has_failed:
        # Otherwise the next run would get a 304, which does not show the failure.
        session.files.pop(request.full_path, None)
    elif response.status_code == 200:
        if kind.endswith("script"):
            _rewrite_script(request, response, session)
        is_image = kind.startswith(("image/", "font/")) or kind == "application/octet-stream"
        known = hashlib.sha1(request.path.encode() + response.get_data()).hexdigest()[:12] if is_image else ""
        session.files[request.full_path] = known
        if is_image and not session.is_recording and stop_animation(request, response):
            session.observation.traits.add("newly-painted")
        if is_restyled:
            _set_font(response, session.options.plain_font)
        if session.rewriter.has_probes and kind.endswith("script"):
            response.set_etag(f"probed-{zlib.crc32(response.get_data()):08x}-{response.content_length}")
            if cached == response.headers["ETag"]:
                response = Response(status=304, headers=response.headers)
    elif response.location:
        session.positions.redirected(
            _target(request), urljoin(request.url, response.location).removeprefix(request.host_url[:-1])
        )
    if known:
        session.observation.assets.add(known)
    # On a slow network it is the browser that takes its time.
    if response.is_sequence and (response.content_length or 0) > PART_BYTES:
        load.watch(response)
    return response


def _target(request: Request) -> str:
    return str(request.environ["RAW_URI"])


def _add_runtime(request: Request, response: Response, session: Session, cookies: list[str]) -> None:
    boot, news = (html.escape(msgspec.json.encode(value).decode()) for value in (session.boot(cookies), cookies))
    # A stack does not say which load of a URL it is from, so the tag is as long in each, whatever cookies came.
    padding = " " * (-len(news) % _COOKIE_ROOM)
    # Runs with other options must give the same stacks, so there the page's first line goes on in a fixed column.
    padding += "\n" * session.rewriter.has_probes
    tag = f'<script src="{RUNTIME_PATH}" data-boot="{boot}"{padding}></script>'
    page = ascii_compatible(response.get_data())
    rewrite = session.rewriter.for_file(_target(request), page)
    edits = page_edits(page, tag, response.headers.getlist("Content-Security-Policy"), request.host, rewrite)
    charset = response.mimetype_params.get("charset") or declared_charset(page)
    session.positions.charsets[request.host_url[:-1] + _target(request)] = charset
    session.positions.served(_target(request), shifts_of(page, edits, charset))
    response.set_data(edited(page, edits))
    response.headers["Content-Security-Policy"] = network.policy(session.config.network, request.host)


def _rewrite_script(request: Request, response: Response, session: Session) -> None:
    source, charset = response.get_data(), response.mimetype_params.get("charset")
    # A classic script that names no encoding is read in its page's.
    if not charset and request.headers.get("Sec-Fetch-Mode") == "no-cors":
        charset = session.positions.charsets.get(request.referrer or "")
    edits = session.rewriter.for_file(_target(request), source)(source, False)
    session.positions.served(_target(request), script_shifts(source, tuple(edits), charset))
    response.set_data(edited(source, edits))


def _set_font(svg: Response, font: str) -> None:
    """No sheet of the page reaches into an image. The browser must not keep it for a run with the game's own fonts."""
    start, tag, end = svg.get_data().rpartition(b"</svg>")
    svg.set_data(start + f"<style>*{{{font}}}</style>".encode() * bool(tag) + tag + end)
    svg.headers["Cache-Control"] = "no-store"


def _ask_game(request: Request, session: Session, load: Load) -> Response:
    """Its answer, with any compression undone."""
    try:
        response = Response.from_app(session.game, request.environ)
        load.follow(response)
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


def _worker_script(request: Request, target: str, kind: str, session: Session) -> Response:
    """It has the worker's own path, so that the worker's relative URLs still hold."""
    source = bundle.worker_script(kind, RUNTIME_PATH, quote("/" + target.lstrip("/"), safe="/?&=%+,;:@"))
    headers = {"Content-Security-Policy": network.policy(session.config.network, request.host)}
    # It stands in for the game's script, so a browser must accept or refuse it as it would that one.
    if session.has_embedder_policy:
        own = Request(request.environ | {"RAW_URI": target, "QUERY_STRING": target.partition("?")[2]})
        session.cookies.attach(own)
        with _ask_game(own, session, session.arrivals.begin(own)) as script:
            headers |= {name: value for name, value in script.headers if name.title() == EMBEDDER_POLICY}
    return Response(source, headers=headers, mimetype="text/javascript")
