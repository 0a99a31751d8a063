"""Turns a run into the marks that it reached, and into a route for the goldens."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ghostplay.compare.oracles.state import state_values
from ghostplay.goldens.route import Mark, Marks, Route
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.route import Draw
from ghostplay.source.fingerprints import fingerprints_of

_PAUSE = 2
# `runtime/route/probes.js` reports a few more than this.
_FIRST_ONSETS, _FRAMES_PER_ONSET = 40, 12
ENOUGH_OWN_CODE = 8
"""With fewer blocks of its own after the first gesture, a game is also known by its libraries' functions."""


def marks_of(run: Observation) -> Marks:
    onsets = defaultdict(list)
    for key, frame in run.onsets:
        onsets[key].append(frame)
    marks = {
        str(key): Mark(block.kind, block.name, frames, copies=block.copies)
        for key, frames in sorted(onsets.items())
        if (block := run.blocks.get(key))
    }
    for oracle in ("sound", "storage", "requests"):
        facts = sorted(run.facts.get(oracle, ()), key=lambda fact: fact.subject)
        for subject, seen in itertools.groupby(facts, lambda fact: fact.subject):
            marks[f"{oracle} {subject}"] = Mark(oracle, subject, _onsets(fact.frame for fact in seen))
    for name, series in _series(run):
        if frames := _onsets(at for at, (old, new) in enumerate(itertools.pairwise(series), 2) if old != new):
            marks[name] = Mark("change", name, frames)
    return marks


def _series(run: Observation) -> Iterator[tuple[str, Sequence[int]]]:
    yield "the state", state_values(run.states, run.random_calls)
    yield "the drawing", run.drawings
    yield "the markup", run.digests.get("markup", ())


def _onsets(frames: Iterable[int]) -> list[int]:
    return [frame for last, frame in itertools.pairwise([-_PAUSE, *frames]) if frame - last > _PAUSE]


def route_of(row: str, run: Observation, start: int) -> Route:
    """`start` is the frame of the first gesture."""
    marks, most = marks_of(run), _FIRST_ONSETS + run.frames // _FRAMES_PER_ONSET
    needs_libraries = sum(mark.is_own_code and mark.frames[0] >= start for mark in marks.values()) < ENOUGH_OWN_CODE
    ends = [0, *(position + size for _, position, size in run.draws)]
    return Route(
        row=row,
        marks={
            key: mark if len(mark.frames) <= most else Mark(mark.kind, mark.name, mark.frames[:1], False, mark.copies)
            for key, mark in marks.items()
            if needs_libraries or mark.kind != "library"
        },
        last_texts=run.last_texts,
        landmarks=run.landmarks,
        callers=[caller.words for caller in run.callers],
        draws=[(caller, position - end, size) for (caller, position, size), end in zip(run.draws, ends, strict=False)],
        fingerprints=fingerprints_of(run.own_files, run.asset_checksums),
    )


def draws_of(route: Route) -> Iterator[Draw]:
    end = 0
    for caller, jump, size in route.draws:
        yield caller, end + jump, size
        end += jump + size


def within_reach(old: Marks, now: Marks, run: Observation) -> Marks:
    """Those of the old marks that today's build could reach. Code that was edited, and a renamed sound, are not."""

    def count(marks: Marks, kind: str) -> int:
        return sum(mark.kind == kind for mark in marks.values())

    fewer = {kind for kind in ("sound", "storage", "requests") if count(now, kind) < count(old, kind)}

    def is_there(key: str, mark: Mark) -> bool:
        if mark.is_code:
            return bool((block := run.blocks.get(int(key))) and block.copies >= mark.copies)
        return key in now or mark.kind in fewer or (mark.kind == "change" and (key != "the state" or run.has_state))

    return {key: mark for key, mark in old.items() if is_there(key, mark)}
