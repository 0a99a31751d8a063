import pytest

from ghostplay.interactive.viewer.inputs import Inputs
from ghostplay.trace.held import releases
from ghostplay.trace.splice import up_to
from support.projects import make_trace

FINGER = {"device": "touch", "pointer": 2, "buttons": 1}
EVENTS = [
    {"frame": 2, "type": "keydown", "key": "A", "code": "KeyA"},
    {"frame": 2, "type": "pointerlockchange", "related": "#game"},
    {"frame": 3, "type": "pointerdown", "x": 5, "y": 6, **FINGER},
    {"frame": 3, "type": "visibilitychange", "hidden": True},
    {"frame": 5, "type": "keyup", "key": "a", "code": "KeyA"},
    {"frame": 5, "type": "pointerup", "x": 5, "y": 6, **FINGER},
    {"frame": 6, "type": "visibilitychange"},
    {"frame": 6, "type": "pointerlockchange"},
]


@pytest.mark.parametrize(
    ("frame", "keys", "fingers", "undone"),
    [(0, [], 0, []), (4, ["A"], 1, ["keyup", "pointerlockchange", "pointerup", "visibilitychange"]), (6, [], 0, [])],
)
def test_what_is_held_at_a_frame_and_undone_by_a_take_over(frame, keys, fingers, undone):
    inputs = Inputs(make_trace(10, EVENTS))
    assert (inputs.at(frame)["keys"], len(inputs.at(frame)["points"])) == (keys, fingers)
    events = releases(up_to(make_trace(10, EVENTS), frame).events, frame + 1)
    assert [(event.frame, event.type, event.hidden, event.related) for event in events] == [
        (frame + 1, kind, None, None) for kind in undone
    ]
