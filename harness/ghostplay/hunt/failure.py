"""A failure is what a hunt looks for. Two with the same key are the same bug."""

import re
from typing import Literal

from msgspec import Struct

from ghostplay.compare.changes import state_changes
from ghostplay.protocol.batch import Checked, PageError
from ghostplay.protocol.observation import Observation

Kind = Literal[
    "error",
    "rejection",
    "invariant",
    "eventually",
    "hang",
    "engines",
    "unrepeatable",
    "frame-rate",
    "round-trip",
    "idempotent",
    "cumulative",
]
_PLACE = re.compile(r"[^\s(@]+:\d+:\d+")
_SHOWN_CHANGES = 3


class Failure(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Kind
    frame: int
    message: str
    name: str = ""
    """Tells it from others of its kind."""
    place: str = ""
    """Where an error was thrown, in the script as it was served."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.name, self.place


def error_name(error: PageError) -> str:
    """A count or a position in the message does not make it another bug."""
    return re.sub(r"-?\d+(\.\d+)?", "#", f"{error.name}: {error.message}")


def failures_in(run: Observation) -> list[Failure]:
    """All that one run shows by itself, the earliest first."""
    found = [_thrown(error, run) for error in run.errors]
    found += [
        Failure(rule.kind, rule.frame, rule.message, rule.name)
        for rule in run.violations
        if rule.kind not in ("unchecked", "goal")
    ]
    found += filter(None, map(_checked, run.checked))
    return sorted(found, key=lambda failure: failure.frame)


def changes(one: object, other: object) -> str:
    """The first few paths at which two states differ, each on a line of its own."""
    lines = zip(range(_SHOWN_CHANGES), state_changes(one, other), strict=False)
    return "".join(f"\n{change}" for _, change in lines)


def _thrown(error: PageError, run: Observation) -> Failure:
    place = next((found for found in _PLACE.findall(error.stack) if "/__ghostplay/" not in found), "")
    what = "Uncaught" if error.kind == "error" else "An unhandled rejection with"
    own = run.source.own_positions(error.stack)
    shown = f"{own[0]}:{own[0].column}" if own else place
    message = f"{what} {error.name}: {error.message}" + (f"\nat {shown}" if shown else "")
    return Failure(error.kind, error.frame, message, error_name(error), place)


def _checked(checked: Checked) -> Failure | None:
    frame, name = checked.frame, checked.name
    if checked.key in ("save", "load"):
        thrown = checked.thrown is not None
        return Failure("round-trip", frame, f"`{checked.key}` failed: {checked.thrown}") if thrown else None
    kind: Kind = "idempotent" if checked.key == "idempotent" else "cumulative"
    if checked.thrown is not None:
        return Failure(kind, frame, f'The action "{name}" failed: {checked.thrown}', name)
    if not checked.states:
        return None
    changed = changes(*checked.states)
    if kind == "idempotent" and changed:
        return Failure(kind, frame, f'Applying "{name}" twice differs from applying it once.{changed}', name)
    if kind == "cumulative" and not changed:
        return Failure(kind, frame, f'Applying "{name}" a second time left the state as it was.', name)
    return None
