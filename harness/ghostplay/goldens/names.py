"""What the files beside `golden.json` are called.

`golden.json` knows a screenshot by its hashed name, which changes with its content. Its file has a stable name, which
says only whose it is and of which frame, so that version control shows a new picture as a change to the old one.
"""

import hashlib
import re
from collections.abc import Iterator

from ghostplay.goldens.schema import Golden, VisualGolden

SUMMARY = "summary.txt"
ATTRIBUTES = ".gitattributes"
HASHED_NAME = re.compile(r"frame-\d+-[0-9a-f]{10}\.png")
STABLE_NAME = re.compile(r"frame-\d+((\.[a-z0-9_+-]+){3})?\.png")
_LONGEST_PART = 40


def hashed_name(frame: int, png: bytes) -> str:
    return f"frame-{frame}-{hashlib.sha256(png).hexdigest()[:10]}.png"


def stable_names(golden: Golden) -> Iterator[tuple[str, VisualGolden, int]]:
    """Each screenshot's name, owner and frame. No name depends on which other rows and machines there are."""
    owners: list[tuple[VisualGolden, tuple[str, ...]]] = [(golden.shared, ())]
    owners += [(entry, entry.key) for entry in golden.rows]
    for visual, key in owners:
        for frame in visual.screenshots:
            yield ".".join([f"frame-{frame}", *map(_fit, key), "png"]), visual, frame


def _fit(part: str) -> str:
    """Fit for any file system. Texts that differ, if only in case, stay apart."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", part.lower())[:_LONGEST_PART]
    return part if part and plain == part else f"{plain.strip('-')}+{hashlib.sha256(part.encode()).hexdigest()[:8]}"
