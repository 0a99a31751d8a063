"""A result in words. Every report shows these sections, so they all say the same."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ghostplay.compare.changes import Change
from ghostplay.compare.result import Cause, Changes, Counts, Diagnosis, NextStep, Result, Suspect
from ghostplay.protocol.observation import PageError

_CAUSES: dict[Cause, str] = {
    "regression": "A regression: the game no longer does what it did when the goldens were made.",
    "engines": "The engines disagree: the game does not play the same on every row.",
    "setup": "This row is set up unlike the recording, and the game plays differently for it. "
    "If it should, declare a known difference.",
    "itself": "The game differs from itself: the same input on the same row gave two results.",
    "trace": "The trace has changed since the goldens were made. If that is meant, update them.",
    "config": "The config's `state` has changed since the goldens were made. If that is meant, update them.",
    "format": "These goldens come from an earlier release, which read the state differently. "
    "Make them anew with `ghostplay replay --update`, on a build that you trust.",
    "machine": "Only the look differs, on a machine or row that did not make the goldens. "
    "If the pictures are right, `--update` here adds them and keeps the others.",
    "native": "With this engine's own Math and sort the game plays differently, as it will for players.",
    "trusted": "The driver's trusted input plays differently from the recorded events.",
    "blank": "A blank screenshot usually means that the game did not draw.",
}
NEXT_STEPS: dict[NextStep, str] = {
    "repair": "If the change is meant, mend the recording",
    "update": "If the change is meant, accept it",
}
_ERRORS = 5
_STACK_LINES = 8


class Section(Struct):
    """`changes` go from the other side to this run."""

    kind: Literal["oracles", "source", "state", "step", "drawing", "draws", "inputs", "errors"]
    title: str
    lines: list[str] = []
    changes: list[Change] = []
    suspects: list[Suspect] = []


def label(result: Result) -> str:
    return "known" if result.known else result.outcome


def cause(result: Result) -> str:
    if result.known:
        return f"A known difference: {result.known}"
    if not (diagnosis := result.diagnosis):
        return ""
    alike = [f"It is the same on {', '.join(diagnosis.agreeing_rows)}."] * bool(diagnosis.agreeing_rows)
    unlike = [f"It is not so on {', '.join(diagnosis.differing_rows)}."] * bool(diagnosis.differing_rows)
    told = _CAUSES[diagnosis.cause]
    is_news = not result.message.startswith(told.partition(":")[0])
    return " ".join([*[told] * is_news, *alike, *unlike])


def sections(result: Result) -> list[Section]:
    found = list(_diagnosed(result.diagnosis, result.first_bad_frame)) if result.diagnosis else []
    if result.errors and (result.diagnosis or result.outcome != "matched"):
        new = result.diagnosis.new_errors if result.diagnosis else []
        errors = sorted(result.errors, key=lambda error: error not in new)
        lines = [line for error in errors[:_ERRORS] for line in _error_lines(error, error in new)]
        found.append(Section("errors", "The page's errors", lines + _more(len(errors) - _ERRORS)))
    return found


def shared_lines(result: Result) -> list[str]:
    """The lines that rows with one fault have in common."""
    lines = [*filter(None, [result.message, cause(result)])]
    for section in sections(result):
        sides = f" ({result.diagnosis.compared_with} -> this run)" if result.diagnosis else ""
        has_sides = section.changes and section.kind != "step"
        lines += [
            f"{section.title}{sides if has_sides else ''}:",
            *(f"  {line}" for line in [*section.changes, *section.lines]),
            *(f"  {line}" for suspect in section.suspects for line in suspect_lines(suspect)),
        ]
    return lines + result.notes


def suspect_lines(suspect: Suspect) -> list[str]:
    heading = f"{suspect.place}{f', in {suspect.function}' * bool(suspect.function)}{' (a guess)' * suspect.is_guess}"
    width = len(str(suspect.code[-1][0])) if suspect.code else 0
    code = (f"{'>' if at == suspect.line else ' '} {at:{width}} | {text}".rstrip() for at, text in suspect.code)
    return [f"{heading}: {suspect.reason}", *(f"  {line}" for line in code)]


def leads(result: Result) -> list[str]:
    """Where to look next."""
    lines = [f"Expected, actual and diff: {pictures.diff}" for pictures in result.pictures[:1]]
    lines += [f"To reproduce: {result.command}"] * bool(result.command and result.outcome != "matched")
    lines += [f"To step through it: {found.view_command}" for found in [result.diagnosis] if found]
    return lines + [f"{NEXT_STEPS[step]}: {result.next_command}" for step in [result.next_step] if step]


def explain(result: Result) -> str:
    """The message, the diagnosis and the notes. It is empty for a plain match."""
    return "\n".join(shared_lines(result) + leads(result))


def games(results: Iterable[Result]) -> list[str]:
    """What was played. There is one, unless pytest ran several projects."""
    return list(dict.fromkeys(result.game for result in results if result.game))


def advice(results: Sequence[Result], update: str, force: str) -> list[str]:
    """What to do next about a whole run. `update` and `force` are the caller's words for accepting a change."""
    astray = list(dict.fromkeys(result.recording for result in results if result.next_step == "repair"))
    changed = [result for result in results if result.next_step == "update" and result.recording not in astray]
    needs_force = any(seen.needs_force for result in changed if result.diagnosis for seen in result.diagnosis.sightings)
    count = f"{len(astray)} recordings no longer fit" if len(astray) > 1 else "1 recording no longer fits"
    mend = f"The input of {count} the game. If the change is meant, mend it with `ghostplay repair` first."
    accept = f"If the change is meant, accept it with `{update}`."
    accept += f" A new error or blocked press also takes `{force}`." * needs_force
    return [mend] if astray else [accept] * bool(changed)


def _diagnosed(diagnosis: Diagnosis, bad_frame: int | None) -> Iterator[Section]:
    other = diagnosis.compared_with
    first = {seen.oracle: seen.frame for seen in diagnosis.sightings}
    yield Section("oracles", "Seen by", [", ".join(f"{oracle} at frame {frame}" for oracle, frame in first.items())])
    if diagnosis.suspects:
        yield Section("source", "In the source", suspects=diagnosis.suspects)
    lacking = f"No frame that {other} holds shows it."
    if other == "the golden":
        lacking += " `--against OLD_BUILD` compares the very frame."

    def title(subject: str, changes: Changes, frame: int) -> str:
        nearest = f", the nearest that {other} holds" * (changes.frame != frame)
        return f"{subject} at frame {changes.frame}{nearest}"

    draws = diagnosis.draws
    if state := diagnosis.state:
        yield Section("state", title("State", state, first["state"]), _more(state.more), state.shown)
    elif "state" in first and not (draws and draws.expected != draws.actual):
        yield Section("state", "State", [lacking])
    if step := diagnosis.step:
        yield Section("step", f"What frame {step.frame} changed in this run", _more(step.more), step.shown)
    if "drawing" in first:
        counted = [_count(calls, "Calls in", other) for calls in [diagnosis.calls] if calls]
        if drawing := diagnosis.drawing:
            yield Section("drawing", title("Drawing", drawing, first["drawing"]), counted, drawing.shown)
        else:
            yield Section("drawing", "Drawing", [*counted, lacking])
    if draws:
        yield Section("draws", "Random numbers", [_count(draws, "Drawn by the end of", other)])
    inputs = [f"frame {frame}: {text}" for frame, text in diagnosis.inputs]
    yield Section("inputs", f"Input up to frame {bad_frame or min(first.values())}", inputs or ["None."])


def _count(counts: Counts, what: str, other: str) -> str:
    compared = "as in" if counts.actual == counts.expected else f"against {counts.expected:,} in"
    return f"{what} frame {counts.frame}: {counts.actual:,}, {compared} {other}."


def _more(count: int) -> list[str]:
    return [f"and {count:,} more"] * (count > 0)


def _error_lines(error: PageError, is_new: bool) -> list[str]:
    heading = f"{error.name}: {error.message}"
    # V8 repeats the message in the stack, and Ghostplay's own frames say nothing of the game.
    stack = [line.strip() for line in error.stack.removeprefix(heading).splitlines() if "/__ghostplay/" not in line]
    kind = ", unhandled rejection" * (error.kind == "rejection") + ", new" * is_new
    return [f"frame {error.frame}{kind}: {heading}", *(f"  {line}" for line in [*filter(None, stack)][:_STACK_LINES])]
