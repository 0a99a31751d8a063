"""What `golden.json` holds. `docs/goldens.md` explains it."""

import sys
import zlib
from array import array
from collections.abc import Iterable
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, field

from ghostplay import limits
from ghostplay.browsers.driver import Screen
from ghostplay.goldens.route import Route
from ghostplay.protocol.observation import Fact, Observation, PageError
from ghostplay.protocol.options import Plan
from ghostplay.trace.schema import Frame

VERSION = 2
T = TypeVar("T")


def pack(data: "array[int] | object") -> bytes:
    """An array as little-endian 32-bit words, and anything else as JSON; both compressed."""
    return zlib.compress(data.tobytes() if isinstance(data, array) else msgspec.json.encode(data))


def inflate(packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(packed, limits.GOLDEN_BYTES)
    if not inflater.eof:
        raise zlib.error("packed data is cut short, or too large")
    return data


def unpack_words(packed: bytes) -> "array[int]":
    return array("I", inflate(packed))


def unpack_json(packed: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(inflate(packed), type=kind)


def pack_facts(facts: list[Fact]) -> bytes:
    return pack([(fact.frame, fact.subject, fact.value) for fact in facts])


def unpack_facts(oracle: str, packed: bytes) -> list[Fact]:
    return [Fact(oracle, *fields) for fields in unpack_json(packed, list[tuple[int, str, str]])]


def styles_digest(run: Observation, frames: Iterable[int]) -> str:
    styles = [run.checkpoints[frame].styles for frame in frames if frame in run.checkpoints]
    return f"{zlib.crc32(repr(styles).encode()):08x}"


class Drawn(Struct):
    """One checkpoint's drawing, in words."""

    calls: list[str]
    text: str


class Drawing(Struct, forbid_unknown_fields=True):
    digests: bytes
    counts: bytes
    checkpoints: bytes
    """`Drawn` by frame."""

    @classmethod
    def of(cls, run: Observation) -> "Drawing":
        drawn = {frame: Drawn(point.calls, point.text) for frame, point in run.checkpoints.items()}
        return cls(pack(run.drawings), pack(run.calls), pack(drawn))


class VisualGolden(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """The parts that may differ between rows."""

    drawing: Drawing | None = None
    screenshots: dict[int, str] = {}
    """File names by frame."""
    errors: list[PageError] = []
    facts: dict[str, bytes] = {}
    """Each oracle's facts, from `pack_facts`."""
    shortcut: Plan | None = None
    """Painting that the row can leave out, with the same result."""


class Machine(Struct, frozen=True, forbid_unknown_fields=True):
    """What a browser brings with it."""

    build: str
    fonts: str
    """A digest of how wide the common font families are."""
    webgl: bool
    audio: bool


class RowGolden(VisualGolden):
    """One row on one kind of machine. The drawing and screenshots that it leaves out, it shares with the others."""

    row: str
    platform: str
    machine: Machine
    series: dict[str, str] = {}
    """For each series of digests, its key in the golden's `series`."""
    styles: str = ""
    """The `styles_digest` of its screenshots' frames. It only explains failures."""
    equal_pngs: list[str] = field(default_factory=list, name="twins")
    """A `pair_digest` for each screenshot that has a shared one's very pixels in other bytes. It saves decoding."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.row, self.platform, self.machine.fonts


class Golden(Struct, forbid_unknown_fields=True, kw_only=True):
    version: Literal[1, 2] = 2
    """Version 1 left `toJSON` out of the state, and has no `styles`, `facts`, `series` or `route`."""
    frames: Frame
    trace: str
    """A digest of the trace. It and `state` only explain failures."""
    state: str | None
    state_digest: str
    final_state: Any
    screen: Screen
    """The screen of the rows that share."""
    screenshot_frames: list[Frame]
    assets: list[str] = []
    """Digests of the images and fonts that were served. If one is new, the pictures are compared."""
    shared: VisualGolden = field(default_factory=VisualGolden)
    rows: list[RowGolden] = []
    series: dict[str, bytes] = {}
    states: bytes
    random_calls: bytes = field(name="draws")
    checkpoints: bytes
    """Whole states by frame."""
    route: bytes | None = None

    def unpack_route(self) -> Route | None:
        return unpack_json(self.route, Route) if self.route else None

    def row_goldens(self, row: str) -> list[RowGolden]:
        """The row's parts on this operating system: one for each set of fonts."""
        return [entry for entry in self.rows if (entry.row, entry.platform) == (row, sys.platform)]

    def row_golden(self, row: str, fonts: str | None = None) -> RowGolden | None:
        return max(self.row_goldens(row), key=lambda entry: entry.machine.fonts == fonts, default=None)

    def series_for(self, row: str, screen: Screen, fonts: str | None = None) -> dict[str, bytes]:
        """The row's own on this machine. Any other row or machine gets those on which all entries agree."""
        entry = self.row_golden(row, fonts)
        if entry and fonts in (None, entry.machine.fonts):
            keys = entry.series.items()
        else:
            entries = self.rows if same_pixels(screen, self.screen) else []
            first = entries[0].series.items() if entries else ()
            keys = {name: key for name, key in first if all(e.series.get(name) == key for e in entries)}.items()
        return {name: self.series[key] for name, key in keys}

    def visual_for(self, row: str, screen: Screen, fonts: str | None = None) -> VisualGolden:
        """All that a row is compared with."""
        entry = self.row_golden(row, fonts)
        shares = same_pixels(screen, self.screen)
        if not entry:
            # Engines name their errors differently, so the same row elsewhere knows best.
            nearest = max(self.rows, key=lambda other: other.row == row, default=VisualGolden())
            is_same_row = any(other.row == row for other in self.rows)
            shared = self.shared if shares else VisualGolden()
            return VisualGolden(
                drawing=shared.drawing,
                screenshots=shared.screenshots,
                errors=nearest.errors,
                facts=self.shared.facts | (nearest.facts if is_same_row else {}),
                # Which painting a picture needs follows from the drawing calls, on any machine.
                shortcut=nearest.shortcut if is_same_row and shared.drawing and not nearest.drawing else None,
            )
        return VisualGolden(
            drawing=entry.drawing or self.shared.drawing,
            screenshots=(self.shared.screenshots if shares else {}) | entry.screenshots,
            errors=entry.errors,
            facts=self.shared.facts | entry.facts,
            shortcut=entry.shortcut,
        )


def same_pixels(one: Screen, other: Screen) -> bool:
    return (one.width, one.height, one.scale) == (other.width, other.height, other.scale)
