"""The value of the config's `state`, and the count of random numbers drawn, in every frame."""

from array import array
from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules, first_difference
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation

RANK = 30

_WORD = 2**32
# The constants of `mix` in `runtime/kernel/hash.js`.
_INVERSE, _ADDEND = pow(0x9E3779B1, -1, _WORD), 0x632BE5AB


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    states, counts = expected.states, expected.random_calls
    if states is None or counts is None or not (frame := first_difference(states, run.states)):
        return
    if frame > min(len(states), run.frames):
        yield Difference("state", frame, f"The trace has {run.frames} frames, not {len(states)}, so they part")
    elif (old := counts[frame - 1]) != (new := run.random_calls[frame - 1]):
        # No player sees the count. It may pass only where the other oracles see all that it could change.
        is_watched = expected.is_golden and expected.has_pictures and rules.config.drawing != "off"
        yield Difference(
            "state" if expected.has_state or run.has_state else "random",
            frame,
            f"The game has drawn {new} random number{'s' * (new != 1)}, not {old},",
            is_clue=is_watched and state_values(states, counts) == state_values(run.states, run.random_calls),
        )
    else:
        yield Difference("state", frame, "The state differs")


def state_values(states: "array[int]", counts: "array[int]") -> list[int]:
    """The digests of the state's value alone. The page mixes the count into each, in a way that can be undone."""
    folded = ((state - _ADDEND) % _WORD for state in states)
    return [(word ^ word >> 15 ^ word >> 30) * _INVERSE % _WORD ^ n for word, n in zip(folded, counts, strict=False)]
