"""What may make one game play differently in two browsers, from what each run has noticed."""

from ghostplay.compare.oracles.errors import describe_error, new_errors
from ghostplay.protocol.observation import Observation

_MOST_SIZES = 2


def own_errors(row: str, run: Observation, other: Observation, last_frame: int) -> list[str]:
    errors = (error for error in new_errors(other.errors, run.errors) if error.frame <= last_frame)
    return [f"Only {row} has an {describe_error(error)}, at frame {error.frame}." for error in errors]


def lacking(row: str, run: Observation, other: Observation, is_heard: bool = False) -> list[str]:
    """The features for sound, or else those for pictures."""
    lacks = (what for what in sorted(run.lacks - other.lacks) if ("codec" in what) == is_heard)
    return [f"The game needs {what}, which {row} lacks." for what in lacks]


def other_sizes(row: str, run: Observation, other_row: str, other: Observation) -> list[str]:
    ours, theirs = dict(run.sizes), dict(other.sizes)
    return [
        f"The game reads `{name}`, which is {size:g} on {row} and {theirs[name]:g} on {other_row}."
        for name, size in ours.items()
        if theirs.get(name, size) != size
    ][:_MOST_SIZES]


def branching(run: Observation, other: Observation) -> list[str]:
    asked = " and ".join(sorted(run.asked | other.asked))
    return [f"The game may branch on the browser, since it reads {asked}."] * bool(asked)


def engine_causes(row: str, run: Observation, other_row: str, other: Observation) -> list[str]:
    """The likeliest first."""
    lacks = [*lacking(row, run, other), *lacking(other_row, other, run)]
    errors = own_errors(row, run, other, run.frames)[:1]
    return [*errors, *other_sizes(row, run, other_row, other), *lacks, *branching(run, other)]
