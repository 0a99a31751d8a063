"""Masks the events of one recording."""

import base64
import re
from collections.abc import Callable, Iterable
from copy import copy

from ghostplay.trace.schema import Event
from ghostplay.trace.secrets import rule
from ghostplay.trace.secrets.keystrokes import mask_keystrokes
from ghostplay.trace.secrets.known import MASK, KnownSecrets, size
from ghostplay.trace.secrets.search import Search

# The name under which `runtime/input/secrets.js` reports a password that may not be whole yet.
_UNFINISHED = ":unfinished"
_TEXTS = ("data", "value", "url", "related")
_FROM_OUTSIDE = ("request", "response", "socket", "navigate", "popstate", "dialog", "paste", "drop")
_OURS = ("fault", "check")
_TEXT_IN_BYTES = re.compile(r"[^\x00-\x08\x0e-\x1f\udc80-\udcff]{12,}")


class Scrubber:
    def __init__(self) -> None:
        self.masked = False
        """Whether the trace now differs from what the game really received."""
        self._known = KnownSecrets()
        self._search = Search(self._known)
        self._answers: dict[str, str] = {}
        """The masks of named values, for a prompt's answer that is too short to be masked everywhere."""
        self._unfinished: dict[str, str] = {}
        self._originals: dict[int, tuple[Event, Event]] = {}
        """By `id`, each changed event and what it first was. A later pass, which knows more, starts from that."""

    def learn(self, secrets: Iterable[str]) -> None:
        """From now on these are masked wherever they stand, in each spelling that an answer or a URL may give them."""
        for secret in secrets:
            if rule.WEB_TOKEN.fullmatch(secret):
                self._search.mask(secret)
            else:
                self._known.add(secret, MASK * len(secret))

    def learn_named(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Learn each value that its name or shape shows to be a secret."""
        for name, value in pairs:
            if name == _UNFINISHED:
                self._unfinished[value] = MASK * len(value)
                self.masked = True
            elif (masked := self._search.mask(value, rule.read_parameter(name))) != value:
                self._answers[value] = masked

    def scrub(self, events: Iterable[Event]) -> bool:
        """Mask in place. Returns whether anything changed."""
        stored = [event for event in events if event.type not in _OURS]
        copies = [copy(self._originals.get(id(event), (event, event))[1]) for event in stored]
        for event in copies:
            self._find(event)
        self._unfinished |= mask_keystrokes(copies, self._known)
        remove_unfinished = self._unfinished_remover()
        changed = False
        for event, masked in zip(stored, copies, strict=True):
            self._remove_known(masked)
            if masked.type == "reading" and masked.key:
                masked.key = remove_unfinished(masked.key)
            if masked != event:
                changed = True
                self._originals.setdefault(id(event), (event, copy(event)))
                for name in Event.__struct_fields__:
                    setattr(event, name, getattr(masked, name))
        self.masked |= changed
        return changed

    def _find(self, event: Event) -> None:
        mask = self._search.mask
        if event.type in ("input", "change") and event.value:
            # Its mask comes with those of the keystrokes.
            mask(event.value)
        if event.type not in _FROM_OUTSIDE:
            return
        if event.type == "dialog" and event.value:
            event.value = self._answers.get(event.value, event.value)
        if event.headers:
            event.headers = {name: mask(value, rule.read_parameter(name)) for name, value in event.headers.items()}
        if event.cookies:
            event.cookies = tuple(re.sub(r"^([^=;]*)=([^;]*)", self._mask_cookie, line) for line in event.cookies)
        _change_texts(event, mask, lambda text: _TEXT_IN_BYTES.sub(self._mask_in_bytes, text))

    def _mask_in_bytes(self, found: re.Match[str]) -> str:
        """A binary format counts its bytes. Where this mask would shift them, a padded one follows."""
        masked = self._search.mask(found[0])
        return masked if size(masked) == size(found[0]) else found[0]

    def _mask_cookie(self, found: re.Match[str]) -> str:
        name, value = found.groups()
        if rule.is_secret_cookie(name, value):
            return f"{name}={self._search.mask(value, rule.Name(rule.Hint.PASSWORD))}"
        return f"{name}={MASK * len(value)}" if len(value) >= rule.SHORTEST else found[0]

    def _remove_known(self, event: Event) -> None:
        remove = self._known.remove
        _change_texts(event, remove, lambda text: remove(text, size))
        if event.headers:
            event.headers = {name: remove(value) for name, value in event.headers.items()}
        if event.cookies:
            event.cookies = tuple(map(remove, event.cookies))
        # Other keys are the runtime's own words.
        if event.key and event.type in ("reading", "socket") and event.key != "message":
            event.key = remove(event.key)
        event.target = self._mask_id(event.target)
        if event.touches:
            event.touches = tuple(map(copy, event.touches))
            for touch in event.touches:
                touch.target = self._mask_id(touch.target)

    def _mask_id(self, path: str | None) -> str | None:
        """The rest of a target's path is the names of elements."""
        if not path or path[0] != "#":
            return path
        first, slash, rest = path.partition("/")
        return self._known.remove(first) + slash + rest

    def _unfinished_remover(self) -> Callable[[str], str]:
        """A game that draws a field by itself measures it after each key. A few letters count only at a text's end."""
        texts = sorted(filter(None, self._unfinished), key=len, reverse=True)
        patterns = [re.escape(text) if len(text) >= 4 else rf"(?<!\w){re.escape(text)}(?=[|_]?$)" for text in texts]
        pattern = "|".join(patterns)
        return lambda key: re.sub(pattern, lambda found: self._unfinished[found[0]], key) if texts else key


def _change_texts(event: Event, change: Callable[[str], str], change_bytes: Callable[[str], str]) -> None:
    for name in _TEXTS:
        if text := getattr(event, name):
            setattr(event, name, change(text))
    if event.base64:
        text = base64.b64decode(event.base64).decode(errors="surrogateescape")
        event.base64 = base64.b64encode(change_bytes(text).encode(errors="surrogateescape")).decode()
