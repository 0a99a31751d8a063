"""Says what a player on one row sees or hears that one on another does not, and why. It needs no browser."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ghostplay.compare.engines import branching, lacking, other_sizes, own_errors
from ghostplay.compat.looks import Look, noticed
from ghostplay.compat.result import Contrast, Kind
from ghostplay.protocol.observation import Observation
from ghostplay.trace.secrets import OutgoingMasks

_SIGHTS: dict[Kind, str] = {
    "missing": "Something is missing",
    "extra": "Something is shown only here",
    "misplaced": "Something is in another place",
    "colour": "Something has another colour or shape",
}
_MOST_QUOTED = _MOST_CAUSES = 3
# Decoders differ in how long a sound is, and so in when the one after it starts.
_LATE_FRAMES = 6


@dataclass
class Seen:
    """One row's replay."""

    row: str
    run: Observation
    scale: float
    own_looks: dict[int, Look] = field(default_factory=dict)
    """With the game's own fonts, as a player sees it. Only frames that seem to differ have one."""

    @cached_property
    def looks(self) -> dict[int, Look]:
        return {frame: Look(png, self.scale) for frame, png in self.run.screenshots.items()}

    def texts(self, frame: int) -> list[str]:
        return [text for at, text in self.run.shown_texts if at == frame]

    @cached_property
    def sounds(self) -> list[tuple[int, str]]:
        """Their starts. Which file plays does not count, since games choose a format by engine."""
        facts = self.run.facts.get("sound", ())
        return [(fact.frame, fact.subject) for fact in facts if json.loads(fact.value)[0] == "start"]


def contrasts(here: Seen, there: Seen) -> list[Contrast]:
    """The first of each kind."""
    firsts: dict[Kind, Contrast] = {}
    for contrast in sorted([*_sights(here, there), *_sounds(here, there)], key=lambda contrast: contrast.frame):
        firsts.setdefault(contrast.kind, contrast)
    return list(firsts.values())


def doubtful_frames(rows: Iterable[Seen]) -> set[int]:
    """Those in which any two rows seem to differ."""
    return {
        frame
        for here, there in itertools.combinations(rows, 2)
        for frame in here.looks.keys() & there.looks.keys()
        if set(here.texts(frame)) != set(there.texts(frame)) or noticed(here.looks[frame], there.looks[frame])
    }


def _sights(here: Seen, there: Seen) -> Iterator[Contrast]:
    for frame in sorted(here.own_looks.keys() & there.own_looks.keys()):
        ours, theirs = here.texts(frame), there.texts(frame)
        sight = noticed(here.looks[frame], there.looks[frame])
        if set(ours) != set(theirs):
            message = f"It shows {_quoted(ours, theirs)}, and {there.row} shows {_quoted(theirs, ours)}"
            yield Contrast(kind="text", frame=frame, message=message, box=sight[1] if sight else None)
        # The plain font may itself break a line, or move a thing, on one engine alone.
        elif sight and noticed(here.own_looks[frame], there.own_looks[frame]):
            kind, (left, top, width, height) = sight
            message = f"{_SIGHTS[kind]}, within {width}×{height} at ({left}, {top})"
            yield Contrast(kind=kind, frame=frame, message=message, box=sight[1])


def _quoted(texts: list[str], others: list[str]) -> str:
    own = [OutgoingMasks(()).text(text) for text in texts if text not in others][:_MOST_QUOTED]
    return ", ".join(json.dumps(text, ensure_ascii=False) for text in own) or "no such text"


def _sounds(here: Seen, there: Seen) -> Iterator[Contrast]:
    for frame, name in _unanswered(there, here)[:1]:
        yield Contrast(kind="silent", frame=frame, message=f"It is silent where {there.row} plays {name}")
    for frame, name in _unanswered(here, there)[:1]:
        yield Contrast(kind="extra sound", frame=frame, message=f"It plays {name} where {there.row} is silent")


def _unanswered(one: Seen, other: Seen) -> list[tuple[int, str]]:
    """The sounds of one row for which the other starts none."""
    spare = Counter(frame for frame, _ in other.sounds)
    twins, alone = set(other.sounds), []
    for frame, name in sorted(one.sounds, key=lambda sound: sound not in twins):
        near = sorted(range(frame - _LATE_FRAMES, frame + _LATE_FRAMES + 1), key=lambda at: abs(at - frame))
        if twin := next((at for at in near if spare[at]), None):
            spare[twin] -= 1
        elif frame + _LATE_FRAMES <= one.run.frames:
            alone.append((frame, name))
    return sorted(alone)


def causes_of(found: list[Contrast], here: Seen, there: Seen) -> list[str]:
    is_heard = {contrast.is_heard for contrast in found}
    last = max(contrast.frame for contrast in found)
    causes = []
    for one, other in ((here, there), (there, here)):
        causes += own_errors(one.row, one.run, other.run, last)
        causes += [cause for kind in sorted(is_heard) for cause in lacking(one.row, one.run, other.run, kind)]
    is_other_play = (here.run.states, here.run.drawings) != (there.run.states, there.run.drawings)
    if is_other_play:
        causes += other_sizes(here.row, here.run, there.row, there.run)
    if is_other_play or True in is_heard:
        # No missing feature changes a text by itself.
        place = 0 if found[0].kind == "text" else len(causes)
        causes[place:place] = branching(here.run, there.run)
    if untamed := sorted(here.run.untamed | there.run.untamed):
        causes.append(f"The page used what Ghostplay does not tame: {'; '.join(untamed)}.")
    return causes[:_MOST_CAUSES]
