"""Presses that no player could have made, such as one on a button that something now covers."""

from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation

RANK = 10


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    # A quick replay may have left the check out.
    if expected.facts is None or not (expected.is_golden or "presses" in expected.facts):
        return
    known = {(press.frame, press.subject) for press in expected.facts.get("presses", ())}
    for press in run.facts.get("presses", ()):
        if (press.frame, press.subject) not in known:
            message = f"No player could press {press.subject}, which {press.value},"
            yield Difference("presses", press.frame, message, is_fault=True)
