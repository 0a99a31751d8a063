"""The edits that `repair` can make to a trace, how they are applied, and how they are told."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from ghostplay.compare.route.effects import Act
from ghostplay.protocol.route import Spot
from ghostplay.trace.gestures import retimed
from ghostplay.trace.schema import Event, Touch, Trace

_TOLD = 2


@dataclass(frozen=True)
class Wait:
    """All from this frame of the old trace on comes so many frames later, or earlier."""

    frame: int
    frames: int

    def __str__(self) -> str:
        plural = "s" * (abs(self.frames) != 1)
        if self.frames > 0:
            return f"waited {self.frames} more frame{plural} at frame {self.frame}"
        return f"took out {-self.frames} frame{plural} before frame {self.frame}"


@dataclass(frozen=True)
class Move:
    acts: tuple[Act, ...]
    shift: tuple[int, int]

    def __str__(self) -> str:
        others = len(self.acts) - 1
        return f"moved {self.acts[0]}{f' and {others} more' * bool(others)} by {self.shift}"


@dataclass(frozen=True)
class Aim:
    """The input around this spot goes to another element."""

    act: Act
    spot: Spot
    now: str

    def __str__(self) -> str:
        return f"aimed {self.act} at {self.now}, which was {self.spot.target}"


Edit = Wait | Move | Aim


@dataclass(frozen=True)
class Edits:
    all: tuple[Edit, ...] = ()
    jumps: tuple[int, ...] | None = None
    """The `values` of the trace's `random` line, where it gets another."""

    def __bool__(self) -> bool:
        return bool(self.all) or self.jumps is not None

    def adding(self, *edits: Edit) -> "Edits":
        """Two waits at one frame become one, and a spot has one aim."""
        kept = list(self.all)
        for edit in edits:
            same = [old for old in kept if isinstance(old, Wait) and isinstance(edit, Wait) and old.frame == edit.frame]
            kept = [old for old in kept if old not in same]
            if isinstance(edit, Aim):
                kept = [old for old in kept if not isinstance(old, Aim) or old.spot != edit.spot]
            if isinstance(edit, Wait):
                edit = Wait(edit.frame, edit.frames + sum(old.frames for old in same))
            is_void = (
                edit.frames == 0 if isinstance(edit, Wait) else isinstance(edit, Aim) and edit.now == edit.spot.target
            )
            kept += [edit] * (not is_void)
        return replace(self, all=tuple(kept))

    def without(self, edit: Edit) -> "Edits":
        return replace(self, all=tuple(other for other in self.all if other is not edit))

    @property
    def waits(self) -> list[Wait]:
        return sorted((edit for edit in self.all if isinstance(edit, Wait)), key=lambda wait: wait.frame)

    def target_for(self, spot: Spot) -> str:
        return next((aim.now for aim in self.all if isinstance(aim, Aim) and aim.spot == spot), spot.target)

    def shift_of(self, act: Act) -> tuple[int, int]:
        shifts = [move.shift for move in self.all if isinstance(move, Move) and act in move.acts]
        return sum(x for x, _ in shifts), sum(y for _, y in shifts)

    def frame_for(self, old: int) -> int:
        """Input within frames that are taken out comes all at once, after them."""
        offset, frame = 0, old
        for wait in self.waits:
            offset += wait.frames
            frame = old + offset if wait.frame <= old else min(frame, wait.frame + offset)
        return max(frame, 1)

    def waited(self) -> list[tuple[int, int]]:
        """For each wait, the first and last frame of the new trace that it adds. A cut gives as many before it."""
        ends = [(self.frame_for(wait.frame) - 1, abs(wait.frames)) for wait in self.waits]
        return [(max(1, end - frames), max(1, end)) for end, frames in ends]

    def applied(self, trace: Trace, spots: list[Spot]) -> Trace:
        shifts: dict[int, tuple[int, int]] = {}
        for move in (edit for edit in self.all if isinstance(edit, Move)):
            for event in (event for act in move.acts for event in act.gesture.events):
                x, y = shifts.get(id(event), (0, 0))
                shifts[id(event)] = x + move.shift[0], y + move.shift[1]
        aims = {aim.spot: aim.now for aim in self.all if isinstance(aim, Aim)}
        events = [_moved(event, shifts[id(event)]) if id(event) in shifts else event for event in trace.events]
        events = [_aimed(event, aims, spots) for event in events] if aims else events
        if self.jumps is not None:
            line = [Event(1, "random", values=self.jumps)] * bool(self.jumps)
            events = line + [event for event in events if event.type != "random"]
        edited = retimed(structs.replace(trace, events=events), self.frame_for)
        # The page reads the `random` line before its first frame, wherever a wait would put it.
        edited.events.sort(key=lambda event: event.type != "random")
        if edited.events and edited.events[0].type == "random":
            edited.events[0].frame = 1
        return edited

    def told(self) -> Iterator[str]:
        """In the order of the play. Frames are those of the old trace."""
        lines = [(wait.frame, str(wait)) for wait in self.waits]
        lines += [(move.acts[0].frame, str(move)) for move in self.all if isinstance(move, Move)]
        aims = sorted((aim for aim in self.all if isinstance(aim, Aim)), key=lambda aim: aim.act.frame)
        firsts = [*{(aim.spot.target, aim.now): aim for aim in reversed(aims)}.values()]
        firsts.sort(key=lambda aim: aim.act.frame)
        lines += [(aim.act.frame, str(aim)) for aim in firsts[:_TOLD]]
        lines += [(aim.act.frame, f"did the same for {len(firsts) - _TOLD} more") for aim in firsts[_TOLD:][:1]]
        yield from (line for _, line in sorted(lines, key=lambda line: line[0]))
        if self.jumps is not None:
            yield "gave the game the random numbers that it had"


def _moved(event: Event, shift: tuple[int, int]) -> Event:
    dx, dy = shift
    if event.touches:
        touches = tuple(structs.replace(touch, x=touch.x + dx, y=touch.y + dy) for touch in event.touches)
        return structs.replace(event, touches=touches)
    if event.x is None or event.y is None:
        return event
    offset = (event.offset[0] + dx, event.offset[1] + dy) if event.offset else None
    return structs.replace(event, x=event.x + dx, y=event.y + dy, offset=offset)


def _aimed(event: Event, aims: dict[Spot, str], spots: list[Spot]) -> Event:
    """One path may name several elements in turn, so each event follows the nearest spot with its target."""

    def now(path: str | None) -> str | None:
        alike = (spot for spot in spots if spot.target == path)
        nearest = min(alike, key=lambda spot: abs(spot.frame - event.frame), default=None)
        return aims.get(nearest, path) if nearest else path

    touches: tuple[Touch, ...] = tuple(structs.replace(one, target=now(one.target)) for one in event.touches or ())
    is_input = event.url is None
    related = now(event.related) if is_input else event.related
    return structs.replace(event, target=now(event.target), related=related, touches=touches or event.touches)
