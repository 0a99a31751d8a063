"""Which controls a play needs, and how many replays it takes to find out."""

import pytest

from ghostplay.compare.route.effects import acts_of
from ghostplay.replay.controls import find_working
from support.projects import make_trace

KEYS = "ABCDEF"
ACTS = acts_of(
    make_trace(
        200,
        [
            {"frame": 10 * (at + 1) + late, "type": kind, "key": key, "code": key}
            for at, key in enumerate(KEYS * 2)
            for late, kind in ((0, "keydown"), (3, "keyup"))
        ],
    )
)


@pytest.mark.parametrize(
    ("delays", "replays"),
    [
        ({}, 1),
        ({"C": 0}, 2),
        ({"B": 1, "E": 5}, 3),
        (dict.fromkeys(KEYS, 0), 6),
        ({"A": 25}, 6),
        ({"A": 10, "B": 0}, 4),
    ],
    ids=["none", "one", "two", "all", "one that shows late", "two that show together"],
)
def test_it_finds_the_keys_that_have_an_effect(delays, replays):
    tried = []

    def missed_at(acts):
        tried.append(acts)
        return min((act.frame + delays[act.control[-1]] for act in acts if act.control[-1] in delays), default=None)

    assert find_working(ACTS, missed_at) == {f"the key {key}": key in delays for key in KEYS}
    assert len(tried) == replays
