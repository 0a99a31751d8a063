"""What a credential is. Games use many of the same words, so a name says only how little its value needs to show."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

SHORTEST = 6
"""A shorter text is more likely the game's data, as in {"token": "X"}."""


class Hint(IntEnum):
    NONE = 0
    FAINT = 1
    """Such as `key`, or within a `session`. These mostly hold the game's data, so the value must be long and random."""
    ENCLOSED = 2
    """Within something of a secret name. The value must be a text that is not made of words."""
    AMBIGUOUS = 3
    """Such as `token`, which is also a piece on a board. As above, or a long number."""
    CREDENTIAL = 4
    """Such as `accessToken`. Any value that is not short."""
    PASSWORD = 5
    """Any value."""


class Name(NamedTuple):
    hint: Hint = Hint.NONE
    last_word: str = ""


NAMELESS = Name()
_ITEM = "[]"

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These are matched against a name's words, in lower case and joined by spaces.
_PASSWORD = re.compile(r"(pass ?(word|wd|phrase|code)|\b(pwd|t?otp|cv[vc]|pin code|one time code))s?\b")
_CREDENTIAL = re.compile(
    r"\b(access|refresh|id|identity|o?auth|authentication|api|bearer|session|sess|security|client|app|login|entity"
    r"|reset|reconnect|reconnection|device|push|private) ?(token|secret|ticket)s?\b"
    r"|\b(access|o?auth|api|app|session|secret|private|client|signing|encryption|licen[cs]e|subscription) ?keys?\b"
    r"|\b(o?auth|verification|recovery|backup|mfa|device) ?codes?\b|sess(ion)? ?ids?\b"
    r"|\b(credentials?|authorization|jwts?|[cx]srf\w*|sid|code verifier|(seed|recovery) phrase)\b"
)
_AMBIGUOUS = re.compile(
    r"(token|secret|\b(session|sess|o?auth|authentication|bearer|cred|ticket|signature|sig|hmac|cookie))s?$"
)
_PERHAPS_PASSWORD = ("pin", "pass", "pw")
# Under other names, such as `tokens`, a number is a count.
_FEWEST_DIGITS = dict.fromkeys(_PERHAPS_PASSWORD, 4) | dict.fromkeys(("token", "session", "secret", "ticket"), 8)
# A part of that name stands for the whole, as in {"token": {"value": …}} or `token_value`.
_WHOLE = re.compile(r"(id|value|key|code|hash|string|raw|old|new|current|access|refresh)s?")
_WHOLE_SUFFIX = re.compile(r" (value|code|hash|data|string|str|hex|raw|info|result|header)$")
# A name that ends so says something about a credential, or about the game, as `token_type` and `session.seed` do.
_DESCRIBES = re.compile(
    r"\b(type|kind|length|len|size|count|attempt|expires|expiry|expiration|at|in|on|ttl|time|timestamp|date|url|uri"
    r"|endpoint|path|name|username|label|hint|title|text|message|error|description|placeholder|policy|required|status"
    r"|method|provider|scope|region|version|score|seed|level|map|tile|sprite|asset|image|colou?r|checksum|uu?id)s?$"
    r"|\b(level|map|asset|sprite|user|player|item) (id|hash|data|key)s?$|\b(key|time) signature$"
)
_SCHEME = re.compile(r"(?i:bearer|basic|token|digest|key) +(?=\S+$)")
_SEGMENT = re.compile(r"(?:[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{2,15})*|[A-Z]{1,15})?\d{0,2}|\d{1,4}(?:x\d{0,4})?")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]{1,128}")
_NO_WORD = re.compile(r"(?i:[b-df-hj-np-tv-xz]{6}|^[a-f]{6,}\d+$)")
_FILE_SUFFIX = (
    r"(?:png|jpe?g|gif|webp|avif|svg|bmp|ktx|dds|json|xml|atlas|plist|fnt|js|mjs|css|html|wasm|bin|txt|tmx|ogg|mp3|wav"
    r"|webm|glb|gltf|fbx|obj|anim|skel|ttf|otf|woff)"
)
_DATA = re.compile(rf"\s|^\d{{4}}-\d\d-\d\d|^#[\da-fA-F]{{3,8}}$|^-?\d+\.\d+$|^(?:https?|wss?|data):|\.{_FILE_SUFFIX}$")

WEB_TOKEN = re.compile(r"(eyJ[\w-]{8,}+)\.([\w-]{8,}+)\.([\w*-]*+)", re.ASCII)
EMAIL = re.compile(
    rf"[\w.+-]{{1,64}}+@(?!\d+(?:\.\d+)?x\b)(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}(?!{_FILE_SUFFIX}\b)[A-Za-z]{{2,24}}+(?!\.?\w)"
)
SHAPES = re.compile(
    # Each starts where a word does, so that a long word is not tried again from each of its letters.
    rf"(?<![\w-])(?:(?P<token>{WEB_TOKEN.pattern})"
    r"|(?P<key>(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|sb_secret_|GOCSPX-|ya29\.)"
    r"[\w-]{16,}+|(?:sk-|npm_|hf_)(?=[\w-]{0,40}\d)[\w-]{30,}+|SG\.[\w-]{20,}+\.[\w-]{20,}+"
    r"|(?<![+/])(?:AIza[\w-]{35}|A[KS]IA(?!A{8})[A-Z\d]{16})(?![\w+/=-]))"
    r"|Bearer (?P<bearer>(?![A-Z]?[a-z]+\b(?![-.~+/]\w))[\w.~+/=-]{8,}+)"
    r"|[a-z]{2,12}://[^\s/:@\"]{0,64}+:(?P<userinfo>[^\s/@\"]{1,256}+)(?=@)"
    rf"|(?<![.+])(?P<email>{EMAIL.pattern}))"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*+(?P<pem>[\w+/=\s]++)"
)
"""Values that need no name. The group that has matched is the credential."""


@lru_cache(maxsize=4096)
def read_name(text: str, around: Name = NAMELESS) -> Name:
    """`around` is the name of the object that has a member called `text`."""
    words = " ".join(_WORD.findall(text[:200])).lower()
    stem = _WHOLE_SUFFIX.sub("", words)
    last = stem.rpartition(" ")[2]
    # A question, such as a prompt's, may end in any word.
    if text.count(" ") < 2 and _DESCRIBES.search(words) and not words.endswith("sign in"):
        return NAMELESS
    if _PASSWORD.search(words) or re.search(r"\bPIN\b| pin\b", text):
        return Name(Hint.PASSWORD, last)
    if _CREDENTIAL.search(words):
        return Name(Hint.CREDENTIAL, last)
    if around.hint > Hint.ENCLOSED and _WHOLE.fullmatch(words):
        return around
    if _AMBIGUOUS.search(stem) or last in _PERHAPS_PASSWORD:
        return Name(Hint.AMBIGUOUS, last)
    if around.hint < Hint.ENCLOSED or last == "id":
        return Name(Hint.FAINT, last) if last == "key" else NAMELESS
    holds_play = around.last_word in ("session", "sessions", _ITEM) and not _WHOLE.fullmatch(words)
    return Name(Hint.FAINT if holds_play else Hint.ENCLOSED, last)


def read_parameter(text: str) -> Name:
    """Of a header or in a query, where a token or a key is more often an API's."""
    hint, word = read_name(text)
    is_raised = " " not in text and word in ("key", "token", "secret", "session", "auth")
    return Name(max(hint, Hint.AMBIGUOUS if word == "key" else Hint.CREDENTIAL) if is_raised else hint, word)


def listed(name: Name) -> Name:
    """For the objects in a list. Those of `tokens` or `secrets` are things in the game, each with an id."""
    return Name(Hint.ENCLOSED, _ITEM) if name.hint == Hint.AMBIGUOUS else name


def without_scheme(value: str) -> str:
    """A credential may follow a word such as `Bearer`."""
    found = _SCHEME.match(value)
    return value[found.end() :] if found else value


def is_credential(name: Name, value: str) -> bool:
    hint, word = name
    if hint == Hint.PASSWORD:
        # A table of translations has "Forgot your password?" under such a name.
        return bool(value) and not re.fullmatch(
            r"(Password|[A-Z][a-z]+( [a-z]+){0,4} [Pp]assword)( [a-z]+)*[?:.!]?", value
        )
    if hint == Hint.CREDENTIAL:
        return len(value) >= SHORTEST
    if hint == Hint.FAINT:
        return len(value) >= (24 if word == "key" else 12) and bool(_RANDOM.fullmatch(value)) and _is_opaque(value)
    if value.isdecimal():
        return hint == Hint.AMBIGUOUS and len(value) >= _FEWEST_DIGITS.get(word, 20)
    if hint == Hint.AMBIGUOUS and word in ("token", "session", "auth") and len(value) >= 16:
        return not _DATA.search(value)
    if hint == Hint.AMBIGUOUS and word in _PERHAPS_PASSWORD and re.fullmatch(r"[^\W\d_]{4,}\d+\S*", value):
        return True
    return hint >= Hint.ENCLOSED and _is_opaque(value)


def is_secret_cookie(name: str, value: str = "") -> bool:
    """One that holds a plain word or number, such as the player's name, may also be the game's data."""
    is_plain = len(value) < 8 or re.fullmatch(r"[A-Za-z][a-z]*|\d+", value)
    return read_name(name).hint >= Hint.AMBIGUOUS or not is_plain


def _is_opaque(value: str) -> bool:
    """Unlike `redKnight`, `hidden_room_2`, a sentence, a date or a file's name."""
    if len(value) < SHORTEST or _DATA.search(value) or not re.search("[A-Za-z]", value):
        return False
    segments = re.split(r"[-_./:,'!?]", value)
    return len(segments) > 5 or bool(_NO_WORD.search(value)) or not all(map(_SEGMENT.fullmatch, segments))
