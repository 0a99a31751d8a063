"""Tells whether a run has lost its recording's way. A game that was only tuned still reaches what it did.

`docs/changes.md` gives the rules in words.
"""

import itertools
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles.state import state_values
from ghostplay.compare.route.effects import Act, acts_of, effects_of, start_of
from ghostplay.compare.route.marks import ENOUGH_OWN_CODE, marks_of, within_reach
from ghostplay.goldens.route import Mark, Marks, Route
from ghostplay.protocol.observation import Observation
from ghostplay.trace.schema import Trace

_WEIGHTS = {"function": 2, "branch": 1, "storage": 2, "requests": 2, "sound": 0.5, "change": 1, "library": 0}
# Chance alone seldom takes away what happened this often.
_OFTEN = {"function": 4, "branch": 6}
_LOST_SHARE, _LOST_LIBRARY_SHARE, _LEFT_SHARE = 0.3, 0.5, 0.4
_ENDING_WEIGHT, _ENDING_SHARE = 3, 0.08
_SCENE_FUNCTIONS = 4
_DEAD_SHARE = 1 / 3
# An effect that now comes a little later is still there.
_GRACE_FRAMES = 30
_GONE = {"storage": "{} is no longer saved", "requests": "{} is no longer sent", "change": "{} no longer changes"}


@dataclass(frozen=True)
class Loss:
    frame: int
    message: str
    """Clauses without a full stop."""


def is_same_play(expected: Expected, run: Observation) -> bool:
    """Such a run is on its way, whatever code it takes."""
    if "state-changed" in run.traits and expected.states and expected.random_calls:
        return state_values(expected.states, expected.random_calls) == state_values(run.states, run.random_calls)
    is_same_markup = expected.series.get("markup") in (None, run.digests.get("markup"))
    return (expected.states, expected.drawings) == (run.states, run.drawings) and is_same_markup


def find_loss(
    route: Route, trace: Trace, run: Observation, controls: Mapping[str, bool], is_same_trace: bool = True
) -> Loss | None:
    """`controls` says which have an effect today. The route of another trace is held only as far as this one goes."""
    acts, now = acts_of(trace), marks_of(run)
    start = start_of(acts)
    old = {key: mark for key, mark in route.marks.items() if mark.frames[0] <= trace.frames}
    reachable = within_reach(old, now, run)
    milestones = {key: mark for key, mark in reachable.items() if mark.frames[0] >= start}
    gone = {key: mark for key, mark in reachable.items() if key not in now}
    idle = [act for act in acts if route.controls.get(act.control) and not controls.get(act.control, True)]
    dead = _dead_acts(reachable, now, acts, trace.frames) if is_same_trace else []
    is_lost = (
        any(one.is_telling for one in dead)
        or any(len(mark.frames) >= _OFTEN.get(mark.kind, math.inf) for mark in gone.values() if is_same_trace)
        or _misses_milestones(milestones, gone)
        or (bool(run.blocks) and _has_shrunk(old, now, start))
    )
    if not is_lost and not idle:
        return None
    missed = sorted(gone.values(), key=lambda mark: (mark.frames[0] < start, mark.frames[0]))
    frame = next((mark.frames[0] for mark in missed), trace.frames)
    causes = [(one.act.frame, str(one)) for one in dead if is_lost and one.act.frame <= frame]
    causes = causes or [(act.frame, f"{act.control} no longer does anything") for act in idle]
    clauses = [*(clause for _, clause in causes[:1]), *_told(missed)]
    return Loss(causes[0][0] if causes else frame, "; ".join(clauses) or "far less of the game's code runs")


def is_out_of_step(route: Route, trace: Trace, run: Observation) -> bool:
    """Whether the game, from some frame on, does things by so many frames sooner or later than the input expects."""
    now = marks_of(run)
    firsts = {(m.frames[0], now[key].frames[0]) for key, m in route.marks.items() if m.is_own_code and key in now}
    moved = sorted((old, new - old) for old, new in firsts if old != new)
    if not moved or all(act.frame <= moved[0][0] for act in acts_of(trace)):
        return False
    return len({frame for frame, delay in moved if abs(delay - moved[0][1]) <= 1}) > 1


def no_longer_reached(route: Route, trace: Trace, run: Observation) -> str:
    """Stricter than `find_loss`: any function, save or request that came after the first gesture, and is missing."""
    now, start = marks_of(run), start_of(acts_of(trace))
    gone = (mark for key, mark in within_reach(route.marks, now, run).items() if key not in now)
    missed = [mark for mark in gone if mark.kind in ("function", "storage", "requests") and mark.frames[0] >= start]
    return "; ".join(_told(sorted(missed, key=lambda mark: mark.frames[0])))


def without_scenery(route: Route, trace: Trace, run: Observation) -> tuple[Route, str]:
    """The route without code that ran often by itself and is gone, as passing clouds would be, and that in words."""
    now = marks_of(run)
    effects = set().union(*effects_of(route.marks, acts_of(trace), trace.frames))
    gone = {
        key: mark
        for key, mark in within_reach(route.marks, now, run).items()
        if key not in now and key not in effects and len(mark.frames) >= _OFTEN.get(mark.kind, math.inf)
    }
    kept = {key: mark for key, mark in route.marks.items() if key not in gone}
    return replace(route, marks=kept), "; ".join(_told(sorted(gone.values(), key=lambda mark: mark.frames[0])))


@dataclass
class _Dead:
    """An act that lacks its effects."""

    act: Act
    has_some: bool
    had_code: bool
    is_telling: bool
    """It shows the recording to be lost."""

    def __str__(self) -> str:
        return f"{self.act} no longer does {'what it did' if self.has_some else 'anything'}"


def _dead_acts(old: Marks, now: Marks, acts: list[Act], frames: int) -> list[_Dead]:
    # What now runs all the time has no onset after a gesture.
    start = start_of(acts)
    old = {key: mark for key, mark in old.items() if key not in now or now[key].frames[-1] >= start}
    by_control: defaultdict[str, list[tuple[Act, set[str]]]] = defaultdict(list)
    for act, effects in zip(acts, effects_of(old, acts, frames), strict=True):
        by_control[act.control] += [(act, effects)] * bool(effects)
    found: list[_Dead] = []
    for used in by_control.values():
        dead = []
        for (act, effects), after in itertools.zip_longest(used, used[1:]):
            end = max(*act.moments, min(act.gesture.last + _GRACE_FRAMES, after[0].frame - 1 if after else frames))
            kept = sum(key in now and _begins_within(now[key], act.frame - 1, end) for key in effects)
            gone = [old[key] for key in effects if key not in now]
            # A sound may be taken out on purpose, and with it a library's work.
            is_telling = any(m.is_own_code or (not kept and m.kind not in ("sound", "library")) for m in gone)
            if is_telling or kept < len(effects) / 2:
                dead.append(_Dead(act, bool(kept), any(old[key].is_code for key in effects), is_telling))
        for one in dead if sum(one.had_code for one in dead) >= _DEAD_SHARE * len(used) else ():
            one.is_telling = True
        found += dead
    return sorted(found, key=lambda one: one.act.frame)


def _begins_within(mark: Mark, first: int, last: int) -> bool:
    index = bisect_left(mark.frames, first)
    return index < len(mark.frames) and mark.frames[index] <= last


def _misses_milestones(milestones: Marks, gone: Marks) -> bool:
    """Much of what came after the first gesture, or a whole scene of it, or the last of it."""
    by_frame: defaultdict[int, list[tuple[Mark, bool]]] = defaultdict(list)
    for key, mark in milestones.items():
        by_frame[mark.frames[0]].append((mark, key in gone))
    groups = [by_frame[frame] for frame in sorted(by_frame)]
    weights = [[sum(_WEIGHTS[m.kind] for m, lost in group if lost or not only) for only in (1, 0)] for group in groups]
    lost, whole = (sum(pair[side] for pair in weights) for side in (0, 1))
    last = itertools.takewhile(lambda pair: pair[0] >= pair[1] / 2, reversed(weights))
    libraries = [key in gone for key, mark in milestones.items() if mark.kind == "library"]
    return (
        (lost >= 1 and lost >= _LOST_SHARE * whole)
        or sum(pair[0] for pair in last) >= max(1, min(_ENDING_WEIGHT, _ENDING_SHARE * whole))
        or any(sum(lost and mark.kind == "function" for mark, lost in group) >= _SCENE_FUNCTIONS for group in groups)
        or (len(libraries) >= ENOUGH_OWN_CODE and sum(libraries) >= _LOST_LIBRARY_SHARE * len(libraries))
    )


def _has_shrunk(old: Marks, now: Marks, start: int) -> bool:
    """A bundler drops what is no longer called, and a script that is not loaded has no blocks, so they are counted."""
    before, after = (sum(m.is_own_code and m.frames[0] >= start for m in marks.values()) for marks in (old, now))
    moved_ahead = sum(m.is_own_code and m.frames[0] >= start and key in now for key, m in old.items())
    return before >= ENOUGH_OWN_CODE and max(after, moved_ahead) < _LEFT_SHARE * before


def _told(missed: list[Mark]) -> Iterator[str]:
    functions = [mark for mark in missed if mark.kind == "function"]
    branches = [mark for mark in missed if mark.kind == "branch"]
    if marks := functions or branches or [mark for mark in missed if mark.kind == "library"]:
        name, others = next((mark.name for mark in marks if mark.name), ""), len(marks) - 1
        one, many = ("branch", "branches") if marks is branches else ("function", "functions")
        first = f"a branch of {name}" if marks is branches else name
        if name:
            subject = f"{first} and {others} other {many if others > 1 else one}" if others else first
        else:
            subject = f"{len(marks)} {many}" if others else f"a {one}"
        yield f"{subject} {'are' if others else 'is'} no longer reached"
    told = [mark for mark in missed if mark.kind in _GONE and not (marks and mark.kind == "change")]
    yield from (_GONE[mark.kind].format(mark.name) for mark in told[:2])
