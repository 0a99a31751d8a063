"""The value of the config's `state`, and the count of random numbers drawn, in every frame."""

from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules, first_difference
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation

RANK = 30


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if (
        expected.states is None
        or expected.random_calls is None
        or not (frame := first_difference(expected.states, run.states))
    ):
        return
    if frame > min(len(expected.states), run.frames):
        yield Difference("state", frame, f"The trace has {run.frames} frames, not {len(expected.states)}, so they part")
    elif (old := expected.random_calls[frame - 1]) != (new := run.random_calls[frame - 1]):
        oracle = "state" if expected.has_state or run.has_state else "random"
        yield Difference(oracle, frame, f"The game has drawn {new} random number{'s' * (new != 1)}, not {old},")
    else:
        yield Difference("state", frame, "The state differs")
