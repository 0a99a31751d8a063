"""The screenshots."""

from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.goldens.images import compare_images, pair_digest
from ghostplay.protocol.observation import Observation

RANK = 50


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    for frame in sorted(expected.screenshots.keys() & run.screenshots.keys()):
        pair = expected.screenshots[frame], run.screenshots[frame]
        if pair_digest(*pair) not in expected.equal_pngs and (
            mismatch := compare_images(*pair, rules.config, rules.scale)
        ):
            yield Difference(
                "pixels", frame, f"In the screenshot, {mismatch.description}", mismatch, may_be_machine=True
            )
