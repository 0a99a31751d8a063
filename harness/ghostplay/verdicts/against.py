"""Replays the old build beside a failure, since a golden holds whole states and calls for few frames."""

from dataclasses import replace as replace_fields

from msgspec.structs import replace

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.messages.observation import Observation
from ghostplay.messages.options import Options
from ghostplay.runs.lane import Lane
from ghostplay.trace.schema import Trace
from ghostplay.verdicts.differences import Expected, first_difference


def observe_old_build(lane: Lane, trace: Trace, options: Options, screenshots: list[int]) -> Observation:
    with lane.serving(_with_old_game(lane.config)):
        return lane.observe(trace, options, screenshots)


def _with_old_game(config: Config) -> Config:
    place = config.replay.against or ""
    url, folder = (place, None) if "://" in place else (None, config.path.parent / place)
    try:
        return replace(config, game=replace(config.game, dir=folder, url=url, wsgi=None))
    except ValueError as error:
        raise BadInput(f"{error}.") from error


def parts_at(expected: Expected, old: Observation) -> int | None:
    """The frame from which the old build is not the one that made the goldens."""
    frames = first_difference(expected.states, old.states), first_difference(expected.drawings, old.drawings)
    return min(filter(None, frames), default=None)


def fill_in(expected: Expected, old: Observation) -> Expected:
    """The golden, with the old build's checkpoints and screenshots for as long as that build matches it."""
    end = parts_at(expected, old) or old.frames + 1
    held = expected.checkpoints() | {frame: point for frame, point in old.checkpoints.items() if frame < end}
    screenshots = {frame: png for frame, png in old.screenshots.items() if frame < end} | expected.screenshots
    return replace_fields(expected, checkpoints=lambda: held, screenshots=screenshots)
