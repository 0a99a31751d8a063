"""Presses that no player could have made, such as one on a button that something now covers."""

from collections.abc import Iterator

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.messages.observation import Observation

RANK = 10


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if expected.blocked_presses is None:
        return
    known = {(press.frame, press.target) for press in expected.blocked_presses}
    for press in run.blocked_presses:
        if (press.frame, press.target) not in known:
            message = f"No player could press {press.target}, which {press.reason},"
            yield Difference("presses", press.frame, message, is_fault=True)
