"""The lines that did what differs: threw, drew, wrote, sent or saved it. One inspected run is enough to find them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ghostplay.compare.changes import state_changes
from ghostplay.compare.result import Diagnosis, Sighting
from ghostplay.compare.suspects.clues import EFFECT, GUESS, Clue
from ghostplay.protocol.inspection import Effect, Inspection
from ghostplay.protocol.observation import Observation, PageError
from ghostplay.source.files import Position

_VERBS = {"sound": "played", "storage": "saved", "requests": "sent", "console": "logged the"}
_FILE_NAME = re.compile(r"([\w-]+)\.(?:png|jpe?g|gif|webp|avif|svg|wav|mp3|ogg|m4a|webm|mp4|json|woff2?|ttf)\b")


class Deed(NamedTuple):
    """Something that differs, and the calls of the game's own that did it, the innermost first."""

    calls: list[Position]
    reason: str
    is_guess: bool = False

    @property
    def clue(self) -> Clue:
        return Clue(self.calls[0], 2 * GUESS if self.is_guess else EFFECT, self.reason, self.is_guess)


def inspection_for(diagnosis: Diagnosis, frame: int) -> Inspection:
    """What a run must report for `deeds_in`."""
    oracles = {seen.oracle for seen in _first(diagnosis, frame)}
    frames = {frame, *[diagnosis.draws.frame] * _has_more_draws(diagnosis, frame)} if diagnosis.draws else {frame}
    if "drawing" in oracles:
        frames.add(diagnosis.drawing.frame if diagnosis.drawing else max(1, frame - 1))
    write_frame = frame if "state" in oracles else None
    return Inspection(tally_frame=frame, effect_frames=tuple(sorted(frames)), write_frame=write_frame)


def deeds_in(diagnosis: Diagnosis, frame: int, run: Observation, thrown: list[PageError]) -> list[Deed]:
    """A cause comes before its consequences. `thrown` has the errors with their stacks as they were served."""
    new = {(error.frame, error.message) for error in diagnosis.new_errors if error.frame <= frame}
    errors = (error for error in thrown if (error.frame, error.message) in new)
    found = [Deed(run.source.own_positions(error.stack), f"It threw the {error.name}.") for error in errors][:1]
    if _has_more_draws(diagnosis, frame):
        found += _extra_draws(diagnosis, run)
    for seen in _first(diagnosis, frame):
        if seen.oracle == "state":
            found += _writes(diagnosis, frame, run)
        elif seen.oracle == "drawing":
            found += _drawing(diagnosis, frame, run)
        elif verb := _VERBS.get(seen.oracle):
            named = ((effect, effect.subject.rpartition("/")[2]) for effect in _effects(run, seen.oracle, frame))
            told = [(effect, name) for effect, name in named if name in seen.message and _calls(run, effect)]
            # The last write is the one that stays.
            for effect, name in sorted(told, key=lambda pair: len(pair[1]))[-1:]:
                subject = name if seen.oracle == "sound" else effect.subject
                found.append(Deed(_calls(run, effect), f"It {verb} {subject}.", len({*told}) > 1))
    return [deed for deed in found if deed.calls]


def mentions(message: str, run: Observation) -> Iterator[Clue]:
    """The first line that has the name of a file that the message tells of."""
    for found in _FILE_NAME.finditer(message):
        for pattern in (re.escape(found[0]), rf"""["'`/]{re.escape(found[1])}["'`]"""):
            lines = ((file, at, line) for file in run.own_files for at, line in enumerate(file.lines, 1))
            hits = (
                Position(file, at, hit.start() + 1) for file, at, line in lines if (hit := re.search(pattern, line))
            )
            if position := next(hits, None):
                yield Clue(position, GUESS, f"It names {found[0]}.", True)
                break


def newly_run(frame: int, run: Observation) -> Iterator[Clue]:
    """Where nothing else is known: the function that has run in this frame, and in the fewest others."""
    recent = [t for t in run.tallies if t.last == frame and t.site in run.sites and 2 * t.frames <= frame]
    for tally in sorted((t for t in recent if run.sites[t.site].kind == "function"), key=lambda t: t.frames)[:1]:
        often = "for the first time" if tally.frames == 1 else "and seldom before"
        yield Clue(run.sites[tally.site].position, GUESS / 2, f"It ran in frame {frame}, {often}.", True)


def _first(diagnosis: Diagnosis, frame: int) -> list[Sighting]:
    return [seen for seen in diagnosis.sightings if seen.frame == frame]


def _has_more_draws(diagnosis: Diagnosis, frame: int) -> bool:
    return bool((draws := diagnosis.draws) and draws.actual > draws.expected and draws.frame <= frame)


def _effects(run: Observation, oracle: str, frame: int) -> list[Effect]:
    return [effect for effect in run.effects if (effect.oracle, effect.frame) == (oracle, frame)]


def _calls(run: Observation, effect: Effect) -> list[Position]:
    return run.source.own_positions(effect.stack)


def _extra_draws(diagnosis: Diagnosis, run: Observation) -> Iterator[Deed]:
    """Of several callers, it is the one that drew just as many as are extra, or that has run in the fewest frames."""
    assert diagnosis.draws
    frame, extra = diagnosis.draws.frame, diagnosis.draws.actual - diagnosis.draws.expected
    stacks = Counter(effect.stack for effect in _effects(run, "random", frame))
    callers: Counter[tuple[Position, ...]] = Counter()
    for stack, count in stacks.items():
        callers[tuple(at.whole_line for at in run.source.own_positions(stack))] += count
    known = (tally for tally in run.tallies if tally.site in run.sites)
    frames = {line.whole_line: tally.frames for tally in known for line in run.sites[tally.site].lines}

    def doubt(calls: tuple[Position, ...]) -> tuple[bool, int]:
        return callers[calls] != extra, min((frames.get(call, frame) for call in calls), default=frame + 1)

    for calls in sorted(callers, key=doubt)[:1]:
        count = callers[calls]
        reason = f"It drew {count} random number{'s' * (count != 1)} in frame {frame}, which has {extra} too many."
        yield Deed(list(calls), reason, len(callers) > 1 and callers.total() > extra)


def _writes(diagnosis: Diagnosis, frame: int, run: Observation) -> Iterator[Deed]:
    """A golden that lacks this very frame cannot say which of its changes is the wrong one."""
    writers = {
        change.path: site
        for (_, before), (site, after) in pairwise(run.writes)
        for change in state_changes(before, after)
        if site in run.sites
    }
    wrong = [change.path for change in diagnosis.state.shown] if diagnosis.state else list(writers)
    frames = {tally.site: tally.frames for tally in run.tallies}
    written = [path for path in writers if any(_overlap(path, other) for other in wrong)]
    is_sure = diagnosis.state and (diagnosis.state.frame == frame or len({writers[path] for path in written}) == 1)
    for path in sorted(written, key=lambda path: frames.get(writers[path], 0))[:1]:
        yield Deed([run.sites[writers[path]].position], f"It wrote {path} in frame {frame}.", not is_sure)


def _overlap(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and long[len(short) :][:1] in ("", ".", "[")


def _drawing(diagnosis: Diagnosis, frame: int, run: Observation) -> Iterator[Deed]:
    """Where no golden shows the call, it is taken to be one that the frame before did not have."""
    changes = diagnosis.drawing
    if changes and (call := re.fullmatch(r"call (\d+)", changes.shown[0].path)):
        for effect in (effect for effect in _effects(run, "drawing", changes.frame) if effect.subject == call[1]):
            reason = f"It made the first drawing call that differs in frame {changes.frame}."
            yield Deed(_calls(run, effect), reason, changes.frame != frame)
    elif not changes and {frame - 1, frame} <= run.checkpoints.keys():
        before, now = set(run.checkpoints[frame - 1].calls), run.checkpoints[frame].calls
        usual = {effect.stack for effect in _effects(run, "drawing", frame - 1)}
        drawn = zip(_effects(run, "drawing", frame), now, strict=False)
        new = [effect for effect, text in drawn if text not in before]
        for effect in sorted(new, key=lambda effect: effect.stack in usual)[:1]:
            yield Deed(_calls(run, effect), f"It made a drawing call that is new in frame {frame}.", True)
