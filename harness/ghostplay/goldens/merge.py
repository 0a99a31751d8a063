"""Folds proven runs into a recording's goldens: one copy where all rows agree, else one for each row and machine.

The parts of rows and machines that did not run are kept. So is what they share, unless it is seen to be out of date.
"""

import sys
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Protocol

from ghostplay.browsers.driver import Screen
from ghostplay.config.schema import Compare
from ghostplay.goldens.images import compare_images, pair_digest
from ghostplay.goldens.route import Route
from ghostplay.goldens.schema import (
    Drawing,
    Golden,
    Machine,
    RowGolden,
    VisualGolden,
    pack,
    pack_facts,
    same_pixels,
    styles_digest,
    unpack_facts,
    unpack_words,
)
from ghostplay.goldens.series import store_series
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Plan


class Proven(Protocol):
    @property
    def screen(self) -> Screen: ...
    @property
    def setting(self) -> Hashable:
        """Rows with the same one should visual the same."""

    @property
    def run(self) -> Observation: ...

    machine: Machine
    shortcut: Plan | None


@dataclass(frozen=True)
class Update:
    trace: str
    state: str | None
    rules: Compare
    is_whole: bool
    """Every row was run. Otherwise nothing is accepted for those that were not."""
    drawing_binds: bool
    """The drawing stands in for a state, so like a state it has one golden, even if few rows were run."""
    route: Route | None = None


def merge_goldens(old: Goldens | None, proofs: Mapping[str, Proven], update: Update) -> Goldens:
    settings = Counter(proof.setting for proof in proofs.values())
    lead = max(proofs.values(), key=lambda proof: (bool(proof.run.screenshots), settings[proof.setting]))
    frames = sorted(lead.run.painted)
    if old and (old.golden.frames, old.golden.screenshot_frames) != (lead.run.frames, frames):
        old = None
    keys = {(row, sys.platform, proof.machine.fonts) for row, proof in proofs.items()}
    others = [entry for entry in old.golden.rows if entry.key not in keys] if old else []
    earlier = {entry.row: entry for entry in old.golden.rows if entry.key in keys} if old else {}
    assets = set().union(*(proof.run.assets for proof in proofs.values()))
    if old and others and assets <= set(old.golden.assets):
        assets = set(old.golden.assets)
    golden = Golden(
        frames=lead.run.frames,
        trace=update.trace,
        state=update.state,
        state_digest=lead.run.state_digest,
        final_state=lead.run.final_state,
        screen=old.golden.screen if old and others else lead.screen,
        screenshot_frames=frames,
        assets=sorted(assets),
        states=pack(lead.run.states),
        random_calls=pack(lead.run.random_calls),
        checkpoints=pack({frame: point.state for frame, point in lead.run.checkpoints.items()}),
        route=pack(update.route) if update.route else None,
    )
    new = Goldens(golden, dict(old.images) if old else {})
    fits = [proof for proof in proofs.values() if same_pixels(proof.screen, golden.screen)]
    usual = max((proof.setting for proof in fits), key=settings.__getitem__, default=None)
    alike = {row: proof for row, proof in proofs.items() if proof.setting == usual}
    sharing = _Sharing(new, old.golden.shared if old else VisualGolden(), alike, earlier, others, update)
    golden.shared = VisualGolden(
        drawing=sharing.drawing(), screenshots={frame: name for frame in frames if (name := sharing.screenshot(frame))}
    )
    golden.shared.facts = _shared_facts(old.golden.shared if old else VisualGolden(), proofs, earlier, bool(others))
    entries = [_entry(new, row, proof, earlier.get(row, VisualGolden()), update.rules) for row, proof in proofs.items()]
    golden.rows = sorted(others + entries, key=lambda entry: entry.key)
    if update.rules.drawing != "off":
        runs = {entry.key: proofs[entry.row].run for entry in entries}
        store_series(golden, old.golden if old else None, runs, earlier)
    return new


def _shared_facts(
    old: VisualGolden, proofs: Mapping[str, Proven], earlier: Mapping[str, RowGolden], has_others: bool
) -> dict[str, bytes]:
    """What most rows saw. Like a state, it then holds for the rows that did not run, unless they have their own."""
    shared = dict(old.facts) if has_others else {}
    for oracle in sorted({oracle for proof in proofs.values() for oracle in proof.run.facts}):
        apart = {row for row, entry in earlier.items() if oracle in entry.facts} if has_others else set()
        votes = Counter(tuple(proof.run.facts.get(oracle, ())) for row, proof in proofs.items() if row not in apart)
        for facts, _ in votes.most_common(1):
            shared[oracle] = pack_facts(list(facts))
    return shared


@dataclass
class _Sharing:
    new: Goldens
    old: VisualGolden
    alike: Mapping[str, Proven]
    earlier: Mapping[str, RowGolden]
    """What the rows that ran had before, on this machine."""
    others: list[RowGolden]
    update: Update

    def _stays(self, is_used_elsewhere: bool, was_used_here: bool, is_still_seen: bool) -> bool:
        return is_used_elsewhere and (is_still_seen or not was_used_here or not self.update.is_whole)

    def drawing(self) -> Drawing | None:
        runs = [proof.run for proof in self.alike.values()]
        agreed = runs and all(run.drawings == runs[0].drawings for run in runs)
        if self.update.rules.drawing == "off":
            return None
        if self.old.drawing and not (agreed and self.update.drawing_binds):
            digests = unpack_words(self.old.drawing.digests)
            if self._stays(
                any(not entry.drawing for entry in self.others),
                any(not entry.drawing for entry in self.earlier.values()),
                any(run.drawings == digests for run in runs),
            ):
                return self.old.drawing
        return Drawing.of(runs[0]) if agreed and self.update.rules.drawing == "shared" else None

    def screenshot(self, frame: int) -> str | None:
        proofs = [proof for proof in self.alike.values() if frame in proof.run.screenshots]
        if name := self.old.screenshots.get(frame):
            shown = [_shows(proof, frame, self.new.images[name], self.update.rules) for proof in proofs]
            # A picture that still holds is kept, so that an update with no change leaves no diff.
            if all(shown) or self._stays(
                any(frame not in entry.screenshots for entry in self.others),
                any(frame not in entry.screenshots for entry in self.earlier.values()),
                any(shown),
            ):
                return name
        png = proofs[0].run.screenshots[frame] if proofs else None
        if png and all(_shows(proof, frame, png, self.update.rules) for proof in proofs):
            return self.new.add_image(frame, png)
        return None


def _entry(new: Goldens, row: str, proof: Proven, earlier: VisualGolden, rules: Compare) -> RowGolden:
    run, shared = proof.run, new.golden.shared
    entry = RowGolden(row=row, platform=sys.platform, machine=proof.machine, errors=run.errors, shortcut=proof.shortcut)
    entry.styles = styles_digest(run, new.golden.screenshot_frames)
    entry.facts = {
        oracle: pack_facts(facts)
        for oracle, facts in sorted(run.facts.items())
        if oracle not in shared.facts or unpack_facts(oracle, shared.facts[oracle]) != facts
    }
    if rules.drawing != "off" and not (shared.drawing and unpack_words(shared.drawing.digests) == run.drawings):
        entry.drawing = Drawing.of(run)
    shares = same_pixels(proof.screen, new.golden.screen)
    for frame, png in run.screenshots.items():
        if shares and (name := shared.screenshots.get(frame)) and _shows(proof, frame, new.images[name], rules):
            if png != new.images[name] and not compare_images(new.images[name], png, Compare(tolerance=0)):
                entry.equal_pngs.append(pair_digest(new.images[name], png))
            continue
        name = earlier.screenshots.get(frame)
        holds = name and _shows(proof, frame, new.images[name], rules)
        entry.screenshots[frame] = name if name and holds else new.add_image(frame, png)
    return entry


def _shows(proof: Proven, frame: int, png: bytes, rules: Compare) -> bool:
    return not compare_images(png, proof.run.screenshots[frame], rules, proof.screen.scale)
