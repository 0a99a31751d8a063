"""Makes a recording's goldens from its proofs, if every row proved it and all agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.goldens import store
from ghostplay.goldens.merge import Update, merge_goldens
from ghostplay.messages.observation import Observation
from ghostplay.recordings import Recording
from ghostplay.verdicts.differences import Expected
from ghostplay.verdicts.known import hold_to_known
from ghostplay.verdicts.proof import Proof
from ghostplay.verdicts.result import Cause, Result
from ghostplay.verdicts.review import question_blanks, tell_changes


@dataclass
class Live:
    """The run in which a recording was played."""

    row: str
    run: Observation
    masked: bool


def update(config: Config, recording: Recording, proofs: dict[str, Proof], live: Live | None = None) -> list[Result]:
    """A row with a known difference has no say. It is held to the goldens that the others make."""
    voting = {row: proof for row, proof in proofs.items() if not proof.cell.known}
    if live:
        _hold_to_live(config, voting, live)
    drawing_binds = not config.game.state and config.compare_for(recording.name).drawing == "shared"
    drawing_binds &= not any("engine-bound" in proof.run.traits for proof in voting.values())
    _hold_to_each_other(voting, drawing_binds)
    with store.lock(recording.folder):
        goldens = _read_old(recording, proofs)
        question_blanks(_holding(voting), goldens)
        if len(_holding(voting)) < len(voting):
            for proof in _holding(proofs).values():
                proof.result.notes.append("No goldens were written, since another row failed.")
            return [proof.result for proof in proofs.values()]
        if voting:
            absent = [row for row in config.rows if row not in proofs and not config.known_for(recording.name, row)]
            tell_changes(voting, goldens, absent, drawing_binds)
            cell = next(iter(voting.values())).cell
            plan = Update(cell.trace_digest, config.game.state, cell.rules, not absent, drawing_binds)
            goldens = merge_goldens(goldens, voting, plan)
            store.write_goldens(recording.folder, goldens)
    for proof in _holding(proofs).values():
        proof.result.wrote_goldens = bool(voting)
        if proof.cell.known:
            _hold_known_row(proof, goldens)
    return [proof.result for proof in proofs.values()]


def _holding(proofs: dict[str, Proof]) -> dict[str, Proof]:
    return {row: proof for row, proof in proofs.items() if proof.result.outcome == "matched"}


def _read_old(recording: Recording, proofs: dict[str, Proof]) -> store.Goldens | None:
    try:
        return store.read_goldens(recording.folder)
    except store.NewerGolden:
        raise
    except BadInput as error:
        for proof in proofs.values():
            proof.result.notes.append(f"The old goldens could not be read, so none of them is kept: {error}")
        return None


def _hold(proof: Proof, expected: Expected, cause: Cause, other: str) -> bool:
    found = proof.cell.compare(expected, proof.run)
    if found:
        proof.cell.fail(proof.result, cause, other, expected, proof.run, found)
    return not found


def _play_of(run: Observation, with_drawing: bool) -> Expected:
    """What any engine must repeat of a run."""
    return replace(Expected.from_run(run), drawings=run.drawings if with_drawing else None, errors=None, screenshots={})


def _hold_to_live(config: Config, proofs: dict[str, Proof], live: Live) -> None:
    """A replay that is not what was played would make a golden of something that nobody saw."""
    # A window may draw through a graphics card that a replay lacks, so where there is a state, it alone counts.
    with_drawing = not (config.game.state and "engine-bound" in live.run.traits)
    for row, proof in sorted(_holding(proofs).items(), key=lambda item: item[0] != live.row):
        is_repeated = row != live.row and (live.row not in proofs or live.row in _holding(proofs))
        proof.result.untamed = sorted(live.run.untamed | proof.run.untamed)
        expected = _play_of(live.run, with_drawing and row == live.row)
        if (
            not _hold(proof, expected, "engines" if is_repeated else "itself", f"the live run on {live.row}")
            and live.masked
        ):
            proof.result.notes.append(
                "Credentials were masked in the trace, which may be the cause. "
                "`ghostplay replay --update` takes the replay as it is."
            )


def _hold_to_each_other(proofs: dict[str, Proof], drawing_binds: bool) -> None:
    """There is one state golden for all rows. Without a state, the drawing stands in for it among rows set up alike."""
    _vote(_holding(proofs), lambda run: run.states.tobytes(), False)
    groups: defaultdict[Hashable, dict[str, Proof]] = defaultdict(dict)
    for row, proof in _holding(proofs).items() if drawing_binds else ():
        groups[proof.setting][row] = proof
    for group in groups.values():
        _vote(group, lambda run: run.drawings.tobytes(), True)


def _vote(proofs: dict[str, Proof], ballot: Callable[[Observation], bytes], with_drawing: bool) -> None:
    ballots = {row: ballot(proof.run) for row, proof in proofs.items()}
    votes = Counter(ballots.values())
    leader = max(proofs, key=lambda row: (not proofs[row].cell.departures(), votes[ballots[row]]), default="")
    for proof in proofs.values():
        is_set_apart = proof.setting != proofs[leader].setting and proof.cell.departures()
        if not _hold(proof, _play_of(proofs[leader].run, with_drawing), "setup" if is_set_apart else "engines", leader):
            proof.result.message = f"The {'rows' if is_set_apart else 'engines'} disagree. {proof.result.message}"
            if with_drawing:
                proof.result.notes.append('If the game draws by the engine\'s layout: [compare] drawing = "per-row"')


def _hold_known_row(proof: Proof, goldens: store.Goldens | None) -> None:
    if not goldens:
        proof.result.outcome = "error"
        proof.result.message = "A row with a known difference makes no goldens. Update another row as well."
        return
    _hold(
        proof,
        Expected.from_goldens(goldens, proof.cell.name, proof.screen, proof.machine.fonts),
        "engines",
        "the golden",
    )
    hold_to_known(proof.result, proof.cell.known)
