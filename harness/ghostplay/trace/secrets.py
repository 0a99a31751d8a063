"""Keeps credentials out of a trace. The page masks password fields itself; this masks what servers send back."""

import base64
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from ghostplay.trace.schema import Event

MASK = "*"
_PASSWORD = r"password|passwd|passphrase|pwd"
_NAME = (
    rf"[\w-]{{0,40}}?(?:{_PASSWORD}|token|secret|api[_-]?key|credential|session(?:[_-]?id)?|authorization|cookie|jwt)"
)
# A JSON member, perhaps of JSON within a string, or a form field.
_NAMED = re.compile(
    rf"""("(?:{_NAME}|sid|auth)"\s*:\s*")((?:[^"\\]|\\.)+)|(\\"{_NAME}\\"\s*:\s*\\")([^"\\]+)"""
    rf"""|((?:^|[?&#])(?:{_NAME}|sid|auth)=)([^&\s"]+)""",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(rf"{_NAME}|auth|sess|csrf|xsrf|\bsid\b", re.IGNORECASE)
# Without its signature such a token opens nothing, and the game can still read its claims.
_WEB_TOKEN = re.compile(r"(\beyJ[\w-]{8,}\.[\w-]{8,}\.)([\w*-]+)")
# A shorter text is more likely the game's data, as in {"token": "X"} or {"secret": "crane"}.
_SHORTEST = 6
_SCRUBBED = ("request", "response", "socket", "navigate", "popstate")


def is_credential(name: str, value: str) -> bool:
    """Of a cookie. One that holds a plain word or number, such as the player's name, may also be the game's data."""
    return bool(_SECRET_NAME.search(name)) or (len(value) >= 8 and not re.fullmatch(r"[A-Za-z][a-z]*|\d+", value))


class Scrubber:
    def __init__(self) -> None:
        self.masked = False
        """Whether the trace now differs from what the game really received."""
        self._known: set[str] = set()

    def learn(self, secrets: Iterable[str]) -> None:
        """From now on these are masked wherever they stand, in each spelling that an answer or a URL may give them."""
        for secret in secrets:
            if len(secret) >= _SHORTEST and secret not in self._known and not _WEB_TOKEN.fullmatch(secret):
                in_json = (json.dumps(secret, ensure_ascii=plain)[1:-1] for plain in (True, False))
                in_form = quote_plus(secret, safe="*").replace("~", "%7E")
                self._known |= {secret, *in_json, in_form, quote(secret, safe=""), quote(secret, safe="!'()*")}

    def learn_named(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Learn each value that its name or shape shows to be a secret."""
        self.learn(value for name, value in pairs if is_credential(name, value))

    def scrub(self, events: Iterable[Event]) -> bool:
        """Mask in place. Returns whether anything changed."""
        changed = False
        for event in events:
            if event.type in _SCRUBBED:
                before = (event.data, event.url, event.base64, event.headers, event.cookies, event.related)
                self._scrub(event)
                changed |= before != (event.data, event.url, event.base64, event.headers, event.cookies, event.related)
        self.masked |= changed
        return changed

    def _scrub(self, event: Event) -> None:
        if event.headers:
            named = (value for name, value in event.headers.items() if _SECRET_NAME.search(name))
            self.learn(value.rpartition(" ")[2] for value in named)
            event.headers = {name: self._mask(value) for name, value in event.headers.items()}
        if event.cookies:
            event.cookies = tuple(re.sub(r"^([^=;]*)=([^;]*)", _mask_cookie, line) for line in event.cookies)
        event.data = event.data and self._mask(event.data)
        event.url = event.url and self._mask(event.url)
        event.related = event.related and self._mask(event.related)
        if event.base64:
            text = base64.b64decode(event.base64).decode("latin-1")
            event.base64 = base64.b64encode(self._mask(text).encode("latin-1")).decode()

    def _mask(self, text: str) -> str:
        text = _WEB_TOKEN.sub(lambda found: found[1] + MASK * len(found[2]), text)
        text = _NAMED.sub(self._mask_named, text)
        for secret in sorted((secret for secret in self._known if secret in text), key=len, reverse=True):
            text = text.replace(secret, MASK * len(secret))
        return text

    def _mask_named(self, found: re.Match[str]) -> str:
        name, secret = (group for group in found.groups() if group)
        is_data = len(secret) < _SHORTEST and not re.search(_PASSWORD, name, re.IGNORECASE)
        if is_data or _WEB_TOKEN.fullmatch(secret):
            return found[0]
        self.learn([secret])
        return name + MASK * len(secret)


def _mask_cookie(found: re.Match[str]) -> str:
    name, value = found.groups()
    return f"{name}={MASK * len(value)}" if len(value) >= _SHORTEST or is_credential(name, value) else found[0]
