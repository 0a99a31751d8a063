"""Works out, from the two sides of a failure, all that can be said of it."""

import itertools
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from ghostplay.compare.changes import Change, call_change, state_changes
from ghostplay.compare.comparison import Comparison
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles.errors import new_errors
from ghostplay.compare.result import Cause, Changes, Counts, Diagnosis, Sighting
from ghostplay.protocol.observation import Checkpoint
from ghostplay.trace.schema import Event, Trace

_CHANGES = 20
_INPUTS = 6
_MARKS = 200
# These only echo another event, or are no input.
_UNTOLD = ("got", "lost", "focus", "reading", "random", "screenshot", "keypress", "beforeinput")
_CROSSINGS = ("pointerover", "pointerout", "pointerenter", "pointerleave")


def diagnose(trace: Trace, failed: Comparison, cause: Cause, details: Expected | None = None) -> Diagnosis:
    """`details` is the other side with more checkpoints, where an old build has given them."""
    expected, run, found = details or failed.expected, failed.run, failed.differences
    firsts = {difference.oracle: difference for difference in reversed(found)}
    digests = dict.fromkeys(("state", "random"), (expected.states, run.states))
    digests["drawing"] = expected.drawings, run.drawings
    held = expected.checkpoints()
    frames = min(len(expected.states or ()), run.frames)
    inputs = list(_told(trace.events))
    before = inputs[: bisect_right(inputs, found[0].frame, key=lambda event: event.frame)]
    diagnosis = Diagnosis(
        cause=cause,
        compared_with=failed.name,
        sightings=[],
        inputs=[(event.frame, _describe(event)) for event in before[-_INPUTS:]],
        input_frames=_sample(sorted({event.frame for event in inputs}), trace.frames),
        new_errors=new_errors(expected.errors, run.errors, expected.exact) if expected.errors is not None else [],
    )
    for first in [difference for difference in found if firsts[difference.oracle] is difference]:
        if first.oracle in digests:
            bad = _unequal(*digests[first.oracle]) or [first.frame]
        else:
            bad = [difference.frame for difference in found if difference.oracle == first.oracle]
        spans = _spans(bad, trace.frames)
        diagnosis.sightings.append(Sighting(first.oracle, first.frame, first.message, spans, first.is_fault))
        pairs = [(held[frame], run.checkpoints[frame]) for frame in bad if frame in held and frame in run.checkpoints]
        if first.oracle == "state":
            diagnosis.state = _nearest((new.frame, state_changes(old.state, new.state)) for old, new in pairs)
            if first.frame not in held and {first.frame - 1, first.frame} <= run.checkpoints.keys():
                last, this = run.checkpoints[first.frame - 1], run.checkpoints[first.frame]
                step = state_changes(last.state, this.state)
                if diagnosis.state:
                    suspects = {change.path for change in diagnosis.state.shown}
                    step = (change for change in step if change.path in suspects)
                diagnosis.step = _nearest([(first.frame, step)])
        elif first.oracle == "drawing":
            diagnosis.drawing = _nearest((new.frame, _drawing_changes(old, new)) for old, new in pairs)
            if expected.calls and first.frame <= frames:
                diagnosis.calls = Counts(first.frame, expected.calls[first.frame - 1], run.calls[first.frame - 1])
    for rule in [rule for rule in run.violations[:1] if rule.kind != "unchecked"]:
        message = f"Frame {rule.frame}: {rule.message}"
        oracle = "goals" if rule.kind == "goal" else "invariants"
        diagnosis.sightings.append(Sighting(oracle, rule.frame, message, [(rule.frame, rule.frame)]))
    if frames and expected.random_calls:
        frame = min(found[0].frame, frames)
        frame = next(iter(_unequal(expected.random_calls, run.random_calls)), frame)
        diagnosis.draws = Counts(frame, expected.random_calls[frame - 1], run.random_calls[frame - 1])
    return diagnosis


def _unequal(expected: "array[int] | None", actual: "array[int]") -> list[int]:
    return [frame for frame, (old, new) in enumerate(zip(expected or (), actual, strict=False), 1) if old != new]


def _nearest(candidates: Iterable[tuple[int, Iterator[Change]]]) -> Changes | None:
    for frame, changes in candidates:
        if shown := list(itertools.islice(changes, _CHANGES)):
            return Changes(frame, shown, sum(1 for _ in changes))
    return None


def _drawing_changes(old: Checkpoint, new: Checkpoint) -> Iterator[Change]:
    if call := call_change(old.calls, new.calls):
        yield call
    if old.text.replace(" ", "") != new.text.replace(" ", ""):
        yield from state_changes(old.text, new.text, "the page's text")


def _spans(bad: list[int], frames: int) -> list[tuple[int, int]]:
    """Gaps too small to see on a timeline are closed."""
    spans: list[tuple[int, int]] = []
    for frame in bad:
        start = spans.pop()[0] if spans and frame - spans[-1][1] <= 1 + frames // (5 * _MARKS) else frame
        spans.append((start, frame))
    return spans


def _sample(marked: list[int], frames: int) -> list[int]:
    return list({frame * _MARKS // frames: frame for frame in marked}.values())


def _told(events: list[Event]) -> Iterator[Event]:
    """Of each stretch of moves, the last."""
    has_pointers = any(event.type.startswith("pointer") for event in events)
    untold = _UNTOLD + _CROSSINGS + ("mouse",) * has_pointers
    for kind, stretch in itertools.groupby((e for e in events if not e.type.startswith(untold)), lambda e: e.type):
        is_move = kind.endswith(("move", "over")) or kind in ("drag", "scroll")
        yield from list(stretch)[-1 if is_move else 0 :]


def _describe(event: Event) -> str:
    places = event.touches or (event,)
    words = [
        event.type,
        event.code or event.key,
        event.method,
        event.url,
        {True: "hidden", False: "shown", None: None}[event.hidden],
        *(f"at ({place.x:g}, {place.y:g})" for place in places if place.x is not None and place.y is not None),
        event.target and f"on {event.target}",
    ]
    return " ".join(filter(None, words))
