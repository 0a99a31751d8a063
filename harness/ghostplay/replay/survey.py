"""The replays that follow a recording's route: on which row, with which options, and which controls have an effect."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ghostplay.compare.route.effects import Act, acts_of
from ghostplay.config.schema import Config
from ghostplay.protocol.observation import QUICK_SERIES, Observation
from ghostplay.protocol.options import Options, Plan
from ghostplay.protocol.route import Spot
from ghostplay.replay.worker import BrowserWorker
from ghostplay.trace.gestures import without
from ghostplay.trace.schema import Trace

_MOST_CONTROLS = 6
_MOST_SPOTS = 60
# A game paints its sprite sheets and backgrounds as it starts.
_FIRST_UNPAINTED = 4
_FIRST_LOOK = 15


def lead_row(config: Config, recording: str, rows: Sequence[str]) -> str:
    """The row on which the route is followed: a plain, local one, since the code that runs may depend on the setup."""

    def rank(name: str) -> tuple[bool, ...]:
        row = config.rows[name]
        is_set_up = any(
            (row.viewport, row.scale, row.touch, row.user_agent, row.locale, row.timezone, row.display_rate)
        )
        return bool(config.known_for(recording, name)), is_set_up, bool(row.remote), row.engine != "chromium"

    return min(rows, key=rank)


def unpainted(last: int, read_back: Iterable[str]) -> Plan:
    """Leaves out the painting up to a frame, but for the surfaces that the game reads. It suits no screenshot."""
    spared: Plan = {surface: [] for surface in read_back}
    return {"*": [(_FIRST_UNPAINTED, last)], **spared} if last >= _FIRST_UNPAINTED else {}


def plays_alike(one: Observation, other: Observation) -> bool:
    """Whether two runs of one build kept in step, whatever they painted."""
    return (one.states, one.drawings, len(one.errors)) == (other.states, other.drawings, len(other.errors))


def spots_of(acts: list[Act]) -> Iterator[tuple[Act, Spot]]:
    """The first presses, and the first use of each other target."""
    named, presses = set(), 0
    for act in acts:
        event = act.steps[0]
        target, point = event.target or "body", act.point if act.gesture.kind == "press" else None
        presses += point is not None
        if (point and presses <= _MOST_SPOTS) or (target not in named and (point or target != "body")):
            box = next((touch.box for touch in event.touches or () if not touch.still), event.box)
            yield act, Spot(act.frame, target, point, box)
        named.add(target)


def working_controls(worker: BrowserWorker, trace: Trace, run: Observation) -> dict[str, bool]:
    """Whether the game plays differently without each control. Where an engine reads the keys, no code shows it."""
    acts = acts_of(trace)
    return {
        control: _is_missed(worker, trace, [act for act in acts if act.control == control], run)
        for control, _ in Counter(act.control for act in acts).most_common(_MOST_CONTROLS)
    }


def _is_missed(worker: BrowserWorker, trace: Trace, acts: list[Act], run: Observation) -> bool:
    """Most controls show it soon, so the replay goes on in growing steps."""
    rest = without(trace, (event for act in acts for event in act.gesture.events))
    with worker.play(rest, Options(skip=unpainted(trace.frames, run.read_back))) as playback:
        other, step = playback.observation, _FIRST_LOOK
        while playback.frame < trace.frames:
            frames = playback.run_to(min(acts[0].frame + step, trace.frames)).frame
            if seen_up_to(other, frames) != seen_up_to(run, frames):
                return True
            step *= 2
    return False


def seen_up_to(run: Observation, frames: int) -> list[object]:
    """All that the quick oracles have seen of a run."""
    series = [run.states, run.drawings, *(run.digests.get(name, run.states) for name in QUICK_SERIES)]
    facts = [
        [fact for fact in run.facts.get(name, ()) if fact.frame <= frames] for name in ("sound", "storage", "requests")
    ]
    return [*(digests[:frames] for digests in series), facts, sum(error.frame <= frames for error in run.errors)]
