"""What only the whole matrix can tell: whether the game has changed for all rows, or the engines disagree."""

from collections import defaultdict

from msgspec.structs import replace

from ghostplay.compare.result import Result

SETUP_NOTE = "Unlike the recording's: "


def weigh_rows(results: list[Result]) -> list[Result]:
    """The results, with each diagnosis completed by how the recording went on the other rows."""
    by_recording = defaultdict(list)
    for result in results:
        if result.outcome in ("matched", "diverged") and result.state_digest:
            by_recording[result.recording].append(result)
    return [_weighed(result, by_recording[result.recording]) for result in results]


def _weighed(result: Result, cells: list[Result]) -> Result:
    diagnosis = result.diagnosis
    if not diagnosis or diagnosis.compared_with != "the golden" or not any(cell is result for cell in cells):
        return result
    if diagnosis.cause not in ("regression", "engines") and not _shares_a_regression(result, cells):
        return result
    others = [other for other in cells if other is not result and not _is_apart(other, cells)]
    diagnosis = replace(
        diagnosis,
        agreeing_rows=[other.browser for other in others if _play(other) == _play(result)],
        differing_rows=[other.browser for other in others if _play(other) != _play(result)],
        cause="engines" if any(_disagree(result, other) for other in others) else "regression",
    )
    if diagnosis.cause == "engines" and result.next_step == "update":
        result = replace(result, next_step=None, next_command="")
    return replace(result, diagnosis=diagnosis, notes=[n for n in result.notes if not n.startswith(SETUP_NOTE)])


def _shares_a_regression(result: Result, cells: list[Result]) -> bool:
    """A row's own settings are not to blame for what a row without them shows in the same frame."""
    alike = (other for other in cells if _start(other) == _start(result))
    return _has_cause(result, "setup") and any(_has_cause(other, "regression", "engines") for other in alike)


def _has_cause(result: Result, *causes: str) -> bool:
    return bool(result.diagnosis and result.diagnosis.cause in causes)


def _is_apart(result: Result, cells: list[Result]) -> bool:
    """Its difference has a cause of its own, and says nothing of another row's."""
    return bool(result.known) or (_has_cause(result, "setup", "machine") and not _shares_a_regression(result, cells))


def _disagree(result: Result, other: Result) -> bool:
    """Rows may look different by right, and may have been updated apart. Without a state, the drawing is the play."""
    if _start(result) == _start(other) and _settings(result) != _settings(other):
        return False
    is_play = result.oracle in ("errors", "presses") or (result.oracle == "drawing" and result.final_state is None)
    return other.state_digest != result.state_digest or (is_play and _play(other) != _play(result))


def _start(result: Result) -> tuple[str | None, int | None]:
    return result.oracle, result.first_bad_frame


def _settings(result: Result) -> object:
    return result.setup and result.setup.settings


def _play(result: Result) -> tuple[str | None, int | None]:
    return result.state_digest, result.first_bad_frame
