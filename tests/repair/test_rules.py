"""When a recording has lost its way, when an ending is another, and what edits do to a trace. No browser runs."""

import json
from array import array

import msgspec
import pytest

from ghostplay.compare.route.ending import Allowance, Ending, ending_changes
from ghostplay.compare.route.loss import find_loss
from ghostplay.compare.route.marks import route_of
from ghostplay.protocol.observation import Fact, Observation
from ghostplay.protocol.route import Block
from ghostplay.repair.edits import Edits, Wait
from ghostplay.repair.steering import jumps_in
from support.input_events import drag, key
from support.projects import make_trace

TRACE = make_trace(600, [*drag(20, (5, 5)), *key(200, "m")])
USUAL = {
    "load": [1],
    "start": [23],
    "mute": [200],
    "spawn": [50, 100, 150, 250, 300],
    "hurt": [170],
    **{f"step{n}": [60 + n * 7] for n in range(12)},
    "killBoss": [500],
    "showEnding": [520],
}
NAMES = [*USUAL]


def run_of(reached, removed=()):
    zeros = array("I", [0] * 600)
    blocks = {at: Block("function", name) for at, name in enumerate(NAMES) if name not in removed}
    onsets = [(NAMES.index(name), frame) for name, frames in reached.items() for frame in frames]
    return Observation(states=zeros, random_calls=zeros, drawings=zeros, blocks=blocks, onsets=onsets)


def lacking(*names):
    return {name: frames for name, frames in USUAL.items() if name not in names}


LOSSES = {
    "the same": (run_of(USUAL), None),
    "a boss that dies sooner": (run_of(USUAL | {"killBoss": [480], "showEnding": [500]}), None),
    "a hit that is now dodged": (run_of(lacking("hurt")), None),
    "an effect that was deleted": (run_of(lacking("spawn"), ["spawn"]), None),
    "no ending": (run_of(lacking("killBoss", "showEnding")), "killBoss and 1 other function are no longer reached"),
    "nothing spawns": (run_of(lacking("spawn")), "spawn is no longer reached"),
    "a dead key": (
        run_of(lacking("mute")),
        "the key KeyM at frame 200 no longer does anything; mute is no longer reached",
    ),
    "stuck in the menu": (
        run_of({"load": [1]}),
        "the click at frame 21 no longer does anything; start and 17 other functions are no longer reached",
    ),
    "stuck, and the bundler has dropped the rest": (
        run_of({"load": [1]}, NAMES[1:]),
        "far less of the game's code runs",
    ),
}


@pytest.mark.parametrize(("run", "message"), LOSSES.values(), ids=list(LOSSES))
def test_losses(run, message):
    loss = find_loss(route_of("chromium", run_of(USUAL), 21), TRACE, run, {})
    assert (loss and loss.message) == message


def ending(state=None, save=None, texts=()):
    return Ending(state, {"storage": [Fact("storage", 9, "save", json.dumps([save]))] * (save is not None)}, texts)


ENDINGS = {
    "another score": (ending({"score": 7}), ending({"score": 6}), ["score: 7 -> 6"]),
    "a new field": (ending({"score": 7}), ending({"score": 7, "combo": 1}), []),
    "one more item": (ending({"bag": [1]}), ending({"bag": [1, 2]}), ["bag[1]: (absent) -> 2"]),
    "no save": (ending(save=3), ending(), ["save: 3 -> (absent)"]),
    "a later timestamp": (ending(save={"t": 1000}), ending(save={"t": 1500}), []),
    "a later clock": (ending(texts=["0:41"]), ending(texts=["0:42"]), []),
    "one life less": (
        ending(save={"lives": 3, "stat": 1}),
        ending(save={"lives": 2, "stat": 2}),
        ["save.lives: 3 -> 2", "save.stat: 1 -> 2"],
    ),
    "an ignored build": (ending(save={"build": 1}), ending(save={"build": 2}), []),
    "another number on the screen": (
        ending(texts=["Score 5"]),
        ending(texts=["Score 4"]),
        ['the text: "Score 5" -> "Score 4"'],
    ),
    "other words, and one more label": (ending(texts=["Score 5", "2"]), ending(texts=["Points 5", "2", "9"]), []),
}


@pytest.mark.parametrize(("old", "new", "changes"), ENDINGS.values(), ids=list(ENDINGS))
def test_endings_after_a_wait_of_half_a_second(old, new, changes):
    assert ending_changes(old, new, Allowance(lambda path: path == "save.build", delays=[30])) == changes


def test_waits_and_cuts_keep_the_input_in_order():
    edits = Edits().adding(Wait(10, 20), Wait(205, -8), Wait(10, 5))
    edited = edits.applied(TRACE, [])
    assert [event.frame for event in edited.events if event.type in ("click", "keydown", "keyup")] == [48, 222, 222]
    assert edited.frames == 617
    assert [*edits.told()] == ["waited 25 more frames at frame 10", "took out 8 frames before frame 205"]


def test_only_a_draw_that_leaves_the_stream_s_order_is_written():
    assert jumps_in([(0, 0, 2), (1, 40, 2), (1, 42, 16), (0, 2, 2), (0, 4, 2)]) == (1, 40, 3, 2)


@pytest.mark.parametrize("values", [[1], [2, 0, 1, 4], [0, -2], [0, 1.5], [0, 2**40]])
def test_a_bad_random_line_is_refused(values):
    with pytest.raises(msgspec.ValidationError, match="pairs of a draw and a position"):
        make_trace(5, [{"frame": 1, "type": "random", "values": values}])
