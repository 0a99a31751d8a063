"""Pairs today's callers of random numbers with the old build's, so that each can be given the numbers that it had."""

import math
from collections import defaultdict
from collections.abc import Sequence

from ghostplay.compare.route.marks import draws_of
from ghostplay.goldens.route import Route
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.route import Draw, Steering

_Vector = dict[int, float]
# A word counts less for each call further up the stack.
_DECAY = 0.8
_LEAST_LIKENESS, _SHARING_LIKENESS, _SAME = 0.3, 0.6, 0.999


class Callers:
    """With `share`, callers that a change has split or joined take turns at one queue of numbers."""

    def __init__(self, route: Route, share: bool = False) -> None:
        self._old, self._draws, self._share = [*map(_vector, route.callers)], list(draws_of(route)), share
        self._likeness: dict[str, list[float]] = {}
        """For each stack that today's build has shown, to each old caller."""
        self.steering: Steering | None = None
        """There is none for as long as every caller gets its numbers by itself."""

    def learn(self, run: Observation) -> bool:
        """Take in a run's callers. It is True if one of them got wrong numbers, which another run will not."""
        for caller in run.callers:
            if caller.stack not in self._likeness:
                vector = _vector(caller.words)
                self._likeness[caller.stack] = [_cosine(vector, old) for old in self._old]
        steering, given = self._steering(self._share), defaultdict(list)
        for index, position, _ in run.draws:
            given[steering.callers.get(run.callers[index].stack)].append(position)
        is_off = any(
            positions[: len(steering.queues[queue])] != steering.queues[queue][: len(positions)]
            for queue, positions in given.items()
            if queue is not None
        )
        if is_off or self.steering:
            self.steering = steering
        return is_off

    def could_share(self) -> bool:
        return self._steering(True) != self._steering(False)

    def _steering(self, share: bool) -> Steering:
        """The most alike are paired first, and equal ones in the order of their first draws."""
        pairs = sorted(
            (-round(likeness, 6), new, old, stack)
            for new, (stack, row) in enumerate(self._likeness.items())
            for old, likeness in enumerate(row)
            if likeness >= _LEAST_LIKENESS
        )
        queue_of: dict[str, int] = {}
        joined: dict[int, int] = {}
        exact: set[str | int] = set()
        for unlikeness, _, old, stack in pairs:
            if stack not in queue_of and old not in joined:
                queue_of[stack] = joined[old] = old
                exact |= {stack, old} if -unlikeness >= _SAME else set()
        for unlikeness, _, old, stack in pairs if share else ():
            if -unlikeness >= _SHARING_LIKENESS and not {stack, old} & exact:
                joined.setdefault(old, queue_of.setdefault(stack, joined.get(old, old)))
        queues: list[list[int]] = [[] for _ in self._old]
        for caller, position, _ in self._draws:
            queues[joined.get(caller, caller)].append(position)
        return Steering(queue_of, queues, max((position + size for _, position, size in self._draws), default=0))


def jumps_in(draws: Sequence[Draw]) -> tuple[int, ...]:
    """The `values` of a trace's `random` line, which give any engine these very draws without looking at a stack."""
    jumps: list[int] = []
    end = 0
    for number, (_, position, size) in enumerate(draws):
        jumps += [number, position] * (position != end)
        end = position + size
    return tuple(jumps)


def _vector(words: list[list[int]]) -> _Vector:
    """The depth is no part of a word, since a minifier may write a function out in its caller."""
    sums: defaultdict[int, float] = defaultdict(float)
    for depth, near in enumerate(words):
        for rank, word in enumerate(near):
            sums[word] += _DECAY**depth / math.sqrt(1 + rank // 2)
    vector = {word: math.sqrt(weight) for word, weight in sums.items()} or {0: 1}
    length = math.hypot(*vector.values())
    return {word: weight / length for word, weight in vector.items()}


def _cosine(one: _Vector, other: _Vector) -> float:
    return sum(one[word] * other[word] for word in one.keys() & other.keys())
