"""The oracles: where a run differs from a golden, or from another run."""

from array import array
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field

from ghostplay.browsers.driver import Screen
from ghostplay.config.schema import Compare
from ghostplay.goldens.images import Mismatch, compare_images, pair_digest
from ghostplay.goldens.schema import Drawn, unpack_json, unpack_words
from ghostplay.goldens.store import Goldens
from ghostplay.messages.observation import Checkpoint, Observation, PageError
from ghostplay.verdicts.errors import describe_error, new_errors
from ghostplay.verdicts.result import Oracle


@dataclass(frozen=True)
class Difference:
    oracle: Oracle
    frame: int
    message: str
    mismatch: Mismatch | None = None


@dataclass
class Expected:
    """What a run is held to. An oracle whose part is missing is not asked."""

    states: "array[int]"
    draws: "array[int]"
    drawings: "array[int] | None" = None
    calls: "array[int] | None" = None
    errors: list[PageError] | None = None
    exact: bool = False
    """Whether rejections are held to their frames."""
    screenshots: dict[int, bytes] = field(default_factory=dict)
    checkpoints: Callable[[], dict[int, Checkpoint]] = dict
    """Only a failure pays for unpacking them."""
    twins: Container[str] = ()

    @classmethod
    def from_run(cls, run: Observation) -> "Expected":
        return cls(
            run.states, run.draws, run.drawings, run.calls, run.errors, False, run.screenshots, lambda: run.checkpoints
        )

    @classmethod
    def from_goldens(cls, goldens: Goldens, row: str, screen: Screen, fonts: str | None = None) -> "Expected":
        golden = goldens.golden
        look = golden.look_for(row, screen, fonts)

        def checkpoints() -> dict[int, Checkpoint]:
            drawn = unpack_json(look.drawing.checkpoints, dict[int, Drawn]) if look.drawing else {}
            return {
                frame: Checkpoint(frame, state, (point := drawn.get(frame, Drawn([], ""))).calls, point.text)
                for frame, state in unpack_json(golden.checkpoints, dict[int, object]).items()
            }

        return cls(
            unpack_words(golden.states),
            unpack_words(golden.draws),
            unpack_words(look.drawing.digests) if look.drawing else None,
            unpack_words(look.drawing.counts) if look.drawing else None,
            look.errors,
            True,
            {frame: goldens.images[name] for frame, name in look.screenshots.items()},
            checkpoints,
            {twin for own in golden.owns(row) for twin in own.twins},
        )


def differences(expected: Expected, run: Observation, rules: Compare, scale: float = 1) -> list[Difference]:
    """The earliest first. Within a frame, a cause comes before its effects."""
    found = [*_errors(expected, run), *_states(expected, run)]
    if rules.drawing != "off" and (frame := first_difference(expected.drawings, run.drawings)):
        found.append(Difference("drawing", frame, "The drawing calls or the page's text differ"))
    for frame in sorted(expected.screenshots.keys() & run.screenshots.keys()):
        pair = expected.screenshots[frame], run.screenshots[frame]
        if pair_digest(*pair) not in expected.twins and (mismatch := compare_images(*pair, rules, scale)):
            found.append(Difference("pixels", frame, f"In the screenshot, {mismatch.description}", mismatch))
    return sorted(found, key=lambda difference: difference.frame)


def first_difference(expected: "array[int] | None", actual: "array[int]") -> int | None:
    if expected is None or expected == actual:
        return None
    unequal = (frame for frame, (old, new) in enumerate(zip(expected, actual, strict=False), 1) if old != new)
    return next(unequal, min(len(expected), len(actual)) + 1)


def _states(expected: Expected, run: Observation) -> Iterator[Difference]:
    if not (frame := first_difference(expected.states, run.states)):
        return
    if frame > min(len(expected.states), run.frames):
        message = f"The trace has {run.frames} frames, not {len(expected.states)}, so they part"
    elif (old := expected.draws[frame - 1]) != (new := run.draws[frame - 1]):
        message = f"The game has drawn {new} random number{'s' * (new != 1)}, not {old},"
    else:
        message = "The state differs"
    yield Difference("state", frame, message)


def _errors(expected: Expected, run: Observation) -> Iterator[Difference]:
    for error in [] if expected.errors is None else new_errors(expected.errors, run.errors, expected.exact):
        yield Difference("errors", error.frame, f"An {describe_error(error)} is new")
