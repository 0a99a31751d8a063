"""Every outcome, from made-up evidence. No browser runs."""

from dataclasses import replace

import msgspec
import pytest

from ghostplay.compare.causes import Circumstances
from ghostplay.compare.comparison import Comparison
from ghostplay.compare.difference import Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.route.loss import Loss
from ghostplay.compare.verdict import Evidence, Reproduction, decide
from ghostplay.config.schema import Compare, Known
from ghostplay.goldens.schema import Machine
from ghostplay.goldens.store import read_goldens
from ghostplay.protocol.batch import Fact, PageError, Violation
from support.fake_runs import FakeProject, run_of

RULES = Rules(Compare())
THROWN = [PageError(2, "error", "TypeError", "x is null", "")]
COVERED = {"presses": [Fact("presses", 2, "#play", "is covered by body/div")]}
BROKEN = [Violation(2, "invariant", "coins", "The coins are negative.")]
UNCHECKED = [Violation(4, "unchecked", "coins", "The invariant threw in every frame.")]
GOLDEN = replace(Expected.from_run(run_of()), screenshot_frames=[2, 4], facts={"presses": []})


def against(run, side="golden", expected=GOLDEN, cause="regression", rules=RULES, **more):
    return Evidence(run=run, comparisons=[Comparison(side, f"the {side}", expected, run, rules, cause)], **more)


def repeated(one, other):
    return against(other).with_comparison(Comparison.of_replays(one, other, RULES))


def known(**table):
    return Known(row="firefox", reason="rounds up", **table)


def stateless(**more):
    return replace(run_of(**more), final_state=None)


WITHOUT_STATE = Expected.from_run(stateless())
MORE_RANDOM = replace(stateless(score=2), random_calls=run_of().calls)

TABLE = {
    "no evidence": (Evidence(), "error", None, None, "compared with nothing"),
    "a run that is held to nothing": (Evidence(run=run_of()), "error", None, None, "compared with nothing"),
    "the same": (against(run_of()), "matched", None, None, ""),
    "another state": (against(run_of(score=2)), "diverged", "state", 3, "The state differs"),
    "another drawing": (against(run_of(drawing=2)), "diverged", "drawing", 3, "drawing calls"),
    "another drawing, not compared": (
        against(run_of(drawing=2), rules=Rules(Compare(drawing="off"))),
        *("matched", None, None, ""),
    ),
    "another picture": (against(run_of(picture=2)), "diverged", "pixels", 4, "1 pixel differs"),
    "a cause before its effects": (against(run_of(2, 2, 2)), "diverged", "state", 3, ""),
    "more random numbers": (against(replace(MORE_RANDOM, final_state=1)), "diverged", "state", 3, "1 random number"),
    "more random numbers and no state": (
        against(MORE_RANDOM, expected=WITHOUT_STATE),
        "diverged",
        "random",
        3,
        "not 0",
    ),
    "a new error": (against(run_of(errors=THROWN)), "diverged", "errors", 2, "TypeError"),
    "an error that is gone": (against(run_of(), expected=replace(GOLDEN, errors=THROWN)), "matched", None, None, ""),
    "a covered button": (against(run_of(facts=COVERED)), "diverged", "presses", 2, "#play, which is covered"),
    "a covered button, after a replay that did not look": (
        Evidence(comparisons=[Comparison.of_replays(run_of(), run_of(facts=COVERED), RULES)]),
        *("matched", None, None, ""),
    ),
    "a covered button in the golden too": (
        against(run_of(facts=COVERED), expected=replace(GOLDEN, facts=COVERED)),
        *("matched", None, None, ""),
    ),
    "a broken invariant": (against(run_of(violations=BROKEN)), "diverged", "invariants", 2, "negative"),
    "an invariant that only threw": (against(run_of(violations=UNCHECKED)), "error", None, None, "threw"),
    "a run that could not finish": (against(run_of(), problem="It hung."), "error", None, None, "It hung."),
    "a run that differed and could not finish": (
        against(run_of(score=2), problem="It hung."),
        *("error", None, None, "It hung."),
    ),
    "a run that threw and gave no state": (
        against(run_of(score=2, errors=THROWN), problem="No state."),
        *("diverged", "errors", 2, "TypeError"),
    ),
    "two replays that disagree": (repeated(run_of(drawing=2), run_of(score=2)), "unrepeatable", "state", 3, "nothing"),
    "only the first replay threw": (repeated(run_of(errors=THROWN), run_of()), "unrepeatable", "errors", 2, "Two"),
    "a replay that used something untamed": (
        repeated(run_of(score=2, untamed={"WeakRef"}), run_of()),
        *("unrepeatable", "state", 3, "WeakRef"),
    ),
    "unlike the live run": (against(run_of(score=2), "live run", cause="itself"), "unrepeatable", "state", 3, "live"),
    "unlike another row": (
        against(run_of(score=2), "row", cause="engines"),
        "diverged",
        "state",
        3,
        "engines disagree",
    ),
    "an update that changes the play": (against(run_of(2, 2, 2), "old golden"), "matched", None, None, ""),
    "an update that adds an error": (against(run_of(errors=THROWN), "old golden"), "diverged", "errors", 2, "--force"),
    "an update that blocks a press": (
        against(run_of(facts=COVERED), "old golden"),
        *("diverged", "presses", 2, "--force"),
    ),
    "a golden without this row's pictures": (
        against(run_of(), expected=replace(GOLDEN, screenshots={})),
        *("error", None, None, "no golden pictures"),
    ),
    "a device, which has no pictures": (
        against(replace(run_of(), screenshots={}), expected=replace(GOLDEN, drawings=None)),
        *("matched", None, None, ""),
    ),
    "a device with nothing to compare": (
        against(replace(stateless(), screenshots={}), expected=replace(WITHOUT_STATE, drawings=None)),
        *("error", None, None, "no `state`"),
    ),
    "a known difference": (against(run_of(score=2), known=known()), "matched", "state", 3, ""),
    "a known difference that is gone": (against(run_of(), known=known()), "diverged", None, None, "is gone"),
    "a known difference, too early": (against(run_of(score=2), known=known(frame=4)), "diverged", "state", 3, ""),
    "a known difference of another oracle": (
        against(run_of(2, 2), known=known(oracles=["state"])),
        *("diverged", "state", 3, ""),
    ),
    "a known difference of state covers random numbers": (
        against(MORE_RANDOM, expected=WITHOUT_STATE, known=known(oracles=["state"])),
        *("matched", "random", 3, ""),
    ),
    "a known difference and a broken invariant": (
        against(run_of(score=2, violations=BROKEN), known=known()),
        *("diverged", "state", 3, ""),
    ),
    "a known difference that does not repeat": (
        replace(repeated(run_of(score=3), run_of(score=2)), known=known()),
        *("unrepeatable", "state", 3, ""),
    ),
    "a finding that shows": (Evidence(reproduction=Reproduction(9, "Boom")), "diverged", "finding", 9, "Frame 9: Boom"),
    "a finding of chance": (Evidence(reproduction=Reproduction(9, "", True)), "unrepeatable", "finding", 9, ""),
    "a finding that is mended": (Evidence(reproduction=Reproduction()), "matched", None, None, ""),
}


@pytest.mark.parametrize(("evidence", "outcome", "oracle", "frame", "words"), TABLE.values(), ids=TABLE)
def test_the_verdict(evidence, outcome, oracle, frame, words):
    verdict = decide(evidence)
    assert (verdict.outcome, verdict.oracle, verdict.frame) == (outcome, oracle, frame)
    assert words in verdict.message
    assert decide(evidence) == verdict


def styled(styles, text="", **more):
    run = run_of(picture=2, **more)
    run.checkpoints[4].styles, run.checkpoints[4].text = styles, text
    return run


OTHER_FONTS = {"machine": Machine("a build", "there", True, True)}
NO_AUDIO = {"machine": Machine("a build", "here", True, False)}
CAUSES = {
    "an error in a browser with no Web Audio": (run_of(errors=THROWN), NO_AUDIO, 2, "machine"),
    "the same error in one that has it": (run_of(errors=THROWN), {}, 2, "regression"),
    "the game has changed": (run_of(score=2), {}, 2, "regression"),
    "the trace has changed": (run_of(score=2), {"trace": "other"}, 2, "trace"),
    "the state expression has changed": (run_of(score=2), {"state": "lives"}, 2, "config"),
    "an old golden never saw toJSON": (run_of(score=2, traits=["newer-state-form"]), {}, 1, "format"),
    "an old golden had fences in real time": (run_of(score=2, traits=["newly-tamed"]), {}, 1, "format"),
    "a new golden had them tamed": (run_of(score=2, traits=["newly-tamed"]), {}, 2, "regression"),
    "an old golden kept an earlier frame's paint": (run_of(picture=12, traits=["newly-painted"]), {}, 1, "format"),
    "such paint does not explain another state": (run_of(score=2, traits=["newly-painted"]), {}, 1, "regression"),
    "a new golden has seen toJSON": (run_of(score=2, traits=["newer-state-form"]), {}, 2, "regression"),
    "the engine's own arithmetic": (run_of(score=2), {"mode": "native"}, 2, "native"),
    "a new row with another locale": (run_of(score=2), {"row": "new", "departures": ["locale"]}, 2, "setup"),
    "a row whose locale has agreed before": (run_of(score=2), {"departures": ["locale"]}, 2, "regression"),
    "other fonts and the same CSS": (styled(0), OTHER_FONTS, 2, "machine"),
    "other fonts and other CSS": (styled(7, "Play"), OTHER_FONTS, 2, "regression"),
    "other fonts and another image": (styled(0, "Play", assets={"new"}), OTHER_FONTS, 2, "regression"),
    "other fonts, an old golden and text": (styled(7, "Play"), OTHER_FONTS, 1, "machine"),
    "other fonts, an old golden and no text": (styled(7), OTHER_FONTS, 1, "regression"),
}


@pytest.mark.parametrize(("run", "changes", "version", "cause"), CAUSES.values(), ids=CAUSES)
def test_the_cause(tmp_path, run, changes, version, cause):
    fake_project = FakeProject(tmp_path)
    fake_project.update_all()
    golden = msgspec.structs.replace(read_goldens(fake_project.recording.folder).golden, version=version)
    for own in golden.rows if version == 1 else ():
        own.styles = ""
    now = Circumstances(golden=golden, row="webkit", machine=golden.rows[0].machine, trace=golden.trace, state="score")
    verdict = decide(against(run, circumstances=replace(now, **changes)))
    assert (verdict.outcome, verdict.cause) == ("diverged", cause)


LOST = Loss(2, "the click at frame 2 no longer does anything")
MISSED = [Violation(4, "goal", "won", "The goal `won` never came true.")]
NEXT_STEPS = {
    "a match": (against(run_of()), "matched", None),
    "a tweak": (against(run_of(score=2)), "diverged", "update"),
    "a lost recording": (against(run_of(drawing=2), loss=LOST), "diverged", "repair"),
    "an update of a lost recording": (replace(repeated(run_of(), run_of()), loss=LOST), "diverged", "repair"),
    "a missed goal": (against(run_of(violations=MISSED)), "diverged", None),
    "a broken invariant": (against(run_of(score=2, violations=BROKEN)), "diverged", None),
    "a game that does not repeat": (repeated(run_of(), run_of(score=2)), "unrepeatable", None),
}


@pytest.mark.parametrize(("evidence", "outcome", "step"), NEXT_STEPS.values(), ids=list(NEXT_STEPS))
def test_the_next_step(evidence, outcome, step):
    verdict = decide(evidence)
    assert (verdict.outcome, verdict.next_step) == (outcome, step)
    assert (LOST.message in verdict.message) == bool(evidence.loss)
