"""What the server writes into each page, for the runtime to read before the game's first script."""

from typing import Literal

from msgspec import Struct

from ghostplay.config.checks import Chaos, Check
from ghostplay.protocol.options import Options
from ghostplay.trace.schema import Event, Header


class NetworkRules(Struct, forbid_unknown_fields=True):
    """The lists of the config's `[network]`, as regular expressions."""

    allow: list[str]
    record: list[str]
    live: list[str]


class Hunt(Struct, forbid_unknown_fields=True):
    faults: list[Event]
    """The trace's `fault` and `check` lines."""
    check: Check
    chaos: Chaos


class Boot(Struct, forbid_unknown_fields=True, kw_only=True):
    id: str
    """Names one run, across its reloads."""
    token: str
    mode: Literal["record", "replay"]
    header: Header
    options: Options
    state: str | None
    """The config's expression."""
    invariants: dict[str, str]
    frames: int
    """The length of the trace."""
    hunt: Hunt
    network: NetworkRules
    keep_secrets: bool
    readings: list[Event]
    """The lines that answer the game when it asks, which may be before the page has fetched the rest."""
    cookies: list[str]
    """Set-Cookie lines from the game's server that scripts may see."""
    first_cookies: dict[str, str]
    home: str | None = None
    """Only in a packed copy, which has no server: the path of the game's folder on its host."""
