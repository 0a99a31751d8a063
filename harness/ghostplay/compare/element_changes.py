"""Puts into words how the page's elements look different, from the facts of `runtime/oracles/elements/facts.js`."""

import json
from collections.abc import Iterator

from PIL.ImageColor import getrgb

from ghostplay.protocol.observation import Fact

Traits = dict[str, str | None]
"""What an element shows. A trait is None while it changes too often to be told."""

MAX_CHANGES = 3
_COLORS = ("black", "white", "red", "green", "blue", "yellow", "orange", "purple", "gray", "lime", "gold", "pink")
_COLOR_NAMES = {f"rgb{getrgb(name)}": name for name in _COLORS}
_LABELS = ("value", "color", "background", "fill", "stroke", "font", "opacity", "transform", "place", "size")
_UNSET = {"opacity": "1", "value": '""'}


def explain(expected: list[Fact], actual: list[Fact], frame: int) -> str:
    """What a player would see differently in this frame, or "" if the facts do not tell."""
    before, after = _shown(expected, frame), _shown(actual, frame)
    if before is None or after is None:
        return ""
    _drop_alike(before, after)
    # What appears or changes its content is more likely the cause than what it pushes aside.
    changes = [words for _, words in sorted(_changes(before, after), key=lambda change: change[0])]
    more = [f"and {len(changes) - MAX_CHANGES} more"] if len(changes) > MAX_CHANGES else []
    return "; ".join(changes[:MAX_CHANGES] + more)


def _shown(facts: list[Fact], frame: int) -> dict[str, Traits] | None:
    shown: dict[str, Traits] = {}
    is_current = False
    for fact in facts:
        if fact.frame > frame:
            break
        if not fact.subject:
            is_current = fact.value != "behind"
            if fact.value == "new":
                shown.clear()
        elif fact.value:
            traits = shown.get(fact.subject, {}) | json.loads(fact.value)
            shown[fact.subject] = {name: value for name, value in traits.items() if value != ""}
        else:
            shown.pop(fact.subject, None)
    return shown if is_current else None


def _drop_alike(before: dict[str, Traits], after: dict[str, Traits]) -> None:
    """An element that looks the same is no news, even under another path or with its image under another name."""

    def look(traits: Traits) -> frozenset[tuple[str, str | None]]:
        return frozenset(trait for trait in traits.items() if trait[0] != "image")

    for path in [path for path in before if path in after and look(before[path]) == look(after[path])]:
        del before[path], after[path]
    paths: dict[frozenset[tuple[str, str | None]], list[str]] = {}
    for path, traits in after.items():
        paths.setdefault(look(traits), []).append(path)
    for path, traits in list(before.items()):
        if twins := paths.get(look(traits)):
            del before[path], after[twins.pop()]


def _changes(before: dict[str, Traits], after: dict[str, Traits]) -> Iterator[tuple[int, str]]:
    for path, old in before.items():
        if path in after:
            yield from _trait_changes(path, old, after[path])
        else:
            yield 0, f"{path} no longer shows{_content(old)}"
    for path, new in after.items():
        if path not in before:
            yield 1, f"{path} shows{_content(new) or ' up'}"


def _content(traits: Traits) -> str:
    if text := traits.get("text") or traits.get("value"):
        return f' "{text}"'
    return f" {traits['image']}" if traits.get("image") else ""


def _trait_changes(path: str, old: Traits, new: Traits) -> Iterator[tuple[int, str]]:
    pairs = {name: (old.get(name, ""), new.get(name, "")) for name in old | new}
    changed = {name: pair for name, pair in pairs.items() if None not in pair and pair[0] != pair[1]}
    if "text" in changed:
        was, now = changed["text"]
        if not now:
            yield 0, f'{path} no longer shows "{was}"'
        else:
            yield 1, f'{path}: "{was}" -> "{now}"' if was else f'{path} shows "{now}"'
    elif "content" in changed and "image" in changed:
        was, now = changed["image"]
        yield 1, f"{path}: {was or 'no image'} -> {now or 'no image'}"
    elif "content" in changed and "background" not in changed:
        yield 1, f"{path}: {new.get('image') or 'its image'} looks different"
    elif name := next((name for name in _LABELS if name in changed), None):
        was, now = (_COLOR_NAMES.get(value or "", value) or _UNSET.get(name, "none") for value in changed[name])
        yield 3 if name in ("place", "size") else 2, f"{path}: {name} {was} -> {now}"
