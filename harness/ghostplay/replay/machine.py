"""Finds out what a browser brings with it from its machine: fonts, WebGL and audio."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ghostplay.config.schema import Game
from ghostplay.goldens.schema import Machine
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Header, Trace

_GAME = Game(dir=Path(__file__).parent / "machine_page", state="found")
_HEADER = Header(entry="index.html", seed=0, start=datetime(2000, 1, 1, tzinfo=UTC), viewport=_GAME.viewport)
_known: dict[object, Machine] = {}


def examine_machine(worker: BrowserWorker) -> Machine:
    """It costs a page load, so each browser is asked once."""
    build = worker.driver().build
    key = worker.launch, build, worker.row.scale
    if key not in _known:
        with (
            worker.serving(replace(worker.config, game=_GAME, invariants={})),
            worker.play(Trace(_HEADER, [], 1)) as page,
        ):
            found = page.finish().final_state
        fonts = hashlib.sha256(repr(found["widths"]).encode()).hexdigest()[:8]
        _known[key] = Machine(build, fonts, found["webgl"], found["audio"])
    return _known[key]
