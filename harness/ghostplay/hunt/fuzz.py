"""Seeded play that goes on from the rarest states and code reached so far."""

import random
import time
from concurrent.futures import Future
from dataclasses import replace as changed
from functools import partial

from msgspec.structs import replace

from ghostplay.hunt.corpus import Corpus
from ghostplay.hunt.failure import Failure
from ghostplay.hunt.hunter import Hunter
from ghostplay.hunt.invent import Inventor
from ghostplay.hunt.live import with_live_server
from ghostplay.hunt.pointers import unaimed
from ghostplay.hunt.probe import engines_part_at
from ghostplay.hunt.trial import Trial
from ghostplay.protocol.options import Options
from ghostplay.replay.recordings import Recording
from ghostplay.trace.gestures import GIVEN, gestures_of, hoisted, with_events
from ghostplay.trace.schema import Trace

# Runs of one round go side by side. Its size is fixed, so that a seed gives the same hunt on any machine.
_ROUND = 6
# Loading a page costs as much as a few thousand frames, so short runs would waste most of their time.
_LENGTHS = (300, 600, 1200, 2400)
_LAST_WORD = 30
_FROM_THE_START = 0.15
_CHECKPOINTS = 24
_MOST_HANGS = 2
# Every other run is a recording with something held down, until so many have been played.
_MOST_HELD = 30
# What comes from outside the page is the same in every play.
_OUTSIDE = GIVEN | {"socket"}


def fuzz(hunter: Hunter, runs: int | None, seconds: float | None, first: bool) -> None:
    """Ends after `runs`, after `seconds`, or with `first` at the first failure, whichever comes soonest."""
    deadline = time.monotonic() + (seconds or float("inf"))
    fuzzer = _Fuzzer(hunter)
    hunt = hunter.hunt
    hunter.watcher.begin("Fuzzing", runs)
    while fuzzer.rows and hunt.runs != runs and time.monotonic() < deadline and not (first and hunter.has_found()):
        if fuzzer.hangs >= _MOST_HANGS:
            hunt.troubles.append(f"Fuzzing stopped after {fuzzer.hangs} runs that hung.")
            break
        fuzzer.play_round(min(_ROUND, runs - hunt.runs) if runs else _ROUND)
    fuzzer.hear_others()
    hunter.note(f"The runs reached {len(fuzzer.corpus):,} features, {fuzzer.recorded:,} of them in the recordings.")


class _Fuzzer:
    """Plays on the first row. The most novel run of each round is replayed on the others."""

    def __init__(self, hunter: Hunter) -> None:
        self._hunter, self._rng = hunter, random.Random(hunter.hunt.seed)
        self.corpus, self.hangs = Corpus(), 0
        self._placed: set[tuple[str, ...]] = set()
        self._elsewhere: list[tuple[Recording, str, Future[Trial], Trial]] = []
        baselines = with_live_server(hunter, hunter.baselines(Options(features=True, probes=True)))
        self.rows = [row for row in hunter.rows if any(cell[1] == row for cell in baselines)]
        for (recording, row), trial in baselines.items():
            self._hear(recording, row, trial, baselines.get((recording, self.rows[0])))
            if row == self.rows[0]:
                self.corpus.add(recording, trial)
        traces = {recording: recording.trace for recording in hunter.recordings}
        traces |= {recording: trial.trace for (recording, row), trial in baselines.items() if row == self.rows[0]}
        self._given = {key: [e for e in hoisted(trace).events if e.type in _OUTSIDE] for key, trace in traces.items()}
        self.recorded = len(self.corpus)
        pages: dict[object, list[Trace]] = {}
        for recording in hunter.recordings:
            pages.setdefault(_page_of(recording), []).append(recording.trace)
        self._inventors = {page: Inventor(traces) for page, traces in pages.items()}
        short = (recording for recording in hunter.recordings if traces[recording].frames <= _LENGTHS[-1])
        held = [(r, trace) for r in short for trace in self._inventors[_page_of(r)].with_holds(traces[r])]
        self._held = self._rng.sample(held, min(len(held), _MOST_HELD))

    def play_round(self, size: int) -> None:
        hunter, (row, *others) = self._hunter, self.rows
        plays = [self._held.pop() if self._held and at % 2 else self._invent() for at in range(size)]
        futures = [(source, self._start(source, row, trace, features=True)) for source, trace in plays]
        ranked = []
        for source, future in futures:
            if self.hangs >= _MOST_HANGS and future.cancel():
                continue
            hunter.hunt.runs += 1
            if trial := hunter.collect(row, future):
                self._hear(source, row, trial)
                ranked.append((self.corpus.add(source, trial), source, trial))
        if not ranked:
            self.hear_others()
            del self.rows[0]
        elif sound := [entry for entry in ranked if not entry[2].hung]:
            _, source, best = max(sound, key=lambda entry: (entry[0], len(entry[2].trace.events)))
            self.hear_others()
            self._elsewhere = [(source, other, self._start(source, other, best.trace), best) for other in others]

    def hear_others(self) -> None:
        """The other rows work while the first plays its next round."""
        waiting, self._elsewhere = self._elsewhere, []
        for source, row, future, lead in waiting:
            if trial := self._hunter.collect(row, future, counts=False):
                self._hear(source, row, trial, lead)

    def _start(self, source: Recording, row: str, trace: Trace, features: bool = False) -> Future[Trial]:
        stride = max(1, trace.frames // _CHECKPOINTS)
        looks = range(stride, trace.frames + 1, stride) if features and not self._hunter.config.game.state else ()
        probe = changed(
            self._hunter.probe(source.name, row),
            options=Options(features=features, probes=features, checkpoints=tuple(looks)),
        )
        return self._hunter.submit(row, partial(probe.look, trace=trace))

    def _hear(self, source: Recording, row: str, trial: Trial, lead: Trial | None = None) -> None:
        hunter = self._hunter
        self.hangs += trial.hung
        for failure in self._unprobed(source, row, trial):
            hunter.keep(source.name, row, trial.trace, failure)
        rules = hunter.config.compare_for(source.name)
        if lead and not (trial.hung or lead.hung) and engines_part_at(hunter.config, rules, lead.run, trial.run):
            hunter.compare(source.name, row, trial.trace, self.rows[0])

    def _unprobed(self, source: Recording, row: str, trial: Trial) -> list[Failure]:
        """An error is known by its place, and probes move that within an attribute or other code that is text."""
        if not trial.run.blocks or trial.hung:
            return trial.failures
        placed = {failure.key for failure in trial.failures if failure.place}
        if placed <= self._placed:
            return [failure for failure in trial.failures if not failure.place]
        self._placed |= placed
        plain = self._hunter.collect(row, self._start(source, row, trial.trace), counts=False)
        return (plain or trial).failures

    def _invent(self) -> tuple[Recording, Trace]:
        rng = self._rng
        spot = self.corpus.pick(rng) if rng.random() > _FROM_THE_START else None
        if spot:
            source, trace, frame = spot.source, spot.trace, spot.frame
        else:
            source = rng.choice(self._hunter.recordings)
            trace = _opening(replace(source.trace, header=replace(source.trace.header, seed=rng.getrandbits(32))))
            frame = trace.frames
        begun = [gesture for gesture in gestures_of(trace) if gesture.first <= frame and gesture.kind != "hover"]
        ours = {id(event) for gesture in begun for event in gesture.events}
        kept = [e for e in trace.events if (e.frame <= frame or id(e) in ours) and e.type not in _OUTSIDE]
        start = max([frame, *(event.frame for event in kept)]) + 1
        length = rng.choice(_LENGTHS)
        invented = self._inventors[_page_of(source)].play(rng, start, length)
        given = self._given[source]
        frames = max([start + length, *(event.frame for event in invented)]) + _LAST_WORD
        return source, with_events(trace, [*given, *kept, *invented], frames)


def _opening(trace: Trace) -> Trace:
    """Only the first key or press, which often starts the game."""
    first = next((gesture for gesture in gestures_of(trace) if gesture.kind in ("key", "press")), None)
    return (
        with_events(trace, unaimed(first).events, first.last)
        if first
        else with_events(trace, [], min(trace.frames, 60))
    )


def _page_of(recording: Recording) -> object:
    header = recording.trace.header
    return header.entry, header.viewport, header.touch
