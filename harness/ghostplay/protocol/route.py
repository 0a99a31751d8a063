"""What a run can be asked about its route: the code that it reaches, what it presses, and who draws random numbers."""

from typing import Literal

from msgspec import Struct


class Block(Struct, frozen=True):
    """A function or a branch of the game's code. Its key is made from what a minifier leaves alone."""

    kind: Literal["function", "branch", "library"]
    name: str
    """That of the function which holds it."""
    copies: int = 1
    """How many blocks have this key."""


class Caller(Struct, frozen=True):
    """A place from which random numbers are drawn."""

    stack: str
    """It means nothing in another build."""
    words: list[list[int]]
    """For each call in the stack, digests of the words around it, the nearest first."""


Draw = tuple[int, int, int]
"""One call for random numbers: its caller's index, its position in the stream, and how many words it takes."""


class Steering(Struct, forbid_unknown_fields=True, frozen=True):
    """Gives each caller the random numbers that it had in another build."""

    callers: dict[str, int]
    """Each known stack's queue."""
    queues: list[list[int]]
    """Positions in the stream."""
    spare: int
    """Where the numbers for all other draws begin."""


class Landmark(Struct, forbid_unknown_fields=True, frozen=True):
    """What a gesture was aimed at, in a form that can be looked for in another build."""

    frame: int
    target: str
    traits: dict[str, str]
    """Of the element, such as its text and size."""
    patch: str
    """The canvases around the pointer, as small RGB pixels in base 64."""


class Spot(Struct, forbid_unknown_fields=True, frozen=True):
    """Where a gesture begins. The page describes it just before that frame, or looks there for what is `sought`."""

    frame: int
    target: str
    point: tuple[float, float] | None = None
    box: tuple[float, ...] | None = None
    sought: Landmark | None = None


class Find(Struct, forbid_unknown_fields=True, frozen=True):
    """Where the landmark of a spot may be today: on the element `now`, or further by `shift`. The best come first."""

    frame: int
    target: str
    now: str
    shift: tuple[int, int]
    likeness: float
