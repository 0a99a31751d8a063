"""Uncaught errors and unhandled rejections. The page reports each message once, at its first frame."""

from collections.abc import Callable, Iterator

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation, PageError

RANK = 20

Rule = Callable[[PageError, PageError], bool]


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    for error in [] if expected.errors is None else new_errors(expected.errors, run.errors, expected.exact):
        yield Difference("errors", error.frame, f"An {describe_error(error)} is new", is_fault=True)


def _same_message(old: PageError, new: PageError) -> bool:
    """It may come later, once its first cause is mended. Coming earlier, it has a new cause.

    A quick run hears a rejection late, so there the message alone decides.
    """
    return old.message == new.message and (new.kind == "rejection" or new.frame >= old.frame)


def _same_frame(old: PageError, new: PageError) -> bool:
    """Messages differ between engines, and after minifying."""
    return old.frame == new.frame


def _any_rejection(old: PageError, new: PageError) -> bool:
    return new.kind == "rejection"


def new_errors(known: list[PageError], seen: list[PageError], exact: bool = True) -> list[PageError]:
    """Each known error excuses one that is seen. Unless both runs were `exact`, a rejection's frame says nothing."""
    unused, unexcused = list(known), list(seen)
    rules: list[Rule] = [_same_message, _same_frame] if exact else [_same_message, _same_frame, _any_rejection]
    for rule in rules:
        for new in list(unexcused):
            alike = (old for old in unused if (old.kind, old.name) == (new.kind, new.name) and rule(old, new))
            if old := next(alike, None):
                unused.remove(old)
                unexcused.remove(new)
    return unexcused


def describe_error(error: PageError) -> str:
    kind = "uncaught" if error.kind == "error" else "unhandled rejection with"
    return f"{kind} {error.name} ({error.message})"
