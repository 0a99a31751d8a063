"""Makes a recording of a play that somebody has sent. The file is a stranger's data."""

from array import array
from pathlib import Path

import msgspec

from ghostplay import files, limits
from ghostplay.config.schema import Config, check_image_size
from ghostplay.errors import BadInput
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.play import Play
from ghostplay.replay.update import LiveRun
from ghostplay.trace.file import write_trace
from ghostplay.trace.schema import End, Trace
from ghostplay.trace.secrets import OutgoingMasks, Scrubber

REMARK = "remark.txt"
_HINT = "It should be the file that a copy made by `ghostplay pack` downloads."
_LONGEST_REMARK = 5000


def read_play(path: Path) -> Play:
    try:
        play = msgspec.json.decode(files.read_text(path, limits.TRACE_BYTES, _HINT), type=Play)
        msgspec.convert({"type": "end", "frames": len(play.states)}, End)
        check_image_size(play.header.viewport, play.header.scale)
        if len(play.random_calls) != len(play.states):
            raise ValueError("its two lists of digests differ in length")
        if any(event.type in ("fault", "check", "random") for event in play.events):
            raise ValueError("it has a line that no player can make")
        if sorted(frames := [event.frame for event in play.events]) != frames:
            raise ValueError("its events are out of order")
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise BadInput(f"{path}: {error}. {_HINT}") from error
    return play


def import_play(config: Config, play: Play, trace_path: Path) -> LiveRun:
    events = [event for event in play.events if event.frame <= len(play.states)]
    scrubber, remark = Scrubber(), play.remark.strip()[:_LONGEST_REMARK]
    if not config.game.keep_secrets:
        scrubber.scrub(events)
        remark = OutgoingMasks(()).text(remark)
    write_trace(trace_path, Trace(play.header, events, len(play.states)))
    if remark:
        files.replace(trace_path.with_name(REMARK), f"{remark}\n".encode())
    run = Observation(
        states=array("I", play.states), random_calls=array("I", play.random_calls), untamed={*play.untamed}
    )
    run.traits.update(["state"] * bool(config.game.state))
    return LiveRun("the player's browser", run, scrubber.masked)
