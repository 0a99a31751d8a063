"""Cuts a trace, and joins the rest of it to another beginning."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ghostplay import limits
from ghostplay.errors import BadInput
from ghostplay.trace.gestures import GIVEN
from ghostplay.trace.held import releases, transition
from ghostplay.trace.schema import Event, Trace

_NUMBERED = frozenset(["request", "response", "socket", "dialog"])
_Series = tuple[str | None, ...]
"""What the page counts apart, giving each the next `nth`: calls to one address, sockets to one address, or dialogs."""


def check_stretch(trace: Trace, start: int | None, end: int | None) -> None:
    for flag, frame in [("from", start), ("to", end)]:
        if frame is not None and not 0 <= frame <= trace.frames:
            raise BadInput(f"The trace has {trace.frames:,} frames, so a stretch cannot go {flag} frame {frame:,}.")
    if start is not None and end is not None and end < start:
        raise BadInput(f"A stretch cannot go backwards, from frame {start:,} to frame {end:,}.")


def up_to(trace: Trace, frame: int) -> Trace:
    """The first frames, with the later lines that they may look up."""
    events = [event for event in trace.events if event.frame <= frame]
    counts = _counts(events)

    def is_needed(event: Event) -> bool:
        if event.type == "response":
            # One that was not late came in its turn, wherever its line stands.
            return not event.late and _nth(event) < counts[_series(event)]
        return event.type in GIVEN and event.type not in _NUMBERED and event.type != "reading"

    later = (replace(event, frame=max(frame, 1)) for event in trace.events[len(events) :] if is_needed(event))
    return Trace(trace.header, [*events, *later], frame)


def trimmed(trace: Trace, frame: int) -> Trace:
    """The first frames, as they were. If they leave something held, one more frame lets it go."""
    kept = up_to(trace, frame)
    undone = releases(kept.events, frame + 1)
    return Trace(trace.header, kept.events + undone, frame + bool(undone))


def spliced(head: Trace, old: Trace, start: int, end: int) -> Trace:
    """`head`, which is `old` up to `start` and perhaps new play, followed by the input of `old` after `end`."""
    seam, shift = head.frames + 1, head.frames - end
    if old.frames + shift > limits.FRAMES:
        raise BadInput(f"The trace would be longer than the limit of {limits.FRAMES:,} frames.")
    if end == old.frames:
        return head
    before = [event for event in old.events if event.frame <= end]
    dropped = [event for event in before if event.frame > start]
    tail = old.events[len(before) :]
    numbering = _Numbering(head.events, before[: len(before) - len(dropped)], before)
    later = [*numbering.still_needed(dropped), *numbering.renumbered(tail)]
    moved = (replace(event, frame=max(event.frame + shift, seam)) for event in later)
    first_size = Event(1, "resize", values=old.header.viewport)
    bridge = transition([first_size, *head.events], [first_size, *before], seam)
    return Trace(old.header, [*head.events, *bridge, *moved], old.frames + shift)


class _Numbering:
    """The kept input is taken to ask what it asked before, but after a different number of earlier questions."""

    def __init__(self, head: list[Event], shared: list[Event], replaced: list[Event]) -> None:
        """`head` takes the place of `replaced`. Both begin with `shared`."""
        self._new, self._shared, self._old = _counts(head), _counts(shared), _counts(replaced)
        self._answered = {(_series(event), _nth(event)) for event in head if event.type == "response"}
        self._read = {event.key: _nth(event) for event in head if event.type == "reading"}

    def still_needed(self, dropped: Iterable[Event]) -> Iterator[Event]:
        """Late answers for which the game still waits, and measures that the kept input may be the first to ask for."""
        for event in dropped:
            if event.type == "reading" and event.key not in self._read:
                yield event
            elif event.type == "response" and _nth(event) < self._shared[_series(event)]:
                yield from self.renumbered([event])

    def renumbered(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if event.type in _NUMBERED:
                if (nth := self._new_nth(event)) is not None:
                    # If the new play began the call, the game has been waiting since.
                    is_late = event.late or (event.type == "response" and nth < self._new[_series(event)])
                    yield replace(event, nth=nth, late=is_late or None)
            elif event.type == "reading":
                # Only a changed answer has a line, so a trace does not tell how often a measure was asked for.
                if _nth(event) > self._read.get(event.key, -1):
                    yield event
            elif event.type not in GIVEN:
                yield event

    def _new_nth(self, event: Event) -> int | None:
        """None for a line of a call or a socket that the new play never began, or has had its answer to."""
        series, nth = _series(event), _nth(event)
        if nth >= self._shared[series]:
            nth += self._new[series] - self._old[series]
            if nth < self._shared[series]:
                return None
        return None if (series, nth) in self._answered else nth


def _nth(event: Event) -> int:
    return event.nth or 0


def _series(event: Event) -> _Series:
    return ("call", event.method, event.url) if event.type in ("request", "response") else (event.type, event.url)


def _counts(events: Iterable[Event]) -> Counter[_Series]:
    counts: Counter[_Series] = Counter()
    for event in events:
        if event.type in _NUMBERED:
            counts[_series(event)] = max(counts[_series(event)], _nth(event) + 1)
    return counts
