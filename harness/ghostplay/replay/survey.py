"""The replays that follow a recording's route: on which row, with which options, and what they see."""

from collections.abc import Iterable, Iterator, Sequence

from ghostplay.compare.route.effects import Act
from ghostplay.config.schema import Config
from ghostplay.protocol.observation import QUICK_SERIES, Observation
from ghostplay.protocol.options import Plan
from ghostplay.protocol.route import Spot

_MOST_SPOTS = 60
# A game paints its sprite sheets and backgrounds as it starts.
_FIRST_UNPAINTED = 4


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


def seen_up_to(run: Observation, frames: int) -> list[object]:
    """All that the quick oracles have seen of a run."""
    series = [run.states, run.drawings, *(run.digests.get(name, run.states) for name in QUICK_SERIES)]
    facts = [
        [fact for fact in run.facts.get(name, ()) if fact.frame <= frames] for name in ("sound", "storage", "requests")
    ]
    return [*(digests[:frames] for digests in series), facts, sum(error.frame <= frames for error in run.errors)]
