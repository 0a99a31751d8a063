"""What the viewer's page and a device's page ask of the server."""

from typing import Literal

from msgspec import Struct

from ghostplay.trace.schema import Scale, Viewport


class PageAction(Struct, forbid_unknown_fields=True):
    """What a page asks for. Each kind uses a few of the fields."""

    do: Literal["seek", "step", "skip", "toggle", "speed", "record", "go", "stop", "open", "replay", "refresh", "leave"]
    frames: int = 0
    speed: float = 1
    name: str = ""
    viewport: Viewport | None = None
    scale: Scale = 1
    touch: bool = False
