"""Masks what a replay tells of the game. Nothing is played back from it, so a mask need not keep its length."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ghostplay.trace.secrets import rule
from ghostplay.trace.secrets.known import MASK, KnownSecrets
from ghostplay.trace.secrets.search import Search

_MASKS = re.compile(r"\*\d*\*{2,}")


class OutgoingMasks:
    """What it gives depends only on the secrets that it starts with, and on the texts so far in their order."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._known = KnownSecrets()
        self._search = Search(self._known)
        for secret in sorted(secrets):
            self._known.add(secret, MASK * len(secret))

    def text(self, text: str, name: rule.Name = rule.NAMELESS) -> str:
        """All masks are alike, so that a key may be exchanged for a longer one."""
        masked = self._known.remove(self._search.mask(text, name))
        return text if masked == text else _MASKS.sub(MASK * 3, masked)

    def value(self, value: Any, name: str = "") -> Any:
        """For JSON that goes by `name`."""
        text = json.dumps({name: value}, ensure_ascii=False, separators=(",", ":"))
        if (masked := self.text(text)) == text:
            return value
        try:
            return json.loads(masked).popitem()[1]
        except ValueError:
            # A secret that holds JSON's own signs has taken them with it.
            return masked

    def parameter(self, value: Any, name: str) -> Any:
        """Of a query or a form."""
        if isinstance(value, list):
            return [self.parameter(item, name) for item in value]
        return self.text(value, rule.read_parameter(name)) if isinstance(value, str) else value
