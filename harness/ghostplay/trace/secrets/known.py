"""The secrets that have shown themselves, and the mask that stands for each wherever it comes again."""

import base64
import html
import json
import re
from collections import Counter
from collections.abc import Callable
from itertools import compress, count
from urllib.parse import quote, quote_plus

from ghostplay.trace.secrets.rule import EMAIL, SHORTEST

MASK = "*"
_HEAD = 4
_IS_MASK = re.compile(r".*\*\*\*.*|\*+|[^@]*@[x.-]+|10{3,}\d?\d?", re.DOTALL)


def _in_json(text: str) -> str:
    return json.dumps(text)[1:-1]


_SPELLINGS: tuple[Callable[[str], str], ...] = (
    _in_json,
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: _in_json(text).replace("/", r"\/"),
    lambda text: _in_json(_in_json(text)),
    lambda text: quote_plus(text, safe="*", errors="replace").replace("~", "%7E"),
    lambda text: quote(text, safe="*", errors="replace"),
    lambda text: quote(text, safe="!'()*", errors="replace"),
    lambda text: quote(text, safe="!'()*$&+,/:;=@", errors="replace"),
    lambda text: base64.b64encode(text.encode(errors="replace")).decode(),
    html.escape,
)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


class KnownSecrets:
    def __init__(self) -> None:
        self._masks: dict[str, str] = {}
        """By each spelling that an answer or a URL may give a secret."""
        self._lengths: dict[tuple[str, ...], list[int]] = {}
        """Of the spellings that begin with these characters, longest first."""
        self._uses: Counter[str] = Counter()

    def add(self, secret: str, mask: str) -> str:
        """Returns the mask that holds, which is the first one given."""
        if secret in self._masks:
            return self._masks[secret]
        self._uses[mask] += 1
        # Masking every "guest" or "true" would spoil the game's data.
        if mask != secret and (len(secret) >= SHORTEST or (len(secret) >= _HEAD and not secret.isalpha())):
            for spelling, masked in [(secret, mask), *((spell(secret), spell(mask)) for spell in _SPELLINGS)]:
                self._masks.setdefault(spelling, masked)
                lengths = self._lengths.setdefault(tuple(spelling[:_HEAD]), [])
                if len(spelling) not in lengths:
                    lengths[:] = sorted([*lengths, len(spelling)], reverse=True)
        return mask

    def mask_for(self, secret: str, is_number: bool = False) -> str:
        """Of the same length and kind. Masks are numbered, since a game may tell its players apart by such values."""
        if secret in self._masks and not is_number:
            return self._masks[secret]
        if _IS_MASK.fullmatch(secret):
            return secret
        if is_number:
            plain = "1".ljust(len(secret), "0")
            known = self._masks.get(secret, "")
            if known or len(secret) < SHORTEST:
                return known if known.isdecimal() else plain
            mask = plain[: -len(number := str(self._uses[plain]))] + number
        elif len(secret) < SHORTEST:
            return MASK * len(secret)
        else:
            # An address must still pass a form's check.
            plain = re.sub(r"[^@.+-]", "x", secret) if EMAIL.fullmatch(secret) else MASK * len(secret)
            number = str(self._uses[plain] or "")
            room = plain.index("@") if "@" in plain else len(plain) - 3
            start = int("@" not in plain)
            mask = plain[:start] + number + plain[start + len(number) :] if len(number) <= room else plain
        self._uses[plain] += mask != plain
        return self.add(secret, mask)

    def remove(self, text: str, measure: Callable[[str], int] | None = None) -> str:
        """One pass, however many secrets there are. By `measure`, if given, the text keeps its length."""
        if not self._lengths:
            return text
        parts, done = [], 0
        heads = zip(*(text[skip:] for skip in range(_HEAD)), strict=False)
        for start in compress(count(), map(self._lengths.__contains__, heads)):
            if start < done:
                continue
            for length in self._lengths[tuple(text[start : start + _HEAD])]:
                found = text[start : start + length]
                if found in self._masks and (mask := self._mask_at(text, start, found)):
                    parts += [text[done:start], mask.ljust(measure(found), MASK) if measure else mask]
                    done = start + len(found)
                    break
        return "".join([*parts, text[done:]])

    def _mask_at(self, text: str, start: int, found: str) -> str | None:
        """Nothing where a short secret or a number is by chance a part of something longer."""
        before, after = text[max(0, start - 40) : start], text[start + len(found) : start + len(found) + 40]
        mask = self._masks[found]
        if len(found) < SHORTEST and (before[-1:].isalnum() or after[:1].isalnum()):
            return None
        if not re.fullmatch(r"-?[\d.]+", found):
            return mask
        if re.search(r"\d\.?$", before) or re.match(r"\.?\d|[eE][-+]?\d+[,}\]]", after):
            return None
        is_json_number = re.search(r"[:,\[]\s*-?$", before) and re.match(r"\s*[,}\]]", after)
        return "1".ljust(len(found), "0") if is_json_number and not mask.isdecimal() else mask
