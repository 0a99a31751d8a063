"""Weighs the lines that have changed. A month of harmless commits may lie between the goldens and the faulty one."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ghostplay.compare.result import Diagnosis
from ghostplay.compare.suspects.clues import Clue, line_of, sites_by_line
from ghostplay.compare.suspects.effects import Deed
from ghostplay.protocol.inspection import Tally
from ghostplay.protocol.observation import Observation
from ghostplay.source.files import Position
from ghostplay.source.fingerprints import Edited, Fingerprints, changed_files, edits_since

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}|\d+\.\d+|\d{2,}")
_COMMON = _WORD.findall("the and not now new differs different longer frame looks page has const let this function")
_TOPICS = {
    "sound": "sound audio music volume play pause stop mute muted rate loop",
    "storage": "save storage cookie item",
    "requests": "fetch send beacon api post",
    "console": "console error",
    "loads": "load src url images",
    "presses": "index position pointer events inset",
}
_ON_THE_PAGE = {"drawing", "pixels", "presses", "loads"}
_STYLES = (".css", ".scss", ".sass", ".less")
_SOUNDS = (".wav", ".mp3", ".ogg", ".m4a", ".aac", ".opus")
# How likely a change is to be the cause, beside one that ran for the first time in the bad frame.
_LONG_AGO, _NOT_CODE, _UNRELATED, _NEVER_RAN = 0.08, 0.15, 0.02, 0.002
_ON_THE_STACK = 10
# What is left for a cause that is none of the changes.
_OTHER_CAUSE = 0.04
# After this many frames, having run counts half as much.
_MEMORY = 6
_SURE = 0.9


class Edits:
    def __init__(self, old: Fingerprints, run: Observation, inspected: Observation) -> None:
        """`run` is the whole failing run, and `inspected` has the tallies up to its bad frame."""
        self._run, self._sites = run, inspected.sites
        self._stretches = list(edits_since(old, run.own_files))
        self._assets = changed_files(old, run.asset_checksums)
        self._tallies = {tally.site: tally for tally in inspected.tallies}
        self._on_line = sites_by_line(inspected.sites)
        lines = (line for file in run.own_files if self._stretches for line in file.lines)
        self._uses = Counter(word for line in lines for word in _words(line))

    def clues(self, diagnosis: Diagnosis, frame: int, deeds: Sequence[Deed], partings: Sequence[int]) -> list[Clue]:
        """`partings` are the frames in which the code went another way than the old build's."""
        first = [seen for seen in diagnosis.sightings if seen.frame == frame]
        oracles = {seen.oracle for seen in first}
        changes = [change for part in (diagnosis.state, diagnosis.drawing) if part for change in part.shown]
        told = " ".join([*(seen.message for seen in first), *map(str, changes[:3])])
        topics = _words(" ".join(_TOPICS.get(oracle, "") for oracle in oracles))
        stack = {line_of(call) for deed in deeds for call in deed.calls}
        near = _words(" ".join(at.text for at in [*(c for deed in deeds for c in deed.calls), *self._rare(frame)]))
        drawn = [draws.frame for draws in [diagnosis.draws] if draws and draws.actual != draws.expected]
        frames, told_words = [frame, *partings, *drawn], _words(told)

        def weigh(at: Position, is_removal: bool) -> tuple[float, str]:
            likelihood, when = self._likelihood(at, oracles, frames)
            words = _words(_rule_of(at)) | (frozenset() if is_removal else _words(at.text))
            likelihood *= (1 + 6 * self._shared(words, told_words)) * (1 + bool(words & topics))
            if line_of(at) in stack and not is_removal:
                return _ON_THE_STACK * max(likelihood, _NOT_CODE), when
            # A constant is tied to the bad frame only by its name.
            return likelihood * (1 + 3 * self._shared(words, near) * (likelihood < 1)), when

        found = []
        for stretch in self._stretches:
            (weight, when), at = max(
                ((weigh(at, stretch.is_removal), at) for at in stretch.lines), key=lambda w: w[0][0]
            )
            found.append(Clue(_place(stretch, at), weight, _reason(stretch, when)))
        found += self._asset_clues(told, oracles)
        total = sum(clue.weight for clue in found) + _OTHER_CAUSE
        likely = sum(clue.weight > _UNRELATED for clue in found)
        return [
            clue._replace(weight=clue.weight / total, is_guess=likely > 1 and clue.weight < _SURE * total)
            for clue in found
        ]

    def _rare(self, frame: int) -> Iterator[Position]:
        """The lines that ran in this frame, and seldom before."""
        for key, tally in self._tallies.items():
            if tally.last >= frame - 1 and tally.frames <= _MEMORY and tally.first > 1 and key in self._sites:
                yield from self._sites[key].lines

    def _likelihood(self, at: Position, oracles: set[str], frames: list[int]) -> tuple[float, str]:
        """By when the line ran, which it also gives in words."""
        keys = self._on_line.get(line_of(at))
        if not keys:
            is_idle = at.file.key.endswith(_STYLES) and not oracles & _ON_THE_PAGE
            return _UNRELATED if is_idle else _NOT_CODE, ""
        tallies = [self._tallies[key] for key in keys if key in self._tallies]
        if not tallies:
            return _NEVER_RAN if self._tallies else _NOT_CODE, ""
        best = max(tallies, key=lambda tally: _nearness(tally, frames))
        return _nearness(best, frames), f", and ran in frame {best.last}"

    def _shared(self, words: frozenset[str], others: Iterable[str]) -> float:
        """A word that many lines have says little."""
        return sum(1 / math.sqrt(max(1, self._uses[word])) for word in words.intersection(others))

    def _asset_clues(self, told: str, oracles: set[str]) -> Iterator[Clue]:
        for path in self._assets:
            is_fitting = (
                "sound" in oracles if path.endswith(_SOUNDS) else path.endswith("json") or oracles & _ON_THE_PAGE
            )
            weight = _ON_THE_STACK if path.rpartition("/")[2] in told else _LONG_AGO if is_fitting else _NEVER_RAN
            yield Clue(Position(self._run.source.asset(path), 0), weight, "This file has changed.")


def _nearness(tally: Tally, frames: list[int]) -> float:
    """A line that has often run without harm is less likely to do any now."""
    gap = min(abs(frame - ran) for frame in frames for ran in (tally.first, tally.last))
    return max(_LONG_AGO, (0.25 + 0.75 / tally.frames) / (1 + gap / _MEMORY))


@lru_cache(maxsize=1 << 15)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(text)).difference(_COMMON)


def _rule_of(at: Position) -> str:
    """The selector under which a line of a style sheet stands."""
    above = reversed(at.file.lines[: at.line]) if at.file.key.endswith(_STYLES) else ()
    return next((line for line in above if "{" in line), "")


def _place(stretch: Edited, best: Position) -> Position:
    first = stretch.lines[0]
    return first._replace(line=first.line + 1) if stretch.is_removal and len(stretch.lines) > 1 else best


def _reason(stretch: Edited, when: str) -> str:
    if stretch.is_removal:
        return f"Code has been removed here{when.replace('and ran', 'beside a line that ran')}."
    return f"This line has changed{when}."
