"""Writes `summary.txt`, whose diff tells a reviewer what an update has changed. Ghostplay never reads it.

It is made from the merged golden, not from one run, so that it is the same whichever rows and machine made the update.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ghostplay import files
from ghostplay.compare.changes import state_leaves
from ghostplay.compare.oracles.errors import describe_error
from ghostplay.config.schema import Config
from ghostplay.goldens import names
from ghostplay.goldens.schema import Golden, unpack_facts
from ghostplay.protocol.observation import Fact
from ghostplay.replay.recordings import Recording
from ghostplay.server.cookies import CookieJar
from ghostplay.trace.secrets import OutgoingMasks

_OPENING = "Ghostplay writes this file with the goldens, for review. Editing it has no effect."
_MOST_LINES = 100
_WIDTH = 200
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Subject:
    config: Config
    name: str
    golden: Golden
    masks: OutgoingMasks
    """For what is not a fact. Facts are masked as they arrive."""


def write_summary(config: Config, recording: Recording, golden: Golden) -> None:
    masks = OutgoingMasks(CookieJar(config.game.storage.cookies | recording.trace.header.storage.cookies).credentials)
    # An error's message may repeat a secret that only its name in the state gives away.
    masks.value(golden.final_state)
    subject, parts = Subject(config, recording.name, golden, masks), [_OPENING]
    for title, section in _SECTIONS.items():
        if lines := _capped(list(section(subject))):
            parts.append("\n  ".join([title, *lines]))
    files.replace_if_changed(recording.folder / names.SUMMARY, ("\n\n".join(parts) + "\n").encode())


def _capped(lines: list[str]) -> list[str]:
    """What is left out leaves its digest, so that a change to it still shows."""
    lines = [_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines]
    shown = [line if len(line) <= _WIDTH else f"{line[:_WIDTH]}... ({_digest(line)})" for line in lines[:_MOST_LINES]]
    rest = lines[_MOST_LINES:]
    return [*shown, f"... and {len(rest):,} more ({_digest(rest)})"] if rest else shown


def _digest(value: object) -> str:
    return f"digest {hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]}"


def _leaves(value: object, root: str = "") -> list[tuple[str, str]]:
    leaves = list(state_leaves(value, root)) or [(root, value)]
    return [(path, json.dumps(leaf, ensure_ascii=False)) for path, leaf in leaves]


def _leaf_lines(leaves: Iterable[tuple[str, str]]) -> list[str]:
    """Items of lists come last, so that a large board does not push the score past the cap."""
    return [f"{path or 'state'} = {text}" for path, text in sorted(leaves, key=lambda leaf: leaf[0].count("["))]


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _by_subject(facts: list[Fact]) -> list[tuple[str, list[Fact]]]:
    ordered = sorted(facts, key=lambda fact: fact.subject)
    return [(subject, list(own)) for subject, own in groupby(ordered, lambda fact: fact.subject)]


def _told(golden: Golden, oracle: str, tell: Callable[[list[Fact]], Iterable[str]]) -> list[str]:
    """What the rows share, and then where a row departs from it."""
    shared = list(tell(unpack_facts(oracle, golden.shared.facts[oracle]))) if oracle in golden.shared.facts else []
    apart, known = [], set(shared)
    for entry in (entry for entry in golden.rows if oracle in entry.facts):
        own = dict.fromkeys(tell(unpack_facts(oracle, entry.facts[oracle])))
        apart += [f"not on {entry.row}: {line}" for line in shared if line not in own]
        apart += [f"on {entry.row}: {line}" for line in own if line not in known]
    return [*shared, *dict.fromkeys(apart)]


def _description(subject: Subject) -> list[str]:
    return subject.config.description_for(subject.name).strip().splitlines()


def _frames(subject: Subject) -> Iterator[str]:
    golden = subject.golden
    yield f"{golden.frames:,} frames"
    yield f"screenshots after frames {', '.join(map(str, golden.screenshot_frames))}"
    yield f"the state and the random numbers in all frames: digest {golden.state_digest}"


def _goals(subject: Subject) -> Iterator[str]:
    for goal in subject.config.goals_for(subject.name):
        yield subject.masks.text(" ".join(goal.split()) if isinstance(goal, str) else f'the text "{goal.text}"')


def _final_state(subject: Subject) -> list[str]:
    state = subject.golden.final_state
    return [] if state is None else _leaf_lines(_leaves(subject.masks.value(state)))


def _saves(subject: Subject) -> list[str]:
    def tell(facts: list[Fact]) -> list[str]:
        lines, leaves = [], []
        for key, writes in _by_subject(facts):
            last = json.loads(writes[-1].value)
            end = "too often for its values to be kept" if isinstance(last, dict) else "" if last else "removed at last"
            history = _digest([(write.frame, write.value) for write in writes])
            lines.append(f"{key}: changed {_times(len(writes))}{', ' * bool(end)}{end} ({history})")
            leaves += [] if end else _leaves(last[0], key)
        return lines + _leaf_lines(leaves)

    return _told(subject.golden, "storage", tell)


def _calls(subject: Subject) -> list[str]:
    def tell(facts: list[Fact]) -> Iterator[str]:
        for call, sent in _by_subject(facts):
            history = _digest([(fact.frame, fact.value) for fact in sent])
            yield f"{call}: sent in {len(sent):,} frame{'s' * (len(sent) != 1)} ({history})"
        latest: dict[str, dict[str, str]] = {}
        for fact in facts:
            outlines = json.loads(fact.value)
            for outline in outlines if isinstance(outlines, list) else ():
                before, fields = latest.get(fact.subject), dict(_leaves(outline) if outline != {} else ())
                latest[fact.subject] = fields
                news = _news(before or {}, fields)
                likeness = "" if before is None else ", as before but for" if news else ", as before"
                yield f"frame {fact.frame}: {fact.subject}{likeness}"
                yield from (f"  {line}" for line in news)

    return _told(subject.golden, "requests", tell)


def _news(before: dict[str, str], fields: dict[str, str]) -> list[str]:
    """A call is told by what sets it apart from the last one to that address."""
    changed = _leaf_lines((path, text) for path, text in fields.items() if before.get(path) != text)
    return changed + [f"no {path}" for path in before if path not in fields]


def _sounds(subject: Subject) -> list[str]:
    def tell(facts: list[Fact]) -> Iterator[str]:
        for sound, heard in _by_subject(facts):
            starts = [str(fact.frame) for fact in heard if json.loads(fact.value)[0] == "start"]
            how = _digest([(fact.frame, fact.value) for fact in heard])
            yield f"{sound}: played {_times(len(starts))} ({how}), at frame {', '.join(starts)}"

    return _told(subject.golden, "sound", tell)


def _code(subject: Subject) -> list[str]:
    """A minifier leaves few names, so the rest is only counted."""
    route = subject.golden.unpack_route()
    own = [mark for mark in route.marks.values() if mark.is_own_code] if route else []
    functions = [mark for mark in own if mark.kind == "function"]
    counts = [f"functions: {len(functions):,}", f"branches: {len(own) - len(functions):,}"] * bool(own)
    return counts + sorted({mark.name for mark in functions if mark.name})


def _excused(subject: Subject) -> Iterator[str]:
    rows: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for entry in subject.golden.rows:
        for error in entry.errors:
            rows[error.frame, subject.masks.text(describe_error(error))].add(entry.row)
    for (frame, text), where in sorted(rows.items()):
        yield f"frame {frame}: {text} on {', '.join(sorted(where))}"
    yield from _faults(subject.golden, "console", "{0.subject} ({0.value})")
    loads = [_told(subject.golden, oracle, _failed_loads) for oracle in ("loads", "failed files")]
    yield from sorted({line for lines in loads for line in lines})
    yield from _faults(subject.golden, "presses", "a press on {0.subject}, which {0.value}")


def _failed_loads(facts: list[Fact]) -> list[str]:
    return [f"{fact.subject} fails to load" for fact in facts if fact.value]


def _faults(golden: Golden, oracle: str, wording: str) -> list[str]:
    return _told(golden, oracle, lambda facts: [f"frame {fact.frame}: {wording.format(fact)}" for fact in facts])


_SECTIONS: dict[str, Callable[[Subject], Iterable[str]]] = {
    "Description": _description,
    "Goals that came true": _goals,
    "Frames": _frames,
    "Errors excused": _excused,
    "Final state": _final_state,
    "Saves": _saves,
    "Calls sent": _calls,
    "Sounds": _sounds,
    "Code reached": _code,
}
"""One that has no lines is left out."""
