"""Makes up play from the gestures of real recordings, and from mutations of them."""

import random
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ghostplay.hunt.pointers import Places, ends, unaimed
from ghostplay.trace.gestures import Gesture, gestures_of, insert
from ghostplay.trace.schema import Event, Trace

# Keys that many games answer, as key, code and key code. They come rarely, unless a recording has them.
_COMMON_KEYS = [
    *((f"Arrow{side}", f"Arrow{side}", 37 + at) for at, side in enumerate(["Left", "Up", "Right", "Down"])),
    *((letter, f"Key{letter.upper()}", ord(letter.upper())) for letter in "pr"),
    (" ", "Space", 32),
    ("Enter", "Enter", 13),
    ("Escape", "Escape", 27),
]
_UNRECORDED = 0.04
_SHORT_WAIT, _LONGEST_GESTURE = 30, 240


class Inventor:
    """The traces must share a page and a viewport."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self._sorts: defaultdict[str, list[Gesture]] = defaultdict(list)
        self._plays: list[list[Gesture]] = []
        for trace in traces:
            play = [g for g in gestures_of(trace) if g.is_played or g.kind in ("absence", "reload")]
            play = [g for g in play if g.kind != "absence" or len(g.events) > 1]
            self._plays += [play] * bool(play)
            for gesture in play:
                self._sorts[_sort_of(gesture)].append(gesture)
        self._places = Places((gesture for play in self._plays for gesture in play), traces[0].header.viewport)

    def play(self, rng: random.Random, start: int, frames: int) -> list[Event]:
        """Gestures that begin within `frames` of `start`. Each stretch has a pace and favourites of its own."""
        weights = {sort: rng.choice((0.05, 1, 1, 1, 4)) * _worth(sort) for sort in self._sorts}
        pace = rng.choice((1, 2, 4, 4, 12, 40))
        free: defaultdict[str, int] = defaultdict(int)
        events: list[Event] = []
        frame = start
        while frame < start + frames:
            for gesture in self._phrase(rng, weights, pace):
                if free[gesture.hand] > frame + _SHORT_WAIT and rng.random() < 0.9:
                    continue
                frame = max(frame, free[gesture.hand], free["absence"])
                placed = unaimed(gesture).at(frame)
                free[gesture.hand] = placed.last + 1
                events += placed.events
                # Mostly one thing follows another, but a key or a pointer is also held while others go on.
                overlaps = rng.random() < (0.7 if placed.last - frame > _SHORT_WAIT else 0.25)
                frame = (frame if overlaps else placed.last) + rng.randint(0, pace)
            frame += rng.choice((60, 200)) if rng.random() < 0.01 else rng.random() < 0.5
        return events

    def with_holds(self, trace: Trace) -> list[Trace]:
        """The play again, while a key or a place that it never uses is kept pressed. Few people record that."""
        played = [gesture for gesture in gestures_of(trace) if gesture.is_played]
        hands = {gesture.hand for gesture in played if gesture.kind != "hover"}
        others = (g for play in self._plays for g in play if g.kind in ("key", "press") and g.hand not in hands)
        distinct = {(gesture.hand, *ends(gesture)[:1]): unaimed(gesture) for gesture in others}
        return [insert(trace, *_pressing(gesture, played[0].last)) for gesture in distinct.values() if played]

    def _phrase(self, rng: random.Random, weights: dict[str, float], pace: int) -> list[Gesture]:
        chance = rng.random()
        if chance < _UNRECORDED or not weights:
            key, code, key_code = rng.choice(_COMMON_KEYS)
            down = Event(1, "keydown", "body", key=key, code=code, key_code=key_code)
            return [Gesture("key", [down, replace(down, frame=2, type="keyup")])]
        if chance < 0.1:
            play = rng.choice(self._plays)
            at = rng.randrange(len(play))
            return [gesture for gesture in play[at : at + rng.randint(2, 8)] if _is_whole(gesture)]
        (sort,) = rng.choices(list(weights), list(weights.values()))
        gesture = _finished(rng.choice(self._sorts[sort]))
        if gesture.kind in ("press", "hover") and rng.random() < 0.75:
            gesture = self._places.moved(gesture, rng)
        if rng.random() < 0.03:
            return [_stretched(gesture, rng.randint(_SHORT_WAIT, _LONGEST_GESTURE))]
        length = gesture.last - gesture.first
        lengths = (min(length, _LONGEST_GESTURE), 1, rng.randint(1, pace), rng.randint(1, pace * 4))
        return [_stretched(gesture, rng.choice(lengths))] * (rng.randint(2, 12) if rng.random() < 0.08 else 1)


def _sort_of(gesture: Gesture) -> str:
    """A key pressed once in a recording is as likely as one pressed a hundred times."""
    if gesture.kind != "press":
        return gesture.hand if gesture.kind == "key" else gesture.kind
    button = max(event.button or 0 for event in gesture.events)
    return f"press {button} {'tap' if len(set(ends(gesture))) < 2 else 'drag'}"


def _worth(sort: str) -> float:
    # A pointer has many places to try, and a reload throws progress away.
    return 3 if sort.startswith("press") else {"reload": 0.02, "absence": 0.2, "hover": 0.3}.get(sort, 1)


def _is_whole(gesture: Gesture) -> bool:
    return gesture.is_played and _finished(gesture) is gesture and gesture.last - gesture.first <= _LONGEST_GESTURE


def _finished(gesture: Gesture) -> Gesture:
    """A recording may end while a key is down."""
    if gesture.kind != "key" or any(event.type == "keyup" for event in gesture.events):
        return gesture
    return Gesture("key", [*gesture.events, replace(gesture.events[0], frame=gesture.last + 1, type="keyup")])


def _pressing(gesture: Gesture, frame: int) -> list[Event]:
    """Its first press, all in one frame."""
    downs = [event for event in gesture.events if event.type.endswith(("down", "start"))]
    return [replace(event, frame=frame) for event in downs if event.frame == downs[0].frame]


def _stretched(gesture: Gesture, frames: int) -> Gesture:
    scale = frames / max(1, gesture.last - gesture.first)
    events = (replace(event, frame=1 + round((event.frame - gesture.first) * scale)) for event in gesture.events)
    # A key that is let go soon does not repeat.
    return Gesture(gesture.kind, [event for event in events if not (event.repeat and scale < 1)])
