"""Keeps secrets out of the facts that a run reports, and so out of goldens and reports."""

import json
import re
from functools import lru_cache
from typing import Any

from ghostplay.config.schema import Config
from ghostplay.protocol.observation import Fact
from ghostplay.server.cookies import CookieJar
from ghostplay.trace.secrets import OutgoingMasks, is_secret_cookie
from ghostplay.trace.secrets.rule import read_name

# JSON whose texts, but for the names of members, are too short and too plain to be a secret by their shape.
_PLAIN_JSON = re.compile(r'(?:"[\w ]*+":|"\w{0,19}+"|[\[\]{}:,\d.-]++|true|false|null)*+')
_MEMBER = re.compile(r'"([\w ]*+)":')


class FactMasks:
    def __init__(self, config: Config, cookies: CookieJar) -> None:
        self._keeps_secrets = config.game.keep_secrets
        # The jar learns of later cookies in real time, which would mask a fact in one replay and not in the next.
        self._masks = OutgoingMasks(cookies.credentials)
        self._may_know_secrets = bool(cookies.credentials)

    def mask(self, facts: list[Fact]) -> list[Fact]:
        return facts if self._keeps_secrets else [self._masked(fact) for fact in facts]

    def _masked(self, fact: Fact) -> Fact:
        if not self._may_know_secrets and _is_plain(fact):
            return fact
        value = self._outlines(fact) if fact.oracle in ("requests", "storage") else self._masks.text(fact.value)
        masked = Fact(fact.oracle, fact.frame, self._masks.text(fact.subject), value)
        self._may_know_secrets |= masked != fact
        return masked

    def _outlines(self, fact: Fact) -> str:
        """See `runtime/oracles/data/budget.js`."""
        told = json.loads(fact.value)
        if isinstance(told, dict):
            told["fields"] = [self._masks.text(path) for path in told["fields"]]
        elif fact.oracle == "requests":
            told = [self._call(call) for call in told]
        else:
            told = [self._saved(value, fact.subject) for value in told]
        return json.dumps(told, ensure_ascii=False, separators=(",", ":"))

    def _call(self, call: dict[str, Any]) -> Any:
        for part in ("query", "body") if call.get("encoding") == "form" else ("query",):
            if part in call:
                call[part] = {name: self._masks.parameter(value, name) for name, value in call[part].items()}
        return self._masks.value(call)

    def _saved(self, value: Any, subject: str) -> Any:
        name = subject.removeprefix("sessionStorage.").removeprefix("cookie.")
        if subject.startswith("cookie.") and isinstance(value, str) and is_secret_cookie(name):
            name = "credential"
        return self._masks.value(value, name)


def _is_plain(fact: Fact) -> bool:
    """Whether a search would surely find nothing new. Sounds and saves come by the thousand, and a search is slow."""
    return (
        fact.oracle in ("sound", "storage")
        and not fact.subject.startswith("cookie.")
        and bool(_PLAIN_JSON.fullmatch(fact.value))
        and all(map(_is_plain_name, (fact.subject.removeprefix("sessionStorage."), *_MEMBER.findall(fact.value))))
    )


@lru_cache(maxsize=4096)
def _is_plain_name(name: str) -> bool:
    """A `value` may go by what another member says, as in {"name": "token", "value": …}."""
    return name.lower() != "value" and not read_name(name).hint and OutgoingMasks(()).text(name) == name
