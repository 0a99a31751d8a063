"""The calls to Canvas 2D and WebGL, and the page's text, in every frame."""

from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules, first_difference
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation

RANK = 40


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if rules.config.drawing != "off" and (frame := first_difference(expected.drawings, run.drawings)):
        yield Difference("drawing", frame, "The drawing calls or the page's text differ")
