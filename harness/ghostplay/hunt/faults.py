"""Puts seeded faults into a trace. Input faults are plain events; `runtime/hunt/` strikes the others."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from ghostplay.errors import BadInput
from ghostplay.hunt.rates import RATES
from ghostplay.trace.gestures import Gesture, gestures_of, insert, is_within, retimed, with_events, without
from ghostplay.trace.schema import Event, Trace

# The share of the gestures that is doubled or cancelled, by turns.
_SHARES = (0.3, 1, 0.1)
_CANCELS = {"pointerup": "pointercancel", "touchend": "touchcancel"}


def _fault(frame: int, key: str, *values: float) -> Event:
    return Event(frame, "fault", key=key, values=values or None)


@dataclass(frozen=True)
class NetworkConditions:
    """What the network does to each request and each incoming socket message."""

    drop: float = 0
    delay: float = 0
    jitter: float = 0
    reorder: float = 0

    def __post_init__(self) -> None:
        try:
            _fault(1, "network", self.drop, self.delay, self.jitter, self.reorder, 0)
        except ValueError as error:
            raise BadInput(
                "`drop` and `reorder` are shares from 0 to 1; `delay` and `jitter` are milliseconds."
            ) from error


_USUAL_CONDITIONS = (
    NetworkConditions(0.3, 50, 20, 0.3),
    NetworkConditions(0.05, 50, 20),
    NetworkConditions(0, 400, 400, 0.3),
    NetworkConditions(0.5, 200, 100),
)


@dataclass
class Plan:
    """`turn` counts the runs that have had this kind of fault, so that its variants come one after another."""

    rng: random.Random
    turn: int
    conditions: NetworkConditions | None


def _frames(trace: Trace, plan: Plan, most: int) -> list[int]:
    """Half of them fall in the middle of a gesture or just after one, where games are least ready."""
    gestures = [gesture for gesture in gestures_of(trace) if gesture.is_played]
    frames = set()
    for _ in range(plan.rng.randint(1, most)):
        gesture = plan.rng.choice(gestures) if gestures and plan.rng.random() < 0.5 else None
        frames.add(
            plan.rng.randint(gesture.first + 1, gesture.last + 2) if gesture else plan.rng.randint(1, trace.frames)
        )
    return sorted((min(frame, trace.frames) for frame in frames), reverse=True)


def _network(trace: Trace, plan: Plan) -> Trace:
    odds = plan.conditions or _USUAL_CONDITIONS[plan.turn % len(_USUAL_CONDITIONS)]
    return insert(
        trace, _fault(1, "network", odds.drop, odds.delay, odds.jitter, odds.reorder, plan.rng.getrandbits(31))
    )


def _uneven(trace: Trace, plan: Plan) -> Trace:
    most = round(1000 / trace.header.fps * (0.9, 0.3)[plan.turn % 2], 1)
    return insert(trace, _fault(1, "uneven-frames", most, plan.rng.getrandbits(31)))


def _stall(trace: Trace, plan: Plan) -> Trace:
    lengths = (250, 1000, 5000, 30_000)
    return insert(trace, *(_fault(frame, "stall", plan.rng.choice(lengths)) for frame in _frames(trace, plan, 4)))


def _rate(trace: Trace, plan: Plan) -> Trace:
    return insert(trace, _fault(1, "display-rate", RATES[plan.turn % len(RATES)]))


def _hide(trace: Trace, plan: Plan) -> Trace:
    for frame in _frames(trace, plan, 3):
        if is_within(gesture for gesture in gestures_of(trace) if gesture.kind == "absence")(frame):
            continue
        # No input reaches a hidden page, so the rest of the play waits.
        away = plan.rng.choice((1, 30, 600))
        trace = retimed(trace, lambda at, frame=frame, away=away: at + away * (at >= frame))  # type: ignore[misc]
        gone = [Event(frame, "blur", "window"), Event(frame, "visibilitychange", hidden=True)]
        back = [Event(frame + away, "visibilitychange"), Event(frame + away, "focus", "window")]
        trace = insert(trace, *gone, *back)
    return trace


def _reload(trace: Trace, plan: Plan) -> Trace:
    return insert(trace, *(Event(frame, "reload") for frame in _frames(trace, plan, 2)))


def _some(trace: Trace, plan: Plan) -> list[Gesture]:
    """The last first."""
    gestures = [gesture for gesture in gestures_of(trace) if gesture.kind in ("key", "press")]
    chosen = plan.rng.sample(gestures, min(len(gestures), max(1, round(len(gestures) * _SHARES[plan.turn % 3])), 50))
    return sorted(chosen, key=lambda gesture: gesture.last, reverse=True)


def _double(trace: Trace, plan: Plan) -> Trace:
    """The gesture comes again at once, as from a worn switch or an impatient finger."""
    for gesture in _some(trace, plan):
        again = [replace(event, frame=gesture.last) for event in gesture.events if not event.repeat]
        at = next(at for at, event in enumerate(trace.events) if event is gesture.events[-1]) + 1
        trace = replace(trace, events=[*trace.events[:at], *again, *trace.events[at:]])
    return trace


def _cancel(trace: Trace, plan: Plan) -> Trace:
    """The system takes a pointer away. A key or a button is let go while another window has the focus."""
    for gesture in _some(trace, plan):
        ends = [event for event in gesture.events if event.type.endswith(("up", "touchend", "click"))]
        instead = [replace(end, type=_CANCELS[end.type]) for end in ends if end.type in _CANCELS]
        if ends and not instead:
            instead = [Event(ends[0].frame, kind, "window") for kind in ("blur", "focus")]
        trace = with_events(trace, [*without(trace, ends).events, *instead])
    return trace


def _storage(trace: Trace, plan: Plan) -> Trace:
    frame = 1 if plan.turn % 4 < 2 else plan.rng.randint(1, trace.frames)
    return insert(trace, _fault(frame, ("storage-full", "storage-failing")[plan.turn % 2]))


def _context(trace: Trace, plan: Plan) -> Trace:
    return insert(
        trace, *(_fault(frame, "context-lost", (100, 1000)[plan.turn % 2]) for frame in _frames(trace, plan, 1))
    )


# Those that change the input come first, and so are timed by what was played.
FAULTS: dict[str, Callable[[Trace, Plan], Trace]] = {
    "double": _double,
    "cancel": _cancel,
    "hide": _hide,
    "reload": _reload,
    "stall": _stall,
    "uneven": _uneven,
    "rate": _rate,
    "storage": _storage,
    "context": _context,
    "network": _network,
}


def with_injected_faults(trace: Trace, injected_faults: list[Event]) -> Trace:
    """In place of the odds, what they did to each request: shrinking can then leave the one that matters."""
    odds = (event for event in trace.events if event.type == "fault" and event.key == "network")
    return insert(without(trace, odds), *(injected for injected in injected_faults if injected.frame <= trace.frames))


def describe_faults(trace: Trace) -> list[str]:
    return [f"frame {event.frame}: {words}" for event in trace.events if (words := _describe(event))]


def _describe(event: Event) -> str | None:
    if event.type != "fault":
        return "the page is hidden" if event.hidden else "the page is reloaded" if event.type == "reload" else None
    values = [value or 0 for value in event.values or ()]
    subject = f"{event.method} {event.url}" if event.method else f"a message from {event.url}"
    match event.key:
        case "network":
            return f"the network loses {values[0]:.0%}, and takes {values[1]:g}±{values[2]:g} ms"
        case "request-lost" | "message-lost":
            return f"{subject} is lost"
        case "answer-lost":
            return f"{subject} reaches the server, and its answer is lost"
        case "request-delayed" | "message-delayed":
            return f"{subject} takes {sum(values):g} ms"
        case "uneven-frames":
            return f"frames come up to {values[0]:g} ms late"
        case "stall":
            return f"the page stalls for {values[0]:g} ms"
        case "context-lost":
            return f"WebGL contexts are lost for {values[0]:g} ms"
        case "display-rate":
            return f"the display runs at {values[0]:g} Hz"
    return {"storage-full": "storage is full", "storage-failing": "storage is denied"}.get(event.key or "")
