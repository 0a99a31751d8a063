"""What the server and `server/bare.js` say to each other when a game is loaded without the runtime."""

from msgspec import Struct

from ghostplay.trace.schema import Storage


class BareSettings(Struct, forbid_unknown_fields=True):
    storage: Storage | None
    """Only the first page is given it."""
    imports: list[str]
    """The paths of modules that the page is to try to load."""


class Thrown(Struct, forbid_unknown_fields=True, frozen=True):
    name: str
    message: str


class Surroundings(Struct, forbid_unknown_fields=True):
    """What the browser has by itself, where a replay has the trace's or the row's."""

    locale: str
    timezone: str
    touch: bool


class BareReport(Struct, forbid_unknown_fields=True):
    """One message from the reporter."""

    error: Thrown | None = None
    failed: str | None = None
    frames: int = 0
    """Real frames since it last said."""
    surroundings: Surroundings | None = None
