"""Files that fail to load, and did not in the golden. Both the page and `server/failed_files.py` note them."""

from collections.abc import Iterator
from urllib.parse import unquote

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Fact, Observation

RANK = 22


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if not expected.facts or "loads" not in expected.facts:
        return
    known = _reasons(expected.facts)
    frames = {unquote(fact.subject): fact.frame for fact in run.facts.get("loads", ())}
    frames |= {unquote(load.path): load.frame for load in reversed(run.failed_loads)}
    for path, reason in _reasons(run.facts).items():
        if path in known or rules.ignores(path):
            continue
        if path in frames:
            yield Difference("loads", frames[path], f"{path} fails to load ({reason})", is_fault=True)
        # A browser asks for such a file when it likes, so two replays need not agree on it.
        elif expected.exact:
            yield Difference("loads", 1, f"{path} fails to load ({reason}) in the play that starts", is_fault=True)


def _reasons(facts: dict[str, list[Fact]]) -> dict[str, str]:
    """By path. The server knows better than the page."""
    noted = [*facts.get("loads", ()), *facts.get("failed files", ())]
    return {unquote(fact.subject): fact.value for fact in noted if fact.value}
