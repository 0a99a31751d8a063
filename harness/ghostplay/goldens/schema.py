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
from ghostplay.messages.observation import BlockedPress, Observation, PageError
from ghostplay.messages.options import Plan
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


class Look(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """The parts that may differ between rows."""

    drawing: Drawing | None = None
    screenshots: dict[int, str] = {}
    """File names by frame."""
    errors: list[PageError] = []
    blocked_presses: list[BlockedPress] = []
    shortcut: Plan | None = None
    """Painting that the row can leave out, with the same result."""


class Machine(Struct, frozen=True, forbid_unknown_fields=True):
    """What a browser brings with it."""

    build: str
    fonts: str
    """A digest of how wide the common font families are."""
    webgl: bool
    audio: bool


class Own(Look):
    """One row on one kind of machine. The drawing and screenshots that it leaves out, it shares with the others."""

    row: str
    platform: str
    machine: Machine
    styles: str = ""
    """The `styles_digest` of its screenshots' frames. It only explains failures."""
    twins: list[str] = []
    """A `pair_digest` for each screenshot that has a shared one's very pixels in other bytes. It saves decoding."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.row, self.platform, self.machine.fonts


class Golden(Struct, forbid_unknown_fields=True, kw_only=True):
    version: Literal[1, 2] = 2
    """Version 1 left `toJSON` out of the state, and has no `styles` or `blocked_presses`."""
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
    """Digests of the images and fonts that were served. They only explain failures."""
    shared: Look = field(default_factory=Look)
    rows: list[Own] = []
    states: bytes
    draws: bytes
    checkpoints: bytes
    """Whole states by frame."""

    def owns(self, row: str) -> list[Own]:
        """The row's parts on this operating system: one for each set of fonts."""
        return [own for own in self.rows if (own.row, own.platform) == (row, sys.platform)]

    def own(self, row: str, fonts: str | None = None) -> Own | None:
        return max(self.owns(row), key=lambda own: own.machine.fonts == fonts, default=None)

    def look_for(self, row: str, screen: Screen, fonts: str | None = None) -> Look:
        """All that a row is compared with."""
        own = self.own(row, fonts)
        shares = same_pixels(screen, self.screen)
        if not own:
            # Engines name their errors differently, so the same row elsewhere knows best.
            nearest = max(self.rows, key=lambda other: other.row == row, default=Look())
            shared = self.shared if shares else Look()
            return Look(
                drawing=shared.drawing,
                screenshots=shared.screenshots,
                errors=nearest.errors,
                blocked_presses=nearest.blocked_presses,
            )
        return Look(
            drawing=own.drawing or self.shared.drawing,
            screenshots=(self.shared.screenshots if shares else {}) | own.screenshots,
            errors=own.errors,
            blocked_presses=own.blocked_presses,
            shortcut=own.shortcut,
        )


def same_pixels(one: Screen, other: Screen) -> bool:
    return (one.width, one.height, one.scale) == (other.width, other.height, other.scale)
