"""Replays with probes in the game's own code, as far as an inspection needs."""

import math
import time
from itertools import takewhile

from msgspec.structs import replace

from ghostplay.errors import CouldNotRun
from ghostplay.protocol.inspection import Inspection
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.survey import unpainted
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Trace

_STRIDE = 120


class OutOfTime(CouldNotRun):
    pass


def run_unpainted(
    worker: BrowserWorker, trace: Trace, options: Options, read_back: set[str], deadline: float = math.inf
) -> Observation:
    """It paints only the surfaces in `read_back`, to which it adds those that the game turns out to read."""
    inspection, known = options.inspection or Inspection(tally_frame=trace.frames), set(read_back)
    last = inspection.last_frame
    stops = {*inspection.weigh_frames, last, *(range(_STRIDE, last, _STRIDE) if deadline < math.inf else ())}
    # Giving up within `play` would cost the browser.
    with worker.play(trace, replace(options, skip=unpainted(last, known))) as playback:
        for stop in takewhile(lambda _: time.monotonic() < deadline, sorted(stops)):
            playback.run_to(stop)
            if stop in inspection.weigh_frames and (size := worker.driver().heap_size()):
                playback.observation.heap[stop] = size
    if playback.frame < last:
        raise OutOfTime
    run = playback.observation
    read_back |= run.read_back
    is_misled = "read-skipped-paint" in run.traits and read_back != known
    return run_unpainted(worker, trace, options, read_back, deadline) if is_misled else run


def inspecting(inspection: Inspection, options: Options | None = None) -> Options:
    """Drawing calls are told only in a frame with a checkpoint."""
    return replace(options or Options(), inspection=inspection, checkpoints=inspection.effect_frames)
