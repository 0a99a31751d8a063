"""Looks over what is about to become a golden, and says what it changes."""

from dataclasses import replace

from msgspec import structs
from msgspec.json import encode

from ghostplay.compare.comparison import Comparison
from ghostplay.compare.diagnosis import diagnose
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles.errors import describe_error, new_errors
from ghostplay.compare.route.loss import find_loss, is_same_play
from ghostplay.compare.verdict import ALLOW_BLANK
from ghostplay.goldens.images import is_blank
from ghostplay.goldens.route import Route
from ghostplay.goldens.store import Goldens
from ghostplay.replay.proof import Proof

_TOLD = 3
NO_FAULTS = Expected(errors=[], facts={})


def refuse_new_faults(proofs: dict[str, Proof], old: Goldens | None) -> None:
    """`old` is None where the old goldens cannot be read, so that they excuse nothing."""
    for proof in proofs.values():
        expected = proof.cell.expected(old, proof.machine) if old else NO_FAULTS
        proof.hold_to("old golden", "the golden", expected, "regression")


def check_route(proofs: dict[str, Proof], old: Goldens | None, force: bool) -> Route | None:
    """Refuse a recording that has lost its way, and give the route for the new goldens."""
    lead = next((proof for proof in proofs.values() if proof.route), None)
    known = old.golden.unpack_route() if old else None
    if not old or not lead or not lead.route:
        return lead.route if lead else None
    cell, controls = lead.cell, lead.route.controls
    is_same_trace = cell.trace_digest == old.golden.trace
    if is_same_trace and is_same_play(cell.expected(old, lead.machine), lead.run):
        # A row that is updated alone leaves the route as it is.
        is_left = known and known.row in cell.config.rows and known.row not in proofs
        # So does an edit that changes nothing else, or each commit would rewrite every golden.
        return known if is_left or (known and _is_same_but_for_source(known, lead.route)) else lead.route
    # Goldens of format 1 have no route, but a recording in which nothing works can only be lost.
    known = known or Route(row=cell.name, marks={}, controls=dict.fromkeys(controls, not any(controls.values())))
    if loss := find_loss(known, cell.trace, lead.run, controls, is_same_trace):
        for proof in proofs.values():
            if force:
                proof.notes.append(f"The goldens now accept this: {loss.message}.")
            else:
                proof.evidence = replace(proof.evidence, loss=loss)
    return lead.route


def _is_same_but_for_source(old: Route, new: Route) -> bool:
    return bool(old.fingerprints) and encode(old) == encode(structs.replace(new, fingerprints=old.fingerprints))


def question_blanks(proofs: dict[str, Proof], old: Goldens | None) -> None:
    """A blank screenshot is refused where the golden or another row shows something, and pointed out elsewhere."""
    for proof in proofs.values():
        frames = [frame for frame, png in proof.run.screenshots.items() if is_blank(png)]
        if not frames or proof.cell.rules.config.allow_blank:
            continue
        is_comparable = old and old.golden.trace == proof.cell.trace_digest
        witnesses = {"the golden": proof.cell.expected(old, proof.machine).screenshots} if old and is_comparable else {}
        witnesses |= {name: other.run.screenshots for name, other in proofs.items() if other.setting == proof.setting}
        for name, screenshots in witnesses.items():
            shown = {frame: png for frame in frames if (png := screenshots.get(frame)) and not is_blank(png)}
            if not proof.hold_to("picture", name, Expected(screenshots=shown), "blank"):
                break
        else:
            at = ", ".join(map(str, frames))
            proof.notes.append(f"Is the screenshot meant to be blank at frame {at}? {ALLOW_BLANK}")


def tell_changes(proofs: dict[str, Proof], old: Goldens | None, absent: list[str], drawing_binds: bool) -> None:
    """`absent` are the rows that were not run."""
    for proof in proofs.values():
        expected = proof.cell.expected(old, proof.machine) if old else NO_FAULTS
        comparison = proof.cell.against_golden(expected, proof.run)
        for error in new_errors(expected.errors or [], proof.run.errors)[:_TOLD]:
            proof.notes.append(f"The golden now excuses an {describe_error(error)} at frame {error.frame}.")
        faults = [found for found in comparison.differences if found.is_fault and found.oracle != "errors"]
        proof.notes += [f"The golden now excuses this: {f.message} at frame {f.frame}." for f in faults[:_TOLD]]
        if not old:
            continue
        proof.changes = [found for found in comparison.differences if not found.is_fault]
        proof.notes += _describe(proof, comparison) if proof.changes else []
        if proof.run.screenshots.keys() - expected.screenshots.keys():
            proof.notes.append("Updated. This row has new golden pictures.")
        binding = {"state", "random", "drawing"} if drawing_binds else {"state", "random"}
        if absent and any(difference.oracle in binding for difference in proof.changes):
            proof.notes.append(f"All rows share this golden, so it is now expected of {', '.join(absent)} too.")


def _describe(proof: Proof, comparison: Comparison) -> list[str]:
    diagnosis = diagnose(proof.cell.trace, comparison, "regression")
    changed, lines = {difference.oracle for difference in proof.changes}, []
    for seen in diagnosis.sightings:
        changes = {"state": diagnosis.state, "drawing": diagnosis.drawing}.get(seen.oracle)
        details = f" At frame {changes.frame}, {'; '.join(map(str, changes.shown[:_TOLD]))}" if changes else ""
        lines += [f"Updated. {seen.message} at frame {seen.frame}.{details}"] * (seen.oracle in changed)
    return lines
