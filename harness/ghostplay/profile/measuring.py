"""Replays one recording on the new and the old build in turn, until the machine's noise can be told from a change."""

import math
import time
from contextlib import suppress
from statistics import fmean, median

from ghostplay.compare.result import Suspect
from ghostplay.config.schema import Config
from ghostplay.errors import CouldNotRun
from ghostplay.profile.functions import slow_functions
from ghostplay.profile.memory import LEAK, Memory, weigh_frames
from ghostplay.profile.result import Figures, Profile
from ghostplay.profile.timing import SLOWER, Timing, fastest
from ghostplay.protocol.inspection import Inspection
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.inspecting import OutOfTime, inspecting, run_unpainted
from ghostplay.replay.recordings import Recording
from ghostplay.replay.worker import BrowserWorker
from ghostplay.reports.html import thinned
from ghostplay.reports.pages import size

_RUNS_ALONE = 4
_BLAME_RUNS = 3
_BLAME_SECONDS = 30
_WORST = 3
_NO_OLD_BUILD = "Its time was compared with nothing. `--against OLD_BUILD` does that."
_OTHER_PLAY = "The two builds play this recording differently, so they may not do the same work."


def measure_profile(worker: BrowserWorker, recording: Recording, old_config: Config | None) -> Profile:
    try:
        return _measure(_Side(worker, recording, None), _Side(worker, recording, old_config) if old_config else None)
    except CouldNotRun as error:
        return Profile(recording=recording.name, browser=worker.name, outcome="error", message=str(error))


class _Side:
    """One build. The old one has a config of its own."""

    def __init__(self, worker: BrowserWorker, recording: Recording, config: Config | None) -> None:
        self.worker, self.recording, self._config = worker, recording, config
        self.frames = recording.trace.frames
        self._read_back: set[str] = set()
        self.times: list[list[float]] = []
        self.last = Observation()

    def run(self, options: Options, deadline: float = math.inf) -> Observation:
        # Both get their files anew each time, so that neither has more of the browser's caches.
        with self.worker.serving(self._config or self.worker.config):
            try:
                return run_unpainted(self.worker, self.recording.trace, options, self._read_back, deadline)
            except OutOfTime:
                raise
            except CouldNotRun as error:
                raise CouldNotRun(f"{'The old build could not be replayed. ' * bool(self._config)}{error}") from error

    def time_once(self) -> None:
        self.last = self.run(Options(timed_frames=1))
        self.times.append(self.last.frame_ms)

    def weigh(self) -> Memory:
        frames = weigh_frames(self.frames)
        return Memory(self.run(inspecting(Inspection(tally_frame=self.frames, weigh_frames=frames))), frames)

    def figures(self, timing: Timing, memory: Memory) -> Figures:
        least = fastest(self.times)
        return Figures(
            ms_per_frame=round(timing.ms_per_frame(self.times), 4),
            total_ms=round(timing.total_ms(self.times), 1),
            worst_frames=sorted(enumerate(least, 1), key=lambda frame: -frame[1])[:_WORST],
            calls_per_frame=round(fmean(self.last.calls), 1),
            memory=memory.sizes,
            bytes_per_frame=memory.bytes_per_frame,
            pace=thinned([median(times) for times in zip(*self.times, strict=True)]),
        )


def _measure(new: _Side, old: _Side | None) -> Profile:
    timing = _time_in_turn(new, old)
    memory, old_memory = new.weigh(), old.weigh() if old else None
    is_slower = timing.ratio >= SLOWER
    leaks = memory.bytes_per_frame - max(0, old_memory.bytes_per_frame if old_memory else 0) >= LEAK
    found = [f"It takes {timing.ratio:.1f} times as long as the old build."] * is_slower
    found += [f"It leaks {size(memory.bytes_per_frame)} a frame."] * leaks
    is_same_play = not old or (old.last.states == new.last.states and len(old.last.errors) == len(new.last.errors))
    notes = [_NO_OLD_BUILD] * (not old) + [_OTHER_PLAY] * (not is_same_play)
    notes += ["The old build leaks as much."] * (memory.bytes_per_frame >= LEAK and not leaks)
    return Profile(
        recording=new.recording.name,
        browser=new.worker.name,
        outcome=("slower and leaks" if leaks else "slower") if is_slower else "leaks" if leaks else "steady",
        message=" ".join(found) or ("It is no slower, and has no new leak." if old else "It does not leak."),
        build=new.last.build,
        runs=len(new.times),
        new=new.figures(timing, memory),
        old=old.figures(timing, old_memory) if old and old_memory else None,
        functions=_blame(new, old) if is_slower or not old else [],
        growing=list(memory.growing(old_memory)) if leaks else [],
        notes=notes,
    )


def _time_in_turn(new: _Side, old: _Side | None) -> Timing:
    """Each goes first as often as the other."""
    sides = [new, *filter(None, [old])]
    while True:
        for side in [*sides, *reversed(sides)]:
            side.time_once()
        timing = Timing(new.times, old.times if old else [])
        if timing.is_settled if old else len(new.times) >= _RUNS_ALONE:
            return timing


def _blame(new: _Side, old: _Side | None) -> list[Suspect]:
    options, deadline = inspecting(Inspection(tally_frame=new.frames, timed=True)), time.monotonic() + _BLAME_SECONDS
    olds, news = [], []
    with suppress(OutOfTime):
        for _ in range(_BLAME_RUNS if old else 1):
            olds += [old.run(options, deadline)] if old else []
            news.append(new.run(options, deadline))
    return list(slow_functions(news, olds[: len(news)], new.frames)) if news else []
