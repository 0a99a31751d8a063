"""What the game logs with `console.error`, or with a `console.assert` that fails."""

from collections.abc import Iterator
from textwrap import shorten

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles.errors import new_errors
from ghostplay.protocol.observation import Fact, Observation, PageError

RANK = 24

_WIDTH = 200


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if not expected.facts or "console" not in expected.facts:
        return
    known, seen = (_errors(facts.get("console", []), rules) for facts in (expected.facts, run.facts))
    for error in new_errors(known, seen):
        message = f"A {error.name} ({shorten(error.message, _WIDTH, placeholder='...')}) is new"
        yield Difference("console", error.frame, message, is_fault=True)


def _errors(facts: list[Fact], rules: Rules) -> list[PageError]:
    """As with a rejection, either the same message or the same frame shows that it is the same one."""
    heeded = (fact for fact in facts if not rules.ignores(fact.value) and not rules.ignores(fact.subject))
    return [PageError(fact.frame, "rejection", fact.subject, fact.value, "") for fact in heeded]
