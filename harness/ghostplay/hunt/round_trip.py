"""Saves at a trace's `save` line, loads that into a fresh page, and compares the two from there on."""

import random
from dataclasses import replace as changed

from msgspec.structs import replace

from ghostplay.compare.difference import first_difference
from ghostplay.hunt.failure import Failure, changes
from ghostplay.hunt.trial import Trial, TrialOptions, run_trial
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import GIVEN, gestures_of, insert, is_within, with_events
from ghostplay.trace.schema import Event, Trace

FRAMES_AFTER = 100
# A game needs a frame or two before its own measure of time is right again.
_WARM_FRAMES = 2
_PAGES = frozenset(["reload", "navigate"])


def with_save(trace: Trace, rng: random.Random) -> Trace:
    """Save at a random frame of play. No save can hold a finger in mid-drag, so those frames are passed over."""
    gestures = gestures_of(trace)
    is_busy = is_within(gesture for gesture in gestures if gesture.kind in ("press", "absence"))
    begun = next((gesture.first for gesture in gestures if gesture.kind in ("key", "press")), trace.frames // 2)
    frame = rng.randint(min(begun, trace.frames) + 1, trace.frames + 1)
    while is_busy(frame):
        frame += 1
    return with_events(trace, [Event(frame, "check", key="save"), *trace.events], frame + FRAMES_AFTER - 1)


def round_trip(worker: BrowserWorker, first: Trial, trial_options: TrialOptions, careful: bool) -> list[Failure]:
    saved = next((checked for checked in first.run.checked if checked.key == "save" and checked.data), None)
    if not saved:
        return []
    fresh = _fresh(first.trace, Event(saved.frame, "check", key="load", data=saved.data))
    second = run_trial(worker, fresh, trial_options)
    loaded = next((checked for checked in second.run.checked if checked.states), None)
    if not loaded:
        return [replace(failure, kind="round-trip", name="", place="") for failure in second.failures[-1:]]
    if lost := changes(saved.states[0], loaded.states[0]):
        return [Failure("round-trip", saved.frame, f"A fresh page does not have the state that was saved.{lost}")]
    start = saved.frame - 1
    if not (later := first_difference(first.run.states[start:], second.run.states[start:])):
        return []
    frame, detail = start + later, ""
    if careful:
        ends = [
            run_trial(worker, replace(trace, frames=frame), changed(trial_options, pauses=1))
            for trace in (first.trace, fresh)
        ]
        detail = changes(*(end.run.final_state for end in ends)) or "\nIt drew another count of random numbers."
    message = f"The save loads, but in frame {later} after it the fresh page goes another way.{detail}"
    return [Failure("round-trip", frame, message)]


def _fresh(trace: Trace, load: Event) -> Trace:
    """A page that nobody has played. Its clock reaches the same time, while the game gets almost no frames."""
    gestures = [gesture for gesture in gestures_of(trace) if gesture.first < load.frame]
    opened = max((gesture.first for gesture in gestures if gesture.kind in _PAGES), default=0)
    # The game was ready when the player first did something.
    played = (gesture.first for gesture in gestures if gesture.kind in ("key", "press") and gesture.first > opened)
    ready = max(2, next(played, load.frame))
    kept = GIVEN | _PAGES | {"resize", "socket"}
    before = [event for event in trace.events if event.frame < load.frame and event.type in kept]
    if (missed := load.frame - _WARM_FRAMES - ready) > 0:
        before.append(Event(ready, "fault", key="no-frames", values=(missed,)))
    held = [
        replace(gesture.events[0], frame=load.frame)
        for gesture in gestures
        if gesture.kind == "key" and (gesture.last >= load.frame or gesture.events[-1].type != "keyup")
    ]
    at = next(at for at, event in enumerate(trace.events) if event.type == "check" and event.key == "save")
    return insert(replace(trace, events=trace.events[at + 1 :]), *before, *held, load)
