"""What the game sends in each frame: calls to an API, beacons, and messages on sockets."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.outlines import Ignores, Told, brief_change, by_frame, value_changes
from ghostplay.protocol.observation import Observation

RANK = 33


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    """The first for each method and address."""
    if not expected.facts or "requests" not in expected.facts:
        return
    differing = set()
    for frame, call, old, new in by_frame(expected.facts["requests"], run.facts.get("requests", [])):
        if call in differing or any(map(rules.ignores, _names(call))) or frame > run.frames:
            continue
        if message := _message(call, old, new, partial(_ignores_field, rules, call)):
            differing.add(call)
            yield Difference("requests", frame, message)


def _names(call: str) -> tuple[str, str]:
    """With and without its method."""
    return call, call.partition(" ")[2]


def _ignores_field(rules: Rules, call: str, path: str) -> bool:
    return any(map(rules.ignores, [path, *(f"{name}: {path}" for name in _names(call))]))


def _message(call: str, old: Told | None, new: Told | None, ignores: Ignores) -> str | None:
    if old is None or new is None:
        return f"{call} is {'now' if old is None else 'no longer'} sent"
    if isinstance(old, dict) or isinstance(new, dict):
        change = brief_change(old, new, "", ignores)
        return change and f"{call}: {change}"
    gone, come = _unpaired(old, new, ignores)
    if gone and come:
        nearest = min((value_changes(gone[0], other, "", ignores) for other in come), key=len)
        return f"{call}: {nearest[0]}"
    return f"{call} is sent {len(new)} time{'s' * (len(new) != 1)}, not {len(old)}," if gone or come else None


def _unpaired(old: list[Any], new: list[Any], ignores: Ignores) -> tuple[list[Any], list[Any]]:
    """The order within a frame does not count."""
    gone, come = [], list(new)
    for call in old:
        twins = (at for at, other in enumerate(come) if not value_changes(call, other, "", ignores))
        if (at := next(twins, None)) is None:
            gone.append(call)
        else:
            del come[at]
    return gone, come
