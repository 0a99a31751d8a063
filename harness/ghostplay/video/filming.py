"""Takes a replay's pictures, alone or beside those of an old build."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

from PIL import Image

from ghostplay import files
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording
from ghostplay.replay.rows import screen_of
from ghostplay.video.overlay import Hands

_MOST_PER_SECOND = 30
_GAP = 4


def write_video(
    pool: Pool,
    recording: Recording,
    row: str,
    path: Path,
    span: tuple[int, int | None],
    old: Config | None,
    on_picture: Callable[[int, int], object],
) -> None:
    """`on_picture` hears how many are done, of how many."""
    # FFmpeg takes a moment to import.
    from ghostplay.video.encoding import check_name, encode

    check_name(path)
    trace = recording.trace
    first, last = span[0], trace.frames if span[1] is None else span[1]
    if not 1 <= first <= last <= trace.frames:
        raise BadInput(f"{recording.name} has the frames 1 to {trace.frames:,}, and not {first:,} to {last:,}.")
    stride = math.ceil(trace.header.fps / _MOST_PER_SECOND)
    frames, hands = sorted({*range(first, last, stride), last}), Hands(trace.events)
    scale = screen_of(pool.config.rows[row], trace.header).scale

    def pictures(stack: ExitStack) -> Iterator[Image.Image]:
        sides = {}
        for label, config in ({"old, ": old, "new, ": None} if old else {"": None}).items():
            worker = stack.enter_context(pool.worker(row))
            if config:
                stack.enter_context(worker.serving(config))
            sides[label] = stack.enter_context(worker.play(trace))
        hands.move_to(first - 1)
        for done, frame in enumerate(frames, 1):
            hands.move_to(frame)
            yield _side_by_side(
                [
                    hands.drawn_on(game.run_to(frame).image(), scale, f"{label}frame {frame}")
                    for label, game in sides.items()
                ]
            )
            on_picture(done, len(frames))

    with ExitStack() as stack:
        files.replace(path, encode(pictures(stack), Fraction(trace.header.fps, stride), path.suffix))


def _side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = pictures[0].size
    joined = Image.new("RGB", ((width + _GAP) * len(pictures) - _GAP, height))
    for at, picture in enumerate(pictures):
        joined.paste(picture, (at * (width + _GAP), 0))
    return joined
