"""Finds the credentials in a text, be it JSON, a form, markup or prose, and masks them where they stand."""

import base64
import json
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from ghostplay.trace.secrets import rule
from ghostplay.trace.secrets.known import KnownSecrets
from ghostplay.trace.secrets.rule import NAMELESS, Name

# How far texts are unwrapped: JSON in a string, in a query, in a string.
_DEEPEST = 5
_MAY_HOLD = re.compile(r"[\"'=<@%]|eyJ|Bearer |[\w.-]{20}|-----")
# JSON is read token by token, as it may follow a prefix, as Socket.IO's does, or be cut short.
_JSON_START = re.compile(r'\{\s*+"|\[\s*+["{\[]')
_JSON_TOKEN = re.compile(
    r'"(?P<text>(?:[^"\\]++|\\.)*+)(?:"(?P<colon>\s*+:)?)?|(?P<open>[{\[])|(?P<close>[}\]])'
    r"|(?<![\w.+])(?P<number>\d{4,}+)(?![\w.])",
    re.DOTALL,
)
_PAIR = re.compile(
    r"<(?P<tag>[\w:.-]{1,64}+)[^<>]{0,200}+>(?P<content>[^<]++)(?=</)"
    r"|(?<![\w.%\[\]-])(?P<name>[\w.%\[\]-]{1,64}+)"
    r"""(?:["']? ?[:=] ?(?P<quote>["'])(?P<quoted>[^"'\n]++)(?=(?P=quote))|=(?P<bare>[^&\s"'<>;#]++))"""
)


@dataclass
class _Container:
    name: Name
    is_list: bool
    member: str = ""
    label: str = ""
    """What an object such as {"name": "token", "value": …} calls its value."""

    def name_of_value(self) -> Name:
        if self.is_list:
            return self.name
        name = rule.read_name(self.member, self.name)
        return max(name, rule.read_name(self.label)) if self.label and self.member.lower() == "value" else name


class Search:
    def __init__(self, known: KnownSecrets) -> None:
        self._known = known

    def mask(self, text: str, name: Name = NAMELESS, depth: int = 0) -> str:
        """What is found becomes known. `name` is the one that the whole text goes by."""
        if name.hint and not _JSON_START.match(text):
            secret = rule.without_scheme(text)
            if rule.is_credential(name, secret) and not rule.WEB_TOKEN.fullmatch(secret):
                return text.removesuffix(secret) + self._known.mask_for(secret)
        if depth > _DEEPEST or not _MAY_HOLD.search(text):
            return text
        parts, done = [], 0
        while found := _JSON_START.search(text, done):
            parts.append(self._mask_prose(text[done : found.start()], depth))
            masked, done = self._mask_json(text, found.start(), name, depth)
            parts.append(masked)
        return "".join([*parts, self._mask_prose(text[done:], depth)])

    def _mask_json(self, text: str, done: int, name: Name, depth: int) -> tuple[str, int]:
        """The masked value that starts at `done`, and where it ends."""
        parts, end = [], len(text)
        within = [_Container(name, is_list=True)]
        for token in _JSON_TOKEN.finditer(text, done):
            inner = within[-1]
            if token["open"]:
                name = inner.name_of_value()
                is_item = inner.is_list and len(within) > 1 and token["open"] == "{"
                within.append(_Container(rule.listed(name) if is_item else name, token["open"] == "["))
            elif token["close"]:
                within.pop()
                if len(within) == 1:
                    end = token.end()
                    break
            elif (masked := self._mask_scalar(token, inner, depth)) is not None:
                start, stop = token.span("number" if token["number"] else "text")
                parts += [text[done:start], masked]
                done = stop
        return "".join([*parts, text[done:end]]), end

    def _mask_scalar(self, token: re.Match[str], inner: _Container, depth: int) -> str | None:
        if number := token["number"]:
            is_secret = rule.is_credential(inner.name_of_value(), number)
            return self._known.mask_for(number, is_number=True) if is_secret else None
        value = _unescaped(token["text"])
        masked = self.mask(value, NAMELESS if token["colon"] else inner.name_of_value(), depth + 1)
        if token["colon"]:
            inner.member = value
        elif inner.member.lower() in ("name", "key"):
            inner.label = value
        return None if masked == value else json.dumps(masked, ensure_ascii=token["text"].isascii())[1:-1]

    def _mask_prose(self, text: str, depth: int) -> str:
        text = _PAIR.sub(lambda found: self._mask_pair(found, depth), text)
        return rule.SHAPES.sub(lambda found: self._mask_shape(found, depth), text)

    def _mask_pair(self, found: re.Match[str], depth: int) -> str:
        written = found["content"] or found["quoted"] or found["bare"]
        value = unquote(written) if found["bare"] else written
        name = rule.read_parameter(unquote(found["name"])) if found["bare"] else None
        masked = self.mask(value, name or rule.read_name(found["tag"] or found["name"]), depth + 1)
        if masked == value:
            return found[0]
        return found[0].removesuffix(written) + (masked if value == written else quote(masked, safe="*"))

    def _mask_shape(self, found: re.Match[str], depth: int) -> str:
        secret = found[found.lastgroup or 0]
        token = rule.WEB_TOKEN.fullmatch(secret)
        mask = self._mask_web_token(token, depth) if token else self._known.mask_for(secret)
        return found[0].removesuffix(secret) + mask

    def _mask_web_token(self, token: re.Match[str], depth: int) -> str:
        """Without its signature such a token opens nothing, and the game can still read its harmless claims."""
        head, body, signature = token.groups()
        try:
            claims = base64.urlsafe_b64decode(body + "==").decode()
        except ValueError:
            return self._known.mask_for(token[0])
        if (masked := self._known.remove(self.mask(claims, depth=depth + 1))) != claims:
            body = base64.urlsafe_b64encode(masked.encode()).decode().rstrip("=")
        return self._known.add(token[0], f"{head}.{body}.{self._known.mask_for(signature)}")


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False)) if "\\" in text else text
    except ValueError:
        return text
