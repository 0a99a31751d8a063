"""Compares the facts of `runtime/oracles/data/budget.js`, which tell what a game sends or saves."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from ghostplay.compare.changes import state_changes
from ghostplay.protocol.observation import Fact

Told = list[Any] | dict[str, Any]
"""A subject's outlines in one frame, or in brief the `fields` that have changed and a `digest` of them."""
Ignores = Callable[[str], bool]

_DIGEST = ".$digest"


def by_frame(old: list[Fact], new: list[Fact]) -> Iterator[tuple[int, str, Told | None, Told | None]]:
    """Each frame and subject that either side tells of, in order."""
    if old == new:
        return
    sides: defaultdict[tuple[int, str], list[Told | None]] = defaultdict(lambda: [None, None])
    for side, facts in enumerate((old, new)):
        for fact in facts:
            pair, told = sides[fact.frame, fact.subject], json.loads(fact.value)
            # Two subjects become one where they differ only in a secret.
            known = pair[side]
            pair[side] = known + told if isinstance(known, list) and isinstance(told, list) else told
    for frame, subject in sorted(sides):
        before, after = sides[frame, subject]
        yield frame, subject, before, after


def covers(ignores: Ignores, path: str) -> bool:
    """A pattern leaves out a field with all that it holds."""
    return any(ignores(path[: end.start()]) for end in re.finditer(r"(?<=.)[.\[]|$", path))


def value_changes(old: object, new: object, root: str, ignores: Ignores) -> list[str]:
    """In words, without those that are ignored. A side that has no value is `ABSENT`."""
    changes = []
    for change in state_changes(old, new, root, opens_absent=True):
        if covers(ignores, change.path):
            continue
        if change.path.endswith(_DIGEST) and change.expected and change.actual:
            changes.append(f"{change.path.removesuffix(_DIGEST)}, which is compared only as a whole, differs")
        else:
            changes.append(f"{change.path}: {change.expected or 'missing'} -> {change.actual or 'missing'}")
    return changes


def brief_change(old: Told | None, new: Told | None, root: str, ignores: Ignores) -> str | None:
    """Where a side is told in brief. Its fields share one digest, so `ignore` must cover them all."""
    if old == new:
        return None
    fields = {field for side in (old, new) if isinstance(side, dict) for field in side["fields"]}
    if isinstance(old, list) or isinstance(new, list) or not fields:
        fields = {""}
    paths = sorted((root + field).removeprefix(".") or "what is sent" for field in fields)
    if all(covers(ignores, path) for path in paths):
        return None
    if len(paths) == 1:
        return f"{paths[0]}, which changes too often for its values to be kept, differs"
    return f"One of {', '.join(paths)}, which change too often to be compared or ignored one by one, differs"
