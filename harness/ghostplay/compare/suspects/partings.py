"""Finds where two runs of the game's code part: at a branch that only one took, or at a value that differs."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from ghostplay.compare.suspects.clues import PARTING, Clue
from ghostplay.protocol.inspection import Site
from ghostplay.protocol.observation import Observation
from ghostplay.trace.secrets import OutgoingMasks

_Step = tuple[int, str | None]
_ASSIGNED = re.compile(r"([\w$]+)\s*[:=]")
# Of two partings, the later one is likely to follow from the earlier.
_LATER = 0.6


def parting_frames(one: Observation, other: Observation, bad_frame: int) -> tuple[int, ...]:
    """The first whose steps differ. As it may be harmless, also the one from which they never agree again."""
    pairs = zip(one.digests.get("steps", ()), other.digests.get("steps", ()), strict=False)
    unequal = [frame for frame, (ours, theirs) in enumerate(pairs, 1) if ours != theirs and frame <= bad_frame]
    starts = sorted(set(unequal) - {frame + 1 for frame in unequal})
    return tuple(sorted({*starts[:1], *starts[-1:], *unequal[-1:]}))


def parting_clues(run: Observation, other: Observation, other_name: str, frames: tuple[int, ...]) -> Iterator[Clue]:
    """`other_name` completes a sentence, as "on chromium" does."""
    weight, named = PARTING, set()
    for frame in frames:
        ours, theirs = ([(site, value) for at, site, value in side.steps if at == frame] for side in (run, other))
        if found := _parting(ours, theirs, other.sites | run.sites):
            site, what = found
            if site.position.whole_line not in named:
                named.add(site.position.whole_line)
                start = "The runs first part here" if weight == PARTING else "They also part here"
                yield Clue(site.position, weight, f"{start}, in frame {frame}: {what} {other_name}.")
                weight *= _LATER


def _parting(ours: list[_Step], theirs: list[_Step], sites: dict[int, Site]) -> tuple[Site, str] | None:
    """Steps that both runs took, but in another order, are passed over."""
    unshared = {step for step, _ in Counter(ours).items() ^ Counter(theirs).items()}
    places = {site for site, _ in unshared if site in sites}
    for one, other in zip_longest(*([step for step in side if step[0] in places] for side in (ours, theirs))):
        if one == other:
            continue
        if one and other and one[0] == other[0]:
            site = sites[one[0]]
            return site, f"it gives {_value(one, site)}, and {_value(other, site)}"
        step = min(filter(None, (one, other)), key=lambda step: sites[step[0]].kind != "branch")
        if (site := sites[step[0]]).kind == "branch":
            return site, "it takes another branch than"
        return site, "it runs, and does not" if step is one else "it does not run, and does"
    return None


def _value(step: _Step, site: Site) -> str:
    """A text may be a secret, which the name of its variable can show."""
    if not (text := step[1] or "").startswith('"'):
        return text
    name = _ASSIGNED.search(site.position.text)
    return json.dumps(OutgoingMasks(()).value(json.loads(text), name[1] if name else ""), ensure_ascii=False)
