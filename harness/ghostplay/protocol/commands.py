"""What the server answers to a batch. A page that has paused waits for one of these."""

from typing import Literal

from msgspec import Struct

from ghostplay.trace.schema import Event


class _Command(Struct, forbid_unknown_fields=True, tag_field="do"):
    pass


class Run(_Command, tag="run"):
    """Run to the end of frame `to`. The page answers with `reached`."""

    to: int
    screenshot: bool
    """Wait for all that a screenshot should show."""
    present: Literal["nothing", "webgl", "everything"]
    """Which drawing must have reached the window by then."""
    early: bool = False
    """Answer first, and send what was seen on the way while the screenshot is being taken."""
    until: str | None = None
    """A JavaScript expression. The run stops sooner, as soon as that is true."""
    events: list[Event] = []
    """For a stepped recording: input that no driver can send, for the next frame."""


class Evaluate(_Command, tag="evaluate"):
    """The page answers with `evaluated`."""

    expression: str


class TakeOver(_Command, tag="take over"):
    """Go on as a recording, with these events before any of the person's."""

    events: list[Event]


class GoOn(_Command, tag="go on"):
    """The driver has done the `resize` or the `gesture` that the page asked for."""


class Wait(_Command, tag="wait"):
    """There is nothing new. A page that has paused asks again."""


class Stop(_Command, tag="stop"):
    """The run is over."""


Command = Run | Evaluate | TakeOver | GoOn | Wait | Stop
