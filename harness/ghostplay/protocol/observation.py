"""What the batches of one run add up to."""

import hashlib
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec

from ghostplay.protocol.batch import Aim, Batch, Checked, FailedLoad, Feature, Violation
from ghostplay.protocol.batch import Checkpoint as Checkpoint
from ghostplay.protocol.batch import Fact as Fact
from ghostplay.protocol.batch import PageError as PageError
from ghostplay.protocol.inspection import Effect, Site, Step, Tally, Weight, Write
from ghostplay.protocol.route import Block, Caller, Draw, Find, Landmark
from ghostplay.protocol.traits import Traits
from ghostplay.source.build import Build
from ghostplay.source.files import SourceFile
from ghostplay.trace.schema import Event

QUICK_SERIES = ("sources", "markup")
"""Digests of what canvases are drawn from, and of the page's markup. A frame with the golden's looks the same."""
PICTURE_SERIES = ("canvases", "elements")
"""Digests of what a frame shows. Only a run with the option `pictures` has them."""
_INSPECTED = ("tallies", "effects", "steps", "writes", "weights")


def _words() -> "array[int]":
    return array("I")


@dataclass
class Observation:
    """One run. In the arrays, frame 1 is at index 0."""

    states: "array[int]" = field(default_factory=_words)
    drawings: "array[int]" = field(default_factory=_words)
    random_calls: "array[int]" = field(default_factory=_words)
    """How many random numbers had been drawn by the end of each frame."""
    calls: "array[int]" = field(default_factory=_words)
    """How many drawing calls each frame made."""
    digests: "dict[str, array[int]]" = field(default_factory=dict)
    frame_ms: list[float] = field(default_factory=list)
    """The game's own time for a frame, as a mean over every `timed_frames`."""
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    errors: list[PageError] = field(default_factory=list)
    failed_loads: list[FailedLoad] = field(default_factory=list)
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    """By oracle. One that looked and saw nothing has an empty list."""
    untamed: set[str] = field(default_factory=set)
    blocked: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    traits: Traits = field(default_factory=Traits)
    read_back: set[str] = field(default_factory=set)
    """Surfaces whose pixels the game may have read."""
    assets: set[str] = field(default_factory=set)
    """Digests of the images and fonts that were served, each with its path."""
    files: dict[str, int] = field(default_factory=dict)
    """A checksum of each file that was served whole or that the browser had kept, by its path."""
    code: dict[str, str] = field(default_factory=dict)
    """For the address of each piece of code that was served, whether it is a `script`, a `page` or a `style`."""
    source: Build = field(default_factory=lambda: Build(lambda _: None, Path(), list))
    """Leads from those to the files that they were made from."""
    screenshots: dict[int, bytes] = field(default_factory=dict)
    painted: dict[int, dict[str, int]] = field(default_factory=dict)
    violations: list[Violation] = field(default_factory=list)
    checked: list[Checked] = field(default_factory=list)
    injected_faults: list[Event] = field(default_factory=list)
    """What a `network` fault did to each request and message."""
    features: list[Feature] = field(default_factory=list)
    aimed: list[Aim] = field(default_factory=list)
    blocks: dict[int, Block] = field(default_factory=dict)
    """All that were served with probes, by their keys."""
    onsets: list[tuple[int, int]] = field(default_factory=list)
    callers: list[Caller] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)
    last_texts: list[str] = field(default_factory=list)
    landmarks: list[Landmark] = field(default_factory=list)
    finds: list[Find] = field(default_factory=list)
    sites: dict[int, Site] = field(default_factory=dict)
    """All that were served for an inspection, by their keys."""
    tallies: list[Tally] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    weights: list[Weight] = field(default_factory=list)
    heap: dict[int, int] = field(default_factory=dict)
    """Bytes in use after each frame that was weighed, where the browser can tell."""
    lacks: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)
    sizes: list[tuple[str, float]] = field(default_factory=list)
    shown_texts: list[tuple[int, str]] = field(default_factory=list)
    has_workers: bool = False
    final_state: Any = None
    build: str = ""
    seconds: float = 0

    @property
    def frames(self) -> int:
        return len(self.states)

    @property
    def has_pictures(self) -> bool:
        return all(name in self.digests for name in PICTURE_SERIES)

    @property
    def has_state(self) -> bool:
        return "state" in self.traits or self.final_state is not None

    @property
    def state_digest(self) -> str:
        """Stands for the state and the count of random draws in every frame."""
        return hashlib.sha256(self.states.tobytes() + msgspec.json.encode(self.final_state)).hexdigest()[:16]

    @property
    def own_files(self) -> list[SourceFile]:
        return self.source.own_files(self.code)

    @property
    def asset_checksums(self) -> dict[str, int]:
        """Those of `files` that are not code."""
        code = {unquote(urlsplit(target).path) for target in self.code}
        return {path: checksum for path, checksum in self.files.items() if path not in code}

    def add(self, batch: Batch) -> None:
        for name in ("states", "drawings", "random_calls", "calls", "frame_ms", "errors"):
            getattr(self, name).extend(getattr(batch, name))
        for name in ("untamed", "blocked", "notes", "traits", "read_back", "lacks", "asked"):
            getattr(self, name).update(getattr(batch, name))
        for name in ("failed_loads", "violations", "checked", "injected_faults", "features", "aimed", "sizes"):
            getattr(self, name).extend(getattr(batch, name))
        for name in ("onsets", "draws", "last_texts", "shown_texts", "landmarks", "finds", *_INSPECTED):
            getattr(self, name).extend(getattr(batch, name))
        for name, series in batch.digests.items():
            self.digests.setdefault(name, _words()).extend(series)
        for oracle in batch.oracles:
            self.facts.setdefault(oracle, [])
        for fact in batch.facts:
            self.facts.setdefault(fact.oracle, []).append(fact)
        self.checkpoints.update((checkpoint.frame, checkpoint) for checkpoint in batch.checkpoints)
