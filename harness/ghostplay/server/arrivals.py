"""Tells loads that are getting on from polls and streams, which may go on while the page is stuck."""

from collections.abc import Callable, Iterable, Iterator

from werkzeug import Request, Response
from werkzeug.wsgi import ClosingIterator

ON_BYTES = "ghostplay.on_bytes"
"""In a request's environ: what an app that reads a whole answer before it gives any calls with each part's size."""
PART_BYTES = 1 << 16
_FILES = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript", "application/javascript")


class Arrivals:
    def __init__(self, note_progress: Callable[[], None]) -> None:
        self._note_progress = note_progress
        self._seen: set[str] = set()

    def forget(self) -> None:
        """The page has got on, and may have reason to load the same again."""
        self._seen.clear()

    def begin(self, request: Request) -> "Load":
        return Load(request, self._seen, self._note_progress)


class Load:
    """It is progress only if it is the first of its address."""

    def __init__(self, request: Request, seen: set[str], note_progress: Callable[[], None]) -> None:
        self._request, self._seen, self._note_progress = request, seen, note_progress
        self._counts = request.method == "GET" and request.path not in seen
        self._has_end = False
        self._bytes = 0
        request.environ[ON_BYTES] = self._add

    def follow(self, response: Response) -> None:
        """Watch the game's answer come."""
        request, kind = self._request, response.mimetype or ""
        # A query may pick one of many images, whereas a poll varies it only to get past caches.
        is_file = kind.startswith(_FILES) or response.status_code == 304
        address = request.full_path if is_file else request.path
        is_stream = kind in ("text/event-stream", "multipart/x-mixed-replace")
        self._counts = request.method == "GET" and not is_stream and address not in self._seen
        self._seen.add(address)
        self._has_end = response.content_length is not None
        if self._counts:
            self._note_progress()
        self.watch(response)

    def watch(self, response: Response) -> None:
        """Note each part of the body as it is taken."""
        body = response.response
        response.response = ClosingIterator(self._parts(response.iter_encoded()), getattr(body, "close", None))

    def _parts(self, body: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in body:
            # An empty chunk sends a stream's headers on their way.
            for start in range(0, len(chunk) or 1, PART_BYTES):
                self._add(len(part := chunk[start : start + PART_BYTES]))
                yield part

    def _add(self, size: int) -> None:
        self._bytes += size
        # What trickles in with no length may be a stream that never ends.
        if self._counts and self._bytes >= (1 if self._has_end else PART_BYTES):
            self._bytes = 0
            self._note_progress()
