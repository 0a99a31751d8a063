"""Makes a recording's goldens from its proofs, if every row proved it and all agree.

A recording that was just played gets them from the rows that agree with the live run.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from ghostplay.compare.comparison import drawing_binds
from ghostplay.compare.engines import engine_causes
from ghostplay.compare.expected import Expected
from ghostplay.compare.result import Result
from ghostplay.compare.verdict import decide
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.goldens import store
from ghostplay.goldens.merge import Update, merge_goldens
from ghostplay.protocol.observation import Observation
from ghostplay.replay.proof import Proof
from ghostplay.replay.recordings import Recording
from ghostplay.replay.review import check_route, question_blanks, refuse_new_faults, tell_changes
from ghostplay.replay.summary import write_summary


@dataclass
class LiveRun:
    """The run in which a recording was played."""

    row: str
    run: Observation
    masked: bool


def update(
    config: Config, recording: Recording, proofs: dict[str, Proof], live: LiveRun | None = None, force: bool = False
) -> list[Result]:
    """A row with a known difference has no say. It is held to the goldens that the others make.

    With `force`, a fault that the old goldens lack is accepted too, and so is a recording that has lost its way.
    """
    voting = {row: proof for row, proof in proofs.items() if not proof.cell.known}
    rules = config.compare_for(recording.name)
    binds = drawing_binds(config.game.state, rules, [proof.run for proof in voting.values()])
    if live:
        _hold_to_live(config, voting, live)
    _hold_to_each_other(voting, binds, live.row if live else None)
    apart = {row: proof for row, proof in voting.items() if _is_set_apart(proof)}
    for other_row, other in list(_holding(voting).items())[:1]:
        for row, proof in apart.items():
            proof.notes += engine_causes(row, proof.run, other_row, other.run) if proof.setting == other.setting else []
    if live and _holding(voting):
        voting = {row: proof for row, proof in voting.items() if row not in apart}
    with store.lock(recording.folder):
        goldens = _read_old(recording, proofs)
        if not force and store.has_goldens(recording.folder):
            refuse_new_faults({row: proof for row, proof in voting.items() if proof.run.frames}, goldens)
        route = check_route(voting, goldens, force)
        question_blanks(_holding(voting), goldens)
        if len(_holding(voting)) < len(voting):
            for proof in _holding(proofs).values():
                proof.notes.append("No goldens were written, since another row failed.")
            for proof in apart.values():
                proof.notes.append(_known_table(proof, None))
            return [proof.result() for proof in proofs.values()]
        if voting:
            absent = [row for row in config.rows if row not in proofs and not config.known_for(recording.name, row)]
            tell_changes(voting, goldens, absent, binds)
            trace_digest = next(iter(voting.values())).cell.trace_digest
            plan = Update(trace_digest, config.game.state, rules, not absent, binds, route)
            goldens = merge_goldens(goldens, voting, plan)
            store.write_goldens(recording.folder, goldens)
            write_summary(config, recording, goldens.golden)
    for proof in apart.values():
        proof.notes.append(_known_table(proof, goldens))
    proven = _holding(proofs)
    for proof in proven.values():
        if proof.cell.known:
            _hold_known_row(proof, goldens)
    return [proof.result(wrote_goldens=bool(voting) and row in proven) for row, proof in proofs.items()]


def _is_set_apart(proof: Proof) -> bool:
    """Whether it repeats itself, and only its browser or its settings make it differ from the other rows."""
    verdict = decide(proof.evidence)
    return verdict.outcome == "diverged" and verdict.cause in ("engines", "setup") and not proof.run.violations


def _known_table(proof: Proof, goldens: store.Goldens | None) -> str:
    cell = proof.cell
    found = cell.against_golden(cell.expected(goldens, proof.machine), proof.run).differences if goldens else []
    table = {"row": cell.name, "recording": cell.recording.name} | ({"frame": found[0].frame} if found else {})
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
    advice = "If you accept this difference, add these lines to the config, with your own reason:"
    return "\n".join([advice, "[[known]]", *lines, 'reason = "This browser plays differently"'])


def _holding(proofs: dict[str, Proof]) -> dict[str, Proof]:
    return {row: proof for row, proof in proofs.items() if proof.holds}


def _read_old(recording: Recording, proofs: dict[str, Proof]) -> store.Goldens | None:
    try:
        return store.read_goldens(recording.folder)
    except store.NewerGolden:
        raise
    except BadInput as error:
        for proof in proofs.values():
            proof.notes.append(f"The old goldens could not be read, so none of them is kept: {error}")
        return None


def _hold_to_live(config: Config, proofs: dict[str, Proof], live: LiveRun) -> None:
    """A replay that is not what was played would make a golden of something that nobody saw."""
    # A window may draw through a graphics card that a replay lacks, so where there is a state, it alone counts.
    with_drawing = not (config.game.state and "engine-bound" in live.run.traits)
    for row, proof in sorted(_holding(proofs).items(), key=lambda item: item[0] != live.row):
        is_repeated = row != live.row and (live.row not in proofs or proofs[live.row].holds)
        proof.run.untamed |= live.run.untamed
        expected = Expected.from_play(live.run, with_drawing and row == live.row)
        agrees = proof.hold_to(
            "live run", f"the live run on {live.row}", expected, "engines" if is_repeated else "itself"
        )
        if not agrees and live.masked:
            proof.notes.append(
                "Credentials were masked in the trace, which may be the cause. "
                "`ghostplay replay --update` takes the replay as it is."
            )


def _hold_to_each_other(proofs: dict[str, Proof], with_drawing: bool, live_row: str | None) -> None:
    """There is one state golden for all rows. Without a state, the drawing stands in for it among rows set up alike."""
    _vote(_holding(proofs), lambda run: run.states.tobytes(), False, live_row)
    groups: defaultdict[Hashable, dict[str, Proof]] = defaultdict(dict)
    for row, proof in _holding(proofs).items() if with_drawing else ():
        groups[proof.setting][row] = proof
    for group in groups.values():
        _vote(group, lambda run: run.drawings.tobytes(), True, live_row)


def _vote(
    proofs: dict[str, Proof], ballot: Callable[[Observation], bytes], with_drawing: bool, live_row: str | None
) -> None:
    ballots = {row: ballot(proof.run) for row, proof in proofs.items()}
    votes = Counter(ballots.values())
    leader = max(
        proofs, key=lambda row: (not proofs[row].cell.departures(), row == live_row, votes[ballots[row]]), default=""
    )
    for proof in proofs.values():
        is_set_apart = proof.setting != proofs[leader].setting and proof.cell.departures()
        expected = Expected.from_play(proofs[leader].run, with_drawing)
        if not proof.hold_to("row", leader, expected, "setup" if is_set_apart else "engines") and with_drawing:
            proof.notes.append('If the game draws by the engine\'s layout: [compare] drawing = "per-row"')


def _hold_known_row(proof: Proof, goldens: store.Goldens | None) -> None:
    if goldens:
        proof.hold_to("golden", "the golden", proof.cell.expected(goldens, proof.machine), "engines")
        proof.evidence = replace(proof.evidence, known=proof.cell.known)
    else:
        problem = "A row with a known difference makes no goldens. Update another row as well."
        proof.evidence = replace(proof.evidence, problem=problem)
