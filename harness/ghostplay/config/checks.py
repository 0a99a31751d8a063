"""What `playwright.config` asks of a game: goals, and the tables `[check]` and `[chaos]` of `docs/hunting.md`."""

from typing import Annotated

from msgspec import Meta, Struct

NotBlank = Annotated[str, Meta(pattern=r"\S")]


class TextGoal(Struct, frozen=True, forbid_unknown_fields=True):
    """Text that must appear on the screen or on a canvas."""

    text: NotBlank


class Action(Struct, forbid_unknown_fields=True):
    run: str
    when: str = "true"


class Check(Struct, forbid_unknown_fields=True, kw_only=True):
    save: str | None = None
    load: str | None = None
    """Finds what `save` gave in the variable `saved`."""
    save_when: str = "true"
    idempotent: dict[str, str | Action] = {}
    cumulative: dict[str, str | Action] = {}

    def __post_init__(self) -> None:
        if (self.save is None) != (self.load is None):
            raise ValueError("Give both `save` and `load`, or neither")


class Chaos(Struct, forbid_unknown_fields=True, kw_only=True):
    eventually: dict[str, str] = {}
    """What must hold `recovery` seconds after the faults have stopped."""
    recovery: Annotated[float, Meta(gt=0, le=3600)] = 10
    same_at_any_rate: bool | list[str] = False
    """Compare the final state, or only these paths in it, between display rates."""
    tolerance: Annotated[float, Meta(ge=0, le=1)] = 0.02
