"""One run's cookies from the game's server. The browser gets none, so nothing passes from one run to the next."""

import json
import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from werkzeug import Request, Response
from werkzeug.http import parse_cookie, parse_date

from ghostplay.trace.secrets import SHORTEST, is_secret_cookie

# What `runtime/sources/storage/cookies.js` sends for a request that the game made without credentials.
_OMIT = "?"


def _spellings(value: str) -> set[str]:
    """A server may quote or escape a cookie's value, and repeat it plain. A short one would be found by chance."""
    return {text for text in (value, unquote(value), *parse_cookie(f"_={value}").values()) if len(text) >= SHORTEST}


def _deletes(attributes: Mapping[str, str]) -> bool:
    """The game's clock is not the server's, so only a date from the last century counts as past."""
    if age := attributes.get("max-age"):
        return age.startswith("-") or not age.strip("0")
    expires = parse_date(attributes.get("expires"))
    return expires is not None and expires.year < 2000


class CookieJar:
    def __init__(self, starting: dict[str, str]) -> None:
        self.starting = starting
        self.credentials = frozenset[str]()
        """Values that must not reach a trace, should an answer repeat them."""
        for name, value in starting.items():
            if is_secret_cookie(name, value):
                self.credentials |= _spellings(value)
        self._visible = dict(starting)
        self._http_only: dict[str, str] = {}
        self._in_page = dict(starting)
        self._untold: list[str] = []

    def follow_page(self, encoded: str) -> None:
        """Take over what scripts have changed. The page knows nothing of a cookie that came with an image."""
        now = dict(pair.partition("=")[::2] for pair in unquote(encoded).split("; ") if pair)
        kept = {name: value for name, value in self._visible.items() if name in now or name not in self._in_page}
        self._visible = kept | dict(pair for pair in now.items() if pair not in self._in_page.items())
        self._in_page = now
        # A script may keep any of the game's data in a cookie, so here the name alone tells.
        for name in filter(is_secret_cookie, now):
            self.credentials |= _spellings(now[name])

    def attach(self, request: Request) -> None:
        request.environ.pop("HTTP_COOKIE", None)
        from_page = request.environ.pop("HTTP_X_GHOSTPLAY_COOKIE", None)
        if from_page == _OMIT:
            return
        if from_page is not None:
            self.follow_page(from_page)
        if cookies := self._visible | self._http_only:
            line = "; ".join(f"{name}={value}" for name, value in cookies.items())
            request.environ["HTTP_COOKIE"] = re.sub(r"[\r\n]", "", line).encode().decode("latin-1")

    def take(self, response: Response) -> list[str]:
        """Move the response's cookies into the jar. Returns the Set-Cookie lines that scripts may now see."""
        for line in response.headers.getlist("Set-Cookie"):
            pair, _, rest = line.partition(";")
            # A browser sends a value back as it came, with the quotes and escapes that a parser would remove.
            name, _, value = (part.strip() for part in pair.partition("="))
            # A cookie parser would drop a date, for its spaces.
            parts = parse_qsl(rest.lower(), keep_blank_values=True, separator=";")
            attributes = {key.strip(): text.strip() for key, text in parts}
            http_only = "httponly" in attributes
            if http_only or is_secret_cookie(name, value):
                self.credentials |= _spellings(value)
            if _deletes(attributes):
                self._http_only.pop(name, None)
                self._visible.pop(name, None)
            else:
                (self._http_only if http_only else self._visible)[name] = value
            if not http_only:
                self._untold.append(line)
        del response.headers["Set-Cookie"]
        # No script sees a redirect, so its cookies go with the answer that follows.
        if not self._untold or 300 <= response.status_code < 400:
            return []
        lines, self._untold = self._untold, []
        response.headers["X-Ghostplay-Cookies"] = json.dumps(lines)
        return lines
