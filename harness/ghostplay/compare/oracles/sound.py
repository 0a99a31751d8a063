"""What a player hears: which sound starts and stops in which frame, and how it sounds meanwhile."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import msgspec

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Fact, Observation

RANK = 60

_Kind = Literal["start", "change", "stop"]
_Qualities = dict[str, float | str]
_VALUE = msgspec.json.Decoder(tuple[_Kind, str, int, _Qualities])
"""From `runtime/oracles/sound/voices.js`: what happens, to which content, in which of its slots, and what is new."""
_KINDS: tuple[_Kind, ...] = ("start", "stop", "change")
# Values have three digits, and rounding may tip the last one.
_TOLERANCE = 0.0101
_POSITION_SECONDS = 0.02


@dataclass(frozen=True)
class _Event:
    name: str
    kind: _Kind
    content: str
    qualities: _Qualities
    before: _Qualities
    """How it sounded until then."""


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if expected.facts is None or "sound" not in expected.facts:
        return
    old_facts, new_facts = expected.facts["sound"], run.facts.get("sound", [])
    if old_facts == new_facts:
        return
    old, new = _by_frame(old_facts), _by_frame(new_facts)
    told: set[str] = set()
    for frame in sorted(old.keys() | new.keys()):
        gone, come = (
            [event for event in events if not _is_ignored(event.name, rules)]
            for events in _unmatched(old[frame], new[frame])
        )
        # What else differs about a sound mostly follows from its first difference.
        for names, message in _describe(gone, come):
            if not names <= told:
                told |= names
                yield Difference("sound", frame, message)


def _is_ignored(name: str, rules: Rules) -> bool:
    return any(map(rules.ignores, (name, f"/{name}", name.rpartition("/")[2])))


def _by_frame(facts: Iterable[Fact]) -> defaultdict[int, list[_Event]]:
    frames: defaultdict[int, list[_Event]] = defaultdict(list)
    latest: dict[tuple[str, int], _Qualities] = {}
    for fact in facts:
        kind, content, slot, qualities = _VALUE.decode(fact.value)
        before = {} if kind == "start" else latest.get((content, slot), {})
        frames[fact.frame].append(_Event(fact.subject, kind, content, qualities, before))
        latest[content, slot] = before | {name.removeprefix("mean "): value for name, value in qualities.items()}
    return frames


def _unmatched(old: list[_Event], new: list[_Event]) -> tuple[list[_Event], list[_Event]]:
    """The events that only one side has. Neither their order nor their names count."""
    gone, come = [], list(new)
    for event in old:
        twins = (other for other in come if (other.kind, other.content) == (event.kind, event.content))
        if twin := next((other for other in twins if not _changed(event, other)), None):
            come.remove(twin)
        else:
            gone.append(event)
    return gone, come


def _changed(old: _Event, new: _Event) -> list[str]:
    names = sorted(old.qualities.keys() | new.qualities.keys(), key=lambda name: (name != "volume", name))
    return [name for name in names if not _is_close(name, _quality(old, name), _quality(new, name))]


def _quality(event: _Event, name: str) -> float | str:
    return event.qualities.get(name, event.before.get(name.removeprefix("mean "), 0))


def _is_close(name: str, old: float | str, new: float | str) -> bool:
    if isinstance(old, str) or isinstance(new, str):
        return old == new
    if name == "position":
        return abs(old - new) <= _POSITION_SECONDS
    return math.isclose(old, new, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE if name.endswith("pan") else 0)


def _describe(gone: list[_Event], come: list[_Event]) -> Iterator[tuple[set[str], str]]:
    """Each difference in words, with the names of the sounds that it is about."""
    for kind in _KINDS:
        news = [event for event in come if event.kind == kind]
        for old in (event for event in gone if event.kind == kind):
            if new := _counterpart(old, news, gone):
                news.remove(new)
            yield from _message(old, new)
        for new in news:
            yield from _message(None, new)


def _counterpart(old: _Event, news: list[_Event], gone: list[_Event]) -> _Event | None:
    """The same content, or else the sound that starts in its place."""
    candidates = [new for new in news if new.content == old.content]
    if old.kind == "start" and not candidates:
        others = (new for new in news if all(new.content != event.content for event in gone))
        candidates = sorted(others, key=lambda new: new.name != old.name)
    return next(iter(candidates), None)


def _message(old: _Event | None, new: _Event | None) -> Iterator[tuple[set[str], str]]:
    event = new or old
    assert event
    name = event.name
    names = {name, (old or event).name}
    if old and new and old.content != new.content:
        yield names, f"{name} sounds different" if old.name == name else f"{old.name} -> {name}"
    elif (old and new) or event.kind == "change":
        steady = _Event(name, "change", event.content, {}, event.before)
        old, new = old or steady, new or steady
        changes = [f"{q} {_shown(_quality(old, q))} -> {_shown(_quality(new, q))}" for q in _changed(old, new)]
        if changes:
            yield names, f"{name}: {', '.join(changes)}"
    else:
        yield names, f"{name} {'now' if new else 'no longer'} {'plays' if event.kind == 'start' else 'stops'}"


def _shown(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
