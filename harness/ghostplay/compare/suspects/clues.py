"""What speaks against a line, and how several such clues become the few suspects that a user is shown."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from textwrap import dedent
from typing import NamedTuple

from ghostplay.compare.result import Suspect
from ghostplay.protocol.inspection import Site
from ghostplay.source.files import MINIFIED_LENGTH, Position
from ghostplay.trace.secrets import OutgoingMasks

# A changed line weighs as much as its share of the suspicion that lies on all changes, which is at most 1.
PARTING, EFFECT, GUESS = 0.4, 0.3, 0.1
_LEAST_WEIGHT = 0.04
_MOST_SUSPECTS = 3
_NEIGHBOURS = 1
_WIDTH = 160

Line = tuple[str, int]
"""A file's key, and the number of a line."""


class Clue(NamedTuple):
    position: Position
    """Line 0 stands for a whole file."""
    weight: float
    reason: str
    is_guess: bool = False


def line_of(position: Position) -> Line:
    return position.file.key, position.line


def sites_by_line(sites: Mapping[int, Site]) -> dict[Line, list[int]]:
    """The keys of the sites that start on each line, or that it runs with."""
    found = defaultdict(list)
    for key, site in sites.items():
        for line in {*map(line_of, (site.position, *site.lines))} if site.kind != "script" else ():
            found[line].append(key)
    return found


def suspects_from(clues: Iterable[Clue], sites: Mapping[int, Site]) -> list[Suspect]:
    """Clues against one line add up."""
    by_line: dict[Position, list[Clue]] = defaultdict(list)
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        by_line[clue.position.whole_line].append(clue)
    weights = {position: sum(clue.weight for clue in against) for position, against in by_line.items()}
    ranked = sorted((at for at in weights if weights[at] >= _LEAST_WEIGHT), key=lambda at: -weights[at])
    on_line, suspects = sites_by_line(sites), []
    for position in ranked[:_MOST_SUSPECTS]:
        against = [clue for clue in by_line[position] if not clue.is_guess or clue.weight > GUESS]
        against = against or by_line[position][:1]
        near = (sites[key] for key in on_line.get(line_of(position), ()))
        nearest = min(near, key=lambda site: abs(site.position.column - position.column), default=None)
        suspects.append(
            Suspect(
                file=position.file.name,
                line=position.line or None,
                function=nearest.function if nearest else "",
                reason=" ".join(dict.fromkeys(clue.reason for clue in against)),
                is_guess=all(clue.is_guess for clue in against),
                code=code_around(position),
            )
        )
    return suspects


def code_around(position: Position) -> list[tuple[int, str]]:
    """Source may hold a key, and a report may be public."""
    file, masks = position.file, OutgoingMasks(())
    if len(file.line(position.line)) > MINIFIED_LENGTH:
        return [(position.line, masks.text(position.text))]
    near = range(position.line - _NEIGHBOURS, position.line + _NEIGHBOURS + 1) if position.line else ()
    numbers = [at for at in near if at == position.line or 0 < len(file.line(at).strip()) <= MINIFIED_LENGTH]
    texts = dedent("\n".join(masks.text(file.line(at).expandtabs(2)) for at in numbers)).split("\n")
    return [(at, text[:_WIDTH].rstrip()) for at, text in zip(numbers, texts, strict=False)]
