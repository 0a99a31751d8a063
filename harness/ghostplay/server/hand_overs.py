"""The server's copy of what a page hands to the next one. The page asks for it if its own is lost."""

import threading
from weakref import WeakKeyDictionary

from ghostplay.server.session import Session

# Seconds. Where the next page has a process of its own, it may start before the last one has gone.
_LATE = 2
_LOST = (
    "The game left its page, and the browser lost what the next page needs to carry the run on. "
    "Ghostplay cannot prepare for a move that it does not see coming, such as one by the browser's own buttons. "
    "Let the game move with a link, `location.reload()` or `location.assign()`."
)


class HandOvers:
    def __init__(self) -> None:
        self._latest: WeakKeyDictionary[Session, dict[int, bytes]] = WeakKeyDictionary()
        self._arrived = threading.Condition()

    def keep(self, session: Session, page: int, text: bytes) -> None:
        with self._arrived:
            if page >= max(self._latest.get(session, [0])):
                self._latest[session] = {page: text}
            self._arrived.notify_all()

    def claim(self, session: Session, page: int) -> bytes | None:
        """What that page left. Without it the run cannot go on, and fails."""
        with self._arrived:
            text = self._arrived.wait_for(lambda: self._latest.get(session, {}).get(page), _LATE)
        if not text:
            session.fail(_LOST)
        return text
