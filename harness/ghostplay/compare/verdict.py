"""Decides an outcome from the evidence. No other code decides one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from ghostplay.compare.causes import Circumstances, cause_of
from ghostplay.compare.comparison import Comparison, Side
from ghostplay.compare.difference import first_difference
from ghostplay.compare.result import Cause, NextStep, Outcome
from ghostplay.compare.route.loss import Loss
from ghostplay.config.schema import Known
from ghostplay.protocol.observation import Observation

_UPDATE = "Make them with `ghostplay replay --update`."
NO_GOLDENS = f"It has no goldens. {_UPDATE}"
ALLOW_BLANK = "If that is meant, set `allow_blank = true` for this recording in the config."
_FORCE = "If that is meant, accept it with `ghostplay replay --update --force`."
_GIVE_UP = "Use `--force` only if the game is no longer meant to get there."
_SENSES = {"drawing": "looks", "pixels": "looks", "sound": "sounds"}
# These are told under the name of the oracle whose digest holds them.
_PART_OF = {"random": "state"}


@dataclass(frozen=True)
class Reproduction:
    """What came of looking for a finding's failure. It has no frame if the failure did not show."""

    frame: int | None = None
    message: str = ""
    is_unrepeatable: bool = False


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """All that is known of one recording on one row."""

    run: Observation = field(default_factory=Observation)
    """As far as it got."""
    problem: str = ""
    """Why the run could not be made or finished, or cannot be trusted."""
    comparisons: Sequence[Comparison] = ()
    circumstances: Circumstances | None = None
    """These explain a difference from the golden."""
    known: Known | None = None
    """The difference from the golden that the config declares."""
    reproduction: Reproduction | None = None
    loss: Loss | None = None
    """How the run has left the golden's route."""
    is_out_of_step: bool = False
    """It follows that route, but sooner or later than its input."""

    def with_comparison(self, comparison: Comparison) -> "Evidence":
        return replace(self, comparisons=[*self.comparisons, comparison])


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str = ""
    frame: int | None = None
    oracle: str | None = None
    notes: Sequence[str] = ()
    known: str | None = None
    """The config's reason for a difference that counts as `matched`."""
    failed: Comparison | None = None
    """The comparison that the diagnosis is about."""
    cause: Cause = "regression"
    lost: str | None = None
    next_step: NextStep | None = None


def decide(evidence: Evidence) -> Verdict:
    """A run has `matched` only if it finished, was held to something, and nothing speaks against it."""
    by_side = sorted(evidence.comparisons, key=lambda comparison: get_args(Side).index(comparison.side))
    failed = next((comparison for comparison in by_side if comparison.differences), None)
    if evidence.problem:
        # A game that throws as it starts never gives a state. The new error is then what there is to tell.
        if failed and failed.differences[0].oracle == "errors":
            return replace(_differing(evidence, failed), notes=[evidence.problem])
        return Verdict("error", evidence.problem)
    broken = _broken_rule(evidence.run)
    if (shown := evidence.reproduction) and shown.frame:
        outcome: Outcome = "unrepeatable" if shown.is_unrepeatable else "diverged"
        return Verdict(outcome, f"Frame {shown.frame}: {shown.message}", shown.frame, "finding")
    if failed:
        verdict = _differing(evidence, failed)
        if broken:
            verdict = replace(verdict, notes=[broken.message, *verdict.notes])
        elif evidence.known and failed.side == "golden":
            verdict = _excused(verdict, failed, evidence.known)
        return _advised(verdict, evidence, failed, broken) if verdict.outcome == "diverged" else verdict
    # A finding's trace may be too short for an invariant ever to be checked, which is no fault of the game's.
    if evidence.reproduction:
        return Verdict("matched")
    if broken:
        return broken
    if loss := evidence.loss:
        message = f"The goldens were not updated. {_lost(loss)} {_GIVE_UP}"
        return Verdict("diverged", message, loss.frame, "route", lost=loss.message, next_step="repair")
    if not by_side:
        return Verdict("error", "The run was compared with nothing.")
    return _agreeing(by_side[-1], evidence.known) if by_side[-1].side == "golden" else Verdict("matched")


def _broken_rule(run: Observation) -> Verdict | None:
    """An invariant or a goal needs no golden. A run that breaks one fails, and so cannot become a golden either."""
    if not run.violations:
        return None
    rule = run.violations[0]
    if rule.kind == "unchecked":
        return Verdict("error", rule.message)
    if rule.kind == "goal":
        return Verdict("diverged", " ".join(goal.message for goal in run.violations), rule.frame, "goals")
    return Verdict("diverged", f"Frame {rule.frame}: {rule.message}", rule.frame, "invariants")


def _lost(loss: Loss) -> str:
    return f"The recording has lost its way: {loss.message}."


def _advised(verdict: Verdict, evidence: Evidence, failed: Comparison, broken: Verdict | None) -> Verdict:
    """Input that no longer fits the game needs `repair`. Any other change that is meant needs `--update`."""
    if loss := evidence.loss:
        return replace(verdict, message=f"{verdict.message} {_lost(loss)}", lost=loss.message, next_step="repair")
    if failed.side != "golden" or verdict.cause not in ("regression", "trace", "config"):
        return verdict
    can_mend = verdict.cause == "regression" and evidence.circumstances and evidence.circumstances.golden.route
    is_misfit = evidence.is_out_of_step or any(seen.oracle == "presses" for seen in failed.differences)
    if can_mend and (broken.oracle == "goals" if broken else is_misfit or _follows_other_numbers(failed)):
        return replace(verdict, next_step="repair")
    return verdict if broken else replace(verdict, next_step="update")


def _follows_other_numbers(failed: Comparison) -> bool:
    """Whether the play differs after the game has drawn another count of random numbers, and not before."""
    counts, found = failed.expected.random_calls, [seen for seen in failed.differences if not seen.is_clue]
    frame = first_difference(counts, failed.run.random_calls)
    if not counts or not frame or counts[-1] == [0, *counts][frame - 1]:
        return False
    # Without a state, the picture may be all that shows the play.
    play = [seen for seen in found if seen.oracle not in ("drawing", "pixels")]
    return any(frame <= seen.frame for seen in (play if play or failed.expected.has_state else found)[:1])


def _differing(evidence: Evidence, failed: Comparison) -> Verdict:
    first, now = failed.differences[0], evidence.circumstances
    cause, notes = cause_of(failed, now) if now and failed.side == "golden" else (failed.cause, [])
    if now and cause == "machine" and not evidence.known and not now.has_pictures_for(first.frame):
        message = f"This row has no golden pictures here, and another row's do not fit it. {_UPDATE}"
        return Verdict("error", message, notes=notes, failed=failed, cause=cause)
    outcome: Outcome = "unrepeatable" if cause == "itself" else "diverged"
    return Verdict(outcome, _message(evidence, failed, cause), first.frame, first.oracle, notes, None, failed, cause)


def _message(evidence: Evidence, failed: Comparison, cause: Cause) -> str:
    first = failed.differences[0]
    what = f"{first.message} at frame {first.frame}."
    if failed.side == "picture":
        return f"The screenshot at frame {first.frame} is blank, unlike {failed.name}'s. {ALLOW_BLANK}"
    if failed.side == "old golden":
        return f"The goldens were not updated. {what} {_FORCE}"
    if failed.side == "golden":
        return f"{_headline(failed, evidence.loss is not None)} {what}"
    message = f"Two replays disagree. {what}" if failed.side == "replay" else f"It differs from {failed.name}. {what}"
    if failed.side == "row":
        return f"The {'rows' if cause == 'setup' else 'engines'} disagree. {message}"
    if cause != "itself":
        return message
    if untamed := untamed_in(evidence):
        return f"{message} The page used what Ghostplay does not tame: {'; '.join(untamed)}."
    return f"{message} The page used nothing that Ghostplay knows to be untamed."


def _headline(failed: Comparison, is_lost: bool) -> str:
    senses = {_SENSES.get(difference.oracle) for difference in failed.differences if not difference.is_clue}
    if is_lost or None in senses:
        return "It plays differently from the golden."
    # Without a state, a change to the play shows in nothing but the picture and the sound.
    only = "only " * failed.expected.has_state
    return f"It {only}{' and '.join(sorted(filter(None, senses)))} different from the golden."


def untamed_in(evidence: Evidence) -> list[str]:
    others = (comparison.other_run.untamed for comparison in evidence.comparisons if comparison.other_run)
    return sorted(evidence.run.untamed.union(*others))


def _excused(verdict: Verdict, failed: Comparison, known: Known) -> Verdict:
    """A declared difference counts as a match, as far as its table covers it."""

    def is_covered(oracle: str, frame: int) -> bool:
        return frame >= known.frame and (not known.oracles or bool({oracle, _PART_OF.get(oracle)} & {*known.oracles}))

    if all(is_covered(difference.oracle, difference.frame) for difference in failed.differences):
        return replace(verdict, outcome="matched", known=known.reason)
    return replace(verdict, notes=[*verdict.notes, f"This is more than the known difference ({known.reason}) covers."])


def _agreeing(golden: Comparison, known: Known | None) -> Verdict:
    """Nothing differs from the golden, which is a match only if the golden holds enough."""
    if known:
        gone = f"The known difference ({known.reason}) is gone. Take its [[known]] table out of the config."
        return Verdict("diverged", gone)
    expected, shots = golden.expected, golden.run.screenshots
    lacks_drawing = expected.drawings is None and golden.rules.config.drawing != "off"
    lacks_pictures = any(frame in shots and frame not in expected.screenshots for frame in expected.screenshot_frames)
    if shots and (lacks_drawing or lacks_pictures):
        return Verdict("error", f"The state matches, but this row has no golden pictures here. {_UPDATE}")
    if lacks_drawing and not expected.has_state:
        return Verdict("error", "There is no `state` to compare, and no drawing that rows share.")
    return Verdict("matched", notes=["Only the state was compared, since the rows share no drawing."] * lacks_drawing)
