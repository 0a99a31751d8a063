import random

from support.input_events import (
    ONE_ROW,
    drag,
    key,
    keys_of,
    only_finding,
    played,
    replays_as_found,
    trace_of,
    typed,
    with_frames,
)


def test_to_the_known_minimum_of_the_same_failure(game):
    script = """
      var step = 0, since;
      press = key => {
        if (key === "x") { step = 1; since = last; }
        if (key === "y" && step === 1 && last - since > 190) step = 2;
        if (key === "z") throw new Error(step === 2 ? "the one" : "another");
      };
    """
    noise = random.Random(1).choices("abc", k=57)
    letters = [*noise[:10], "x", *noise[10:30], "y", *noise[30:50], "z", *noise[50:]]
    project = played(game(with_frames(script), config=ONE_ROW), typed(letters))
    before = (project.config.paths.recordings / "play" / "trace.jsonl").read_bytes()
    finding = only_finding(project.shrink())
    assert (keys_of(finding), finding.size.frames, finding.found_as.gestures) == ("xyz", 13, 60)
    assert "the one" in finding.failure.message
    assert (project.config.paths.recordings / "play" / "trace.jsonl").read_bytes() == before
    replays_as_found(project, finding)


def test_a_drag_stays_whole_but_loses_its_moves(game):
    script = "var far = false, from; onpointerdown = e => from = e.x; onpointerup = e => far = e.x - from > 100;"
    project = game(with_frames(script), config=f'{ONE_ROW}[invariants]\nnear = "!far"')
    played(project, [*drag(3, (5, 5), (9, 9)), *key(5, "a"), *drag(20, *((x, 9) for x in range(0, 200, 10)))])
    finding = only_finding(project.shrink(["play"]))
    assert [e.type for e in trace_of(finding).events] == ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]
    again = only_finding(project.shrink([finding.path]))
    assert again.size == finding.size


def test_a_recording_that_does_not_fail(game):
    hunt = played(game(with_frames(""), config=ONE_ROW), typed("a")).shrink()
    assert (hunt.exit_status, hunt.findings) == (0, [])
    assert "Nothing fails" in hunt.notes[0]
