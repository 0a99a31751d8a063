"""Remembers the shortest way to each feature that any run has reached, and picks rare ones to play on from."""

import random
import re
from collections import Counter
from dataclasses import dataclass

from ghostplay.hunt.trial import Trial
from ghostplay.protocol.batch import Feature
from ghostplay.protocol.observation import Observation
from ghostplay.replay.recordings import Recording
from ghostplay.trace.schema import Trace

_QUOTED = re.compile(r'^\w+|"[^"]*"|#\w+')
_CALLS, _RANDOM, _DRAWN, _OWN_CODE, _LIBRARY_CODE = 3, 4, 5, 6, 7


@dataclass
class Spot:
    """A moment to which a trace leads."""

    source: Recording
    trace: Trace
    frame: int
    place: int
    reached: int = 1
    picked: int = 0


class Corpus:
    def __init__(self) -> None:
        self._spots: dict[tuple[str, int], Spot] = {}

    def __len__(self) -> int:
        return len(self._spots)

    def add(self, source: Recording, trial: Trial) -> int:
        """Returns how many of its features are new. What comes after a failure is not built on."""
        before = len(self)
        end = min((failure.frame for failure in trial.failures), default=trial.trace.frames + 1)
        features = [*trial.run.features, *_drawn(trial.run), *_code(trial.run)]
        for place, feature, frame in sorted(features, key=lambda found: found[2]):
            if frame >= end:
                break
            key = trial.trace.header.entry, feature
            if not (spot := self._spots.get(key)):
                self._spots[key] = Spot(source, trial.trace, frame, place)
                continue
            spot.reached += 1
            if frame < spot.frame:
                spot.source, spot.trace, spot.frame = source, trial.trace, frame
        return len(self) - before

    def pick(self, rng: random.Random) -> Spot | None:
        """A place with many values, such as a position, does not crowd out one with few, such as a level."""
        spots = list(self._spots.values())
        if not spots:
            return None
        values = Counter(spot.place for spot in spots)
        weights = [1 / ((spot.reached + spot.picked) ** 2 * values[spot.place] ** 0.5) for spot in spots]
        (spot,) = rng.choices(spots, weights)
        spot.picked += 1
        return spot


def _code(run: Observation) -> list[Feature]:
    """Each block that ran. The game's own are new again as they begin for the second time, the fourth, and so on."""
    times: Counter[int] = Counter()
    found = []
    for key, frame in run.onsets:
        times[key] += 1
        is_own = key in run.blocks and run.blocks[key].kind != "library"
        if times[key] == 1 or (is_own and times[key].bit_count() == 1):
            found.append((place := _OWN_CODE if is_own else _LIBRARY_CODE, hash((place, key, times[key])), frame))
    return found


def _drawn(run: Observation) -> list[Feature]:
    """For a game without a state: how much each frame draws, and the texts and colours at checkpoints."""
    if "state" in run.traits:
        return []
    first: dict[tuple[int, str], int] = {}
    for frame, (calls, random_calls, earlier) in enumerate(
        zip(run.calls, run.random_calls, [0, *run.random_calls], strict=False), 1
    ):
        first.setdefault((_CALLS, _lump(calls)), frame)
        first.setdefault((_RANDOM, _lump(random_calls - earlier)), frame)
    for frame, checkpoint in sorted(run.checkpoints.items()):
        for call in checkpoint.calls:
            words = re.sub(r"\d{3,}", lambda digits: _lump(int(digits[0][:18])), " ".join(_QUOTED.findall(call)))
            first.setdefault((_DRAWN, words), frame)
    return [(place, hash((place, *words.encode())), frame) for (place, words), frame in first.items()]


def _lump(count: int) -> str:
    dropped = max(0, count.bit_length() - 5)
    return str(count >> dropped << dropped)
