"""What is worth knowing about a run, although it does not decide the outcome."""

from collections.abc import Iterator

from ghostplay.compare.changes import state_leaves
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles.errors import new_errors
from ghostplay.config.schema import ORACLE_NAMES
from ghostplay.protocol.observation import Observation

_NAMED_PATHS = 3


def run_notes(run: Observation) -> list[str]:
    notes = [
        f'Blocked {host}. To allow it, add to playwright.config: [network] allow = ["{host}"]'
        for host in sorted(run.blocked)
    ] + sorted(run.notes)
    if "webgl-refused" in run.traits and "webgl" not in run.traits:
        notes.append("The game asked for WebGL, which this row lacks.")
    return notes


def golden_notes(expected: Expected, run: Observation, is_slow: bool) -> Iterator[str]:
    """For a run that matches. It `is_slow` if only the pictures could show that."""
    if is_slow:
        yield "The drawing or the markup has changed, but every frame looks the same. `--update` makes it quick again."
    if expected.random_calls != run.random_calls:
        yield "The game draws another count of random numbers, which changes nothing else. `--update` accepts it."
    lacking = sorted(run.facts.keys() & ORACLE_NAMES - {"presses", *(expected.facts or {})})
    if lacking:
        yield (
            "These goldens are from an earlier release, and lack each frame's picture, the code reached and these "
            f"checks: {', '.join(lacking)}. `--update` adds them."
        )
    yield from _mended_errors(expected, run)


def _mended_errors(expected: Expected, run: Observation) -> Iterator[str]:
    known = expected.errors or []
    if len(run.errors) < len(known) and (gone := new_errors(run.errors, known, False)):
        yield f"The golden's {gone[0].name} is no longer thrown. After `--update`, its return fails."


def empty_state(run: Observation) -> str:
    """The complaint about a `state` that sees nothing of the game, if it is one."""
    if "state" not in run.traits or "state-changed" in run.traits:
        return ""
    leaves = dict(state_leaves(run.final_state))
    if not all(map(_is_nothing, leaves.values())):
        return ""
    return (
        f"`state` holds nothing in any frame: {_describe(leaves)}. Check it for a misspelt name. "
        "A class with only private fields needs a `toJSON`. Mend `state` in the config, or leave it out."
    )


def weak_state(run: Observation) -> Iterator[str]:
    """What a `state` that sees something may still miss. The run must have checkpoints."""
    if "state" not in run.traits:
        return
    if "state-changed" not in run.traits:
        yield "`state` never changes in this recording, so it checks little. Is it the part of the game that is played?"
    states = [dict(state_leaves(point.state)) for point in run.checkpoints.values() if point.state is not None]
    last = states[-1] if states else {}
    always = {
        path: leaf for path, leaf in last.items() if _is_nothing(leaf) and all(s.get(path) == leaf for s in states)
    }
    if always:
        yield f"Part of `state` holds nothing in this recording: {_describe(always)}."


def _is_nothing(leaf: object) -> bool:
    return isinstance(leaf, dict) and leaf.keys() <= {"$type", "$host"}


def _describe(leaves: dict[str, object]) -> str:
    def kind(leaf: object) -> str:
        detail = next(iter(leaf.values()), None) if isinstance(leaf, dict) else None
        return f"only {detail}" if detail else "an empty object"

    named = [f"{path or 'it'} is {kind(leaf)}" for path, leaf in list(leaves.items())[:_NAMED_PATHS]]
    return ", ".join(named) + f" and {len(leaves) - _NAMED_PATHS} more are alike" * (len(leaves) > _NAMED_PATHS)
