"""The lines of `trace.jsonl`: the contract between the recorder and the player. `docs/formats.md` explains them."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from ghostplay import limits
from ghostplay.trace.faults import check_fault
from ghostplay.trace.kinds import EVENT_TYPES

VERSION = 1

Number = int | float
Side = Annotated[int, Meta(ge=1, le=limits.VIEWPORT_SIDE)]
Viewport = tuple[Side, Side]
Scale = Annotated[float, Meta(ge=0.25, le=4)]
Rate = Annotated[int, Meta(ge=1, le=1000)]
Frame = Annotated[int, Meta(ge=1, le=limits.FRAMES)]
Arithmetic = Literal["portable", "native"]

# Browsers drop control characters and spaces from a URL, and read a backslash as a slash.
_LEAVES_THE_GAME = re.compile(r"^\s|^[^/?#]*:|^//|[\\\x00-\x1f]")


def check_page(name: str, url: str | None) -> None:
    """A trace may open only the game's own pages: any other URL could run a stranger's code."""
    if url is None or _LEAVES_THE_GAME.search(url):
        raise ValueError(f"`{name}` must be a path within the game, not {url!r}")


def _check_size(values: tuple[Number | None, ...]) -> None:
    if len(values) != 2 or not all(isinstance(side, int) and 1 <= side <= limits.VIEWPORT_SIDE for side in values):
        raise ValueError(f"the `values` of a resize are a width and a height, from 1 to {limits.VIEWPORT_SIDE}")


def _check_jumps(values: tuple[Number | None, ...]) -> None:
    counts = [value for value in values if isinstance(value, int) and 0 <= value <= limits.RANDOM_POSITION]
    if len(counts) != len(values) or len(counts) % 2 or counts[::2] != sorted(set(counts[::2])):
        raise ValueError(
            "the `values` of a `random` line are pairs of a draw and a position, in the order of the draws, "
            f"from 0 to {limits.RANDOM_POSITION}"
        )


class Storage(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """What the page finds when it first opens."""

    local: dict[str, str] = {}
    session: dict[str, str] = {}
    cookies: dict[str, str] = {}
    indexed_db: list[dict[str, Any]] = []


class Header(Struct, forbid_unknown_fields=True, kw_only=True):
    version: int = VERSION
    entry: str
    seed: Annotated[int, Meta(ge=0, lt=2**53)]
    start: Annotated[datetime, Meta(tz=True)]
    fps: Rate = 60
    viewport: Viewport
    scale: Scale = 1
    touch: bool = False
    timezone: str = "UTC"
    locale: str = "en-US"
    arithmetic: Arithmetic = "portable"
    storage: Storage = field(default_factory=Storage)

    def __post_init__(self) -> None:
        check_page("entry", self.entry)


class Touch(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    id: int
    x: Number
    y: Number
    target: str | None = None
    box: tuple[Number, ...] | None = None
    still: bool = False


class Event(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """Something that reached the game before `frame` ran. `kinds.py` says which fields each type uses."""

    frame: Frame
    type: str
    target: str | None = None
    # Pointers
    x: Number | None = None
    y: Number | None = None
    box: tuple[Number, ...] | None = None
    button: int | None = None
    buttons: int | None = None
    detail: int | None = None
    modifiers: tuple[str, ...] | None = None
    movement: tuple[Number, Number] | None = None
    related: str | None = None
    pointer: int | None = None
    device: str | None = None
    offset: tuple[Number, Number] | None = None
    secondary: bool | None = None
    pressure: Number | None = None
    delta: tuple[Number, ...] | None = None
    touches: tuple[Touch, ...] | None = None
    # Keys and fields
    key: str | None = None
    code: str | None = None
    key_code: int | None = None
    location: int | None = None
    repeat: bool | None = None
    data: str | None = None
    input_type: str | None = None
    value: str | None = None
    values: tuple[Number | None, ...] | None = None
    axes: tuple[Number, ...] | None = None
    # The window and the network
    hidden: bool | None = None
    url: str | None = None
    method: str | None = None
    nth: int | None = None
    status: int | None = None
    late: bool | None = None
    headers: dict[str, str] | None = None
    cookies: tuple[str, ...] | None = None
    base64: str | None = None

    def __post_init__(self) -> None:
        if self.type not in EVENT_TYPES:
            raise ValueError(f"{self.type!r} is not a type of event")
        if self.type in ("navigate", "popstate"):
            check_page("url", self.url)
        if self.type == "resize":
            _check_size(self.values or ())
        if self.type == "random":
            _check_jumps(self.values or ())
        if self.type in ("fault", "check"):
            check_fault(self.type, self.key, self.values or ())


class End(Struct, forbid_unknown_fields=True, tag_field="type", tag="end"):
    """The last line. A file without it was cut short."""

    frames: Frame


class Trace(Struct):
    header: Header
    events: list[Event]
    frames: int
