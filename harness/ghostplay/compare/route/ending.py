"""Says how two plays of one recording end differently, although one of them may have taken longer."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ghostplay.compare.changes import ABSENT, Change, state_changes
from ghostplay.compare.outlines import covers
from ghostplay.protocol.observation import Fact

_DIGITS = re.compile(r"\d+")
_TIME = re.compile(
    r"(?i:time(?!s\b)|elapsed|duration|clock|second|frame|tick(?!et))|\d:\d\d|\d ?m?s\b|(At|Ms|_at|_ms)$"
)
# A difference of a few frames is as likely to be one of points.
_TELLING_FRAMES = 5


@dataclass(frozen=True)
class Ending:
    state: Any
    facts: Mapping[str, Sequence[Fact]]
    texts: Sequence[str]

    @property
    def shows_result(self) -> bool:
        has_facts = any(map(self.facts.get, ("storage", "requests")))
        return self.state is not None or has_facts or any(map(_DIGITS.search, self.texts))

    def last_values(self, oracle: str) -> dict[str, object]:
        """What was last saved under each key, or sent to each address. What changes very often has no value."""
        told = {fact.subject: json.loads(fact.value) for fact in self.facts.get(oracle, ())}
        return {
            subject: next(reversed(last), ABSENT) if isinstance(last, list) else None for subject, last in told.items()
        }


@dataclass(frozen=True)
class Allowance:
    """What may differ between the two."""

    ignores: Callable[[str], bool]
    """The config's `ignore`."""
    state_paths: Collection[str] = ()
    """Parts of the state that say nothing of the play."""
    delays: Collection[int] = ()
    """The numbers of frames by which a stretch of the play may have grown."""
    fps: int = 60

    def is_time(self, change: Change) -> bool:
        if not self.delays or change.expected is None or change.actual is None:
            return False
        if _TIME.search(change.path) or _TIME.search(change.expected):
            return bool(_DIGITS.search(change.expected))
        try:
            gap = float(change.actual) - float(change.expected)
        except ValueError:
            return False
        is_whole = gap.is_integer()
        in_frames = [gap * self.fps / 1000, gap * self.fps] if not is_whole or abs(gap) > self.fps else []
        delays = [delay for delay in self.delays if abs(delay) >= _TELLING_FRAMES]
        return any(gap == delay or any(abs(frames - delay) < 0.1 for frames in in_frames) for delay in delays)


def ending_changes(old: Ending, new: Ending, allowance: Allowance) -> list[str]:
    """In words. A field that is new, and a text that was reworded, are no change."""
    found = [
        change
        for change in state_changes(old.state, new.state, opens_absent=True)
        if old.state is not None and change.path not in allowance.state_paths and (change.actual or "[" in change.path)
    ]
    for oracle in ("storage", "requests"):
        now = new.last_values(oracle)
        for subject, value in old.last_values(oracle).items():
            if subject not in now or None not in (value, now[subject]):
                found += state_changes(value, now.get(subject, ABSENT), subject)
    found += _text_changes(old.texts, new.texts)
    return [
        str(change)
        for change in found
        if (change.expected or change.path.endswith("]"))
        and not allowance.is_time(change)
        and not any(covers(allowance.ignores, path) for path in _names(change.path))
    ]


def _names(path: str) -> list[str]:
    """A pattern may leave out a request's method, or all of its address."""
    address = path.partition(" ")[2]
    return [path, address, *(address[dot.end() :] for dot in re.finditer(r"\.", address))]


def _text_changes(old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    """Texts of one form, such as "Score #", must show the numbers that they did."""
    forms: defaultdict[str, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    for side, texts in enumerate((old, new)):
        for text in filter(_DIGITS.search, texts):
            forms[_DIGITS.sub("#", text)][side][text] += 1
    for before, after in forms.values():
        if after and (gone := before - after):
            shown = [json.dumps(", ".join(side), ensure_ascii=False) for side in (gone, after - before)]
            yield Change("the text", *shown)
