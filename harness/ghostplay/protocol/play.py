"""The file that a packed copy of a game gives its player to send."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ghostplay.trace.schema import Event, Header

_Word = Annotated[int, Meta(ge=0, lt=2**32)]


class Play(Struct, forbid_unknown_fields=True):
    ghostplay_play: Literal[1]
    """The version of this format."""
    header: Header
    browser: str
    """The player's user agent."""
    remark: str
    events: list[Event]
    states: list[_Word]
    """The digests of the live run, to which its replays are held."""
    random_calls: list[_Word]
    untamed: list[str]
