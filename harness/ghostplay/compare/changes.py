"""Says in what two states, two lists of drawing calls or two texts differ."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

ABSENT = object()
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
_WIDTH = 160
_LEAD_IN = 40


class Change(Struct):
    """The values are JSON, shortened. A side that lacks the path has None."""

    path: str
    expected: str | None
    actual: str | None

    def __str__(self) -> str:
        return f"{self.path}: {self.expected or '(absent)'} -> {self.actual or '(absent)'}"


def state_changes(expected: object, actual: object, path: str = "", opens_absent: bool = False) -> Iterator[Change]:
    """With `opens_absent`, an object that only one side has is told field by field."""
    if opens_absent and expected is ABSENT and isinstance(actual, dict) and actual:
        expected = {}
    if opens_absent and actual is ABSENT and isinstance(expected, dict) and expected:
        actual = {}
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            old, new = expected.get(key, ABSENT), actual.get(key, ABSENT)
            yield from state_changes(old, new, _member(path, key), opens_absent)
    elif isinstance(expected, list) and isinstance(actual, list):
        for index, (old, new) in enumerate(zip_longest(expected, actual, fillvalue=ABSENT)):
            yield from state_changes(old, new, f"{path}[{index}]", opens_absent)
    # Python takes True for 1.
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield _change(path or "state", *(None if value is ABSENT else _json(value) for value in (expected, actual)))


def state_leaves(state: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Each value that holds no others, by its path. A tagged one, such as `{"$type": "undefined"}`, holds none."""
    if isinstance(state, dict) and not all(key.startswith("$") for key in state):
        for key, value in state.items():
            yield from state_leaves(value, _member(path, key))
    elif isinstance(state, list) and state:
        for index, value in enumerate(state):
            yield from state_leaves(value, f"{path}[{index}]")
    else:
        yield path, state


def _member(path: str, key: str) -> str:
    return path + (f"{'.' * bool(path)}{key}" if _NAME.fullmatch(key) else f"[{_json(key)}]")


def call_change(expected: list[str], actual: list[str]) -> Change | None:
    """The first call that differs."""
    for number, (old, new) in enumerate(zip_longest(expected, actual), 1):
        if old != new:
            return _change(f"call {number}", old, new)
    return None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _change(path: str, old: str | None, new: str | None) -> Change:
    """Long values are cut to the place where they part."""
    is_long = max(len(old or ""), len(new or "")) > _WIDTH
    parting = next((at for at, (a, b) in enumerate(zip_longest(old or "", new or "")) if a != b), 0)
    start = max(0, parting - _LEAD_IN) if is_long else 0

    def cut(text: str | None) -> str | None:
        return text and "..." * bool(start) + text[start : start + _WIDTH] + "..." * (len(text) > start + _WIDTH)

    return Change(path, cut(old), cut(new))
