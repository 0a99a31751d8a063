"""Changes to a file's bytes, kept as data so that a position in the result can be traced back."""

from collections.abc import Iterable

Edit = tuple[int, int, bytes]
"""The start and end of a stretch, and what takes its place."""


def in_order(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Of two edits that overlap, the first is kept. Insertions at one place stay in the order given."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if not kept or edit[0] >= kept[-1][1]:
            kept.append(edit)
    return tuple(kept)


def moved(edits: Iterable[Edit], offset: int) -> list[Edit]:
    """A part's edits, for the whole in which it starts at `offset`."""
    return [(start + offset, end + offset, text) for start, end, text in edits]


def edited(source: bytes, edits: Iterable[Edit]) -> bytes:
    """`edits` are in order."""
    parts, done = [], 0
    for start, end, text in edits:
        parts += [source[done:start], text]
        done = end
    return b"".join([*parts, source[done:]])
