"""Notes the game's files that do not load. The page hears nothing of some, such as a background in a style sheet."""

import re
import threading

from werkzeug import Request, Response

from ghostplay.protocol.observation import Fact, Observation

_FACTS = "failed files"
_MOST = 100
# A browser asks for these by itself, if at all.
_UNASKED = re.compile(r"/(favicon|apple-touch-icon)[^/]*$|\.map$|\.webmanifest$|^/\.well-known/")
_NO_FILE = re.compile(r"/api/|/[^/.]*$|\.(php|aspx?|jsp|cgi)$")
_NEVER_A_PAGE = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|svg|ktx2?|json|atlas|m?js|css|wasm|bin|glb|gltf|ogg|mp[34]|m4a|wav|webm|[ot]tf|woff2?)$"
)
_lock = threading.Lock()


def note_failed_file(request: Request, response: Response, run: Observation) -> bool:
    """Returns whether it failed. The server does not know the page's frame, so each fact has the first."""
    reason = _reason(request, response)
    with _lock:
        known = run.facts.setdefault(_FACTS, [])
        if reason and len(known) < _MOST and all(fact.subject != request.path for fact in known):
            facts = [*known, Fact(_FACTS, 1, request.path, reason)]
            run.facts[_FACTS] = sorted(facts, key=lambda fact: fact.subject)
    return bool(reason)


def _reason(request: Request, response: Response) -> str | None:
    is_call = request.headers.get("Sec-Fetch-Dest", "empty") == "empty" and _NO_FILE.search(request.path)
    if request.method not in ("GET", "HEAD") or is_call or _UNASKED.search(request.path):
        return None
    # 416 answers a player that asks for a range beyond the end.
    if response.status_code >= 400 and response.status_code != 416:
        return str(response.status_code)
    # Many dev servers answer with the game's page for any file that they lack.
    if response.status_code == 200 and response.mimetype == "text/html" and _NEVER_A_PAGE.search(request.path):
        start = response.get_data()[:100].lstrip().lower() if response.is_sequence else b""
        return "a page came instead" if start.startswith((b"<!doctype html", b"<html")) else None
    return None
