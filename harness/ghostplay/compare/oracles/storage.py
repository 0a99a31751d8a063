"""What the game has saved at the end of each frame, in Web Storage, cookies and IndexedDB."""

import re
from collections.abc import Iterator

from ghostplay.compare.changes import ABSENT
from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.outlines import Ignores, Told, brief_change, by_frame, value_changes
from ghostplay.protocol.observation import Observation

RANK = 35

_AREA = re.compile(r"^(sessionStorage|cookie|indexedDB)\.")


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    """The first for each key."""
    if not expected.facts or "storage" not in expected.facts:
        return

    def ignores(path: str) -> bool:
        return rules.ignores(path) or rules.ignores(_AREA.sub("", path))

    held: dict[str, tuple[Told | None, Told | None]] = {}
    differing = set()
    for frame, key, old, new in by_frame(expected.facts["storage"], run.facts.get("storage", [])):
        if key in differing or ignores(key) or frame > run.frames:
            continue
        last_old, last_new = held.get(key, (None, None))
        held[key] = (last_old if old is None else old, last_new if new is None else new)
        is_brief = any(isinstance(side, dict) for side in held[key])
        if change := brief_change(old, new, key, ignores) if is_brief else _change(*held[key], key, ignores):
            differing.add(key)
            yield Difference("storage", frame, change)


def _change(old: Told | None, new: Told | None, key: str, ignores: Ignores) -> str | None:
    # A cookie from the server is first told of when the game changes it.
    if key.startswith("cookie.") and (old, new) in (([], None), (None, [])):
        return f"{key} is {'now' if old is None else 'no longer'} removed"
    before, after = (next(iter(side or ()), ABSENT) for side in (old, new))
    return next(iter(value_changes(before, after, key, ignores)), None)
