"""Replays the old build beside a failure, since a golden holds whole states and calls for few frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed

from msgspec.structs import replace

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.difference import Difference, first_difference
from ghostplay.compare.expected import Expected
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput, GhostplayError
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Options
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.schema import Trace


@dataclass(frozen=True)
class OldBuild:
    """What the old build adds to a diagnosis. It never changes an outcome."""

    details: Expected | None = None
    """The golden, with the old build's checkpoints and screenshots for as long as that build matches it."""
    pictured: Sequence[Difference] = ()
    notes: Sequence[str] = ()
    run: Observation | None = None


def ask_old_build(
    worker: BrowserWorker, trace: Trace, failed: Comparison, options: Options, screenshots: list[int]
) -> OldBuild:
    if not (place := worker.config.replay.against):
        return OldBuild()
    try:
        with worker.serving(with_game(worker.config, place)):
            old = worker.observe(trace, options, screenshots)
    except GhostplayError as error:
        return OldBuild(notes=[f"The old build at {place} could not be replayed. {error}"])
    golden = failed.expected
    frames = first_difference(golden.states, old.states), first_difference(golden.drawings, old.drawings)
    parting = min(filter(None, frames), default=None)
    end = parting or old.frames + 1
    held = golden.checkpoints() | {frame: point for frame, point in old.checkpoints.items() if frame < end}
    shots = {frame: png for frame, png in old.screenshots.items() if frame < end} | golden.screenshots
    details = changed(golden, checkpoints=lambda: held, screenshots=shots)
    return OldBuild(
        details,
        [
            found
            for found in changed(failed, expected=details).differences
            if found.frame == failed.differences[0].frame
        ],
        [f"The old build at {place} differs from the golden too, from frame {parting}."] * bool(parting),
        old,
    )


def with_game(config: Config, place: str) -> Config:
    url, folder = (place, None) if "://" in place else (None, config.path.parent / place)
    try:
        return replace(config, game=replace(config.game, dir=folder, url=url, wsgi=None, build=None, start=None))
    except ValueError as error:
        raise BadInput(f"{error}.") from error
