"""Finds the errors and failed loads that are Ghostplay's own doing, by loading the game without the runtime.

A fault is laid on the runtime only if a replay has it without input, with any seed and in the browser's own
surroundings, and a bare load that got as far does not. Where that cannot be told, nothing is said.
"""

import queue
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from wsgiref.types import WSGIApplication

from msgspec.structs import replace

from ghostplay.compare.oracles.errors import describe_error
from ghostplay.config.schema import Row
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.bare import Surroundings
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.faults import Faults, Gist, gist
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.bare import BareSite
from ghostplay.server.recorded import READS, RecordedServer
from ghostplay.trace.schema import Event, Trace

# A bare load runs in real time, so only so many seconds of the game are looked at.
_LONGEST = 15
_SPARE_FRAMES = 10
_SPARE_SECONDS = 1
_LOOK_EVERY = 0.1
# However likely a random fault is, it passes 12 replays and misses 3 bare loads less than once in 1,800 times.
_WITH_RANDOM_NUMBERS = 12, 3
_WITHOUT = 3, 1
_NOT_INPUT = ("reading", "request", "response")
_BLAME = "That is a fault in Ghostplay, not in the game."


@dataclass
class _Idle:
    """A replay without input."""

    run: Observation
    faults: Faults
    paths: set[str]
    """All that it asked the game's server for."""


def runtime_faults(worker: BrowserWorker, trace: Trace, run: Observation) -> list[str]:
    """A sentence for each fault of `run`, a replay of `trace` there, that the game has only with the runtime."""
    if not (seen := Faults.of(run, _LONGEST * trace.header.fps)):
        return []
    frames = min(trace.frames, seen.last_frame + _SPARE_FRAMES)
    try:
        found = _only_with_runtime(worker, replace(trace, frames=frames), seen)
    except CouldNotRun:
        return []
    return [
        f"With Ghostplay's runtime the page has an {describe_error(error)} in frame {error.frame}, "
        f"and without it the page does not. {_BLAME}"
        for error in sorted(found.errors.values(), key=lambda error: error.frame)
    ] + [
        f"With Ghostplay's runtime {load.path} fails to load in frame {load.frame}, and without it the file loads. "
        f"{_BLAME}"
        for load in sorted(found.loads.values(), key=lambda load: load.frame)
    ]


def _only_with_runtime(worker: BrowserWorker, trace: Trace, seen: Faults) -> Faults:
    idle = _replay_idle(worker, worker.row, trace)
    suspects, surroundings = _load_bare(worker, trace, idle, seen & idle.faults)
    if not suspects or not surroundings:
        return Faults()
    replays, loads = _WITH_RANDOM_NUMBERS if any(idle.run.random_calls[-1:]) else _WITHOUT
    locale, timezone, touch = surroundings.locale, surroundings.timezone, surroundings.touch
    row = replace(worker.row, locale=locale, timezone=timezone, touch=touch, user_agent=None, display_rate=None)
    now, deadline = datetime.now(UTC), time.monotonic() + 2 * worker.config.replay.timeout
    for number in range(1, replays + 1):
        start = now + number * timedelta(seconds=1, milliseconds=1)
        header = replace(trace.header, seed=(trace.header.seed + number) % 2**53, start=start)
        suspects &= _replay_idle(worker, row, replace(trace, header=header)).faults
        if not suspects or time.monotonic() > deadline:
            break
    for _ in range(loads - 1):
        suspects = _load_bare(worker, trace, idle, suspects)[0]
    return suspects


def _is_foreign(event: Event) -> bool:
    return "://" in (event.url or "").partition("?")[0]


def _may_call_out(trace: Trace) -> bool:
    """Our server cannot answer for another host, so a game that changes something there is cut off from it."""
    return not any(
        _is_foreign(event) and (event.type == "socket" or (event.type in _NOT_INPUT and event.method not in READS))
        for event in trace.events
    )


def _replay_idle(worker: BrowserWorker, row: Row, trace: Trace) -> _Idle:
    """A file that the game's server refuses is the game's own fault, even if only the runtime asks for it."""
    calls_out = _may_call_out(trace)
    events = [
        replace(event, status=-1) if event.type == "response" and not calls_out and _is_foreign(event) else event
        for event in trace.events
        if event.type in _NOT_INPUT
    ]
    servers: list[RecordedServer] = []

    def shielded(game: WSGIApplication) -> WSGIApplication:
        servers.append(RecordedServer(game, trace, worker.config.network))
        return servers[0]

    run: Observation | None = None
    # A game that has died may leave the page stuck, and what it showed until then still counts.
    with (
        suppress(CouldNotRun),
        worker.serving(worker.config, row, shielded),
        worker.play(replace(trace, events=events), Options(exact=True)) as playback,
    ):
        run = playback.observation
        playback.run_to()
    if not run:
        raise CouldNotRun("The game could not be served.")
    statuses = dict(servers[0].statuses)
    refused = {path for path, status in statuses.items() if status >= 400}
    return _Idle(run, Faults.of(run, trace.frames).without(set(), refused), set(statuses))


def _load_bare(
    worker: BrowserWorker, trace: Trace, idle: _Idle, suspects: Faults
) -> tuple[Faults, Surroundings | None]:
    """The suspects that do not happen. It waits as long as they took, from the last of the idle replay's loads."""
    if not suspects:
        return suspects, None
    server = RecordedServer(worker.make_game(), trace, worker.config.network)
    imports = [path for path, load in suspects.loads.items() if load.imported]
    site = BareSite(server, worker.config, trace.header.storage, imports, _may_call_out(trace))
    last = (idle.faults & suspects).last_frame
    seconds = last / trace.header.fps + max(_SPARE_SECONDS, min(idle.run.seconds, _LONGEST))
    errors: set[Gist] = set()
    failed: set[str] = set()
    surroundings, asked, frames = None, 0, 0
    with worker.visit(site.around(worker.app), trace.header):
        since = time.monotonic()
        deadline = since + seconds + worker.config.replay.timeout
        while suspects and (frames < last + _SPARE_FRAMES or time.monotonic() - since < seconds):
            if time.monotonic() > deadline:
                raise CouldNotRun("Without the runtime, the page did not get as far.")
            with suppress(queue.Empty):
                report = site.reports.get(timeout=_LOOK_EVERY)
                frames += report.frames
                surroundings = report.surroundings or surroundings
                errors |= {gist(report.error.name, report.error.message)} if report.error else set()
                failed |= {report.failed} if report.failed else set()
                suspects &= idle.faults.without(errors, failed)
            if (now_asked := len(idle.paths.intersection(list(server.statuses)))) > asked:
                asked, frames, since = now_asked, 0, time.monotonic()
    # The runtime loads a lazy image at once, so a file that was never asked for here proves nothing.
    served = {path for path, status in dict(server.statuses).items() if 0 < status < 400}
    return suspects.without(set(), suspects.loads.keys() - served), surroundings
