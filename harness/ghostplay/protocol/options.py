"""How one run goes, beyond what its trace says. The runtime reads these as `options`."""

from msgspec import Struct

from ghostplay.config.checks import TextGoal
from ghostplay.protocol.inspection import Inspection
from ghostplay.protocol.route import Spot, Steering

Plan = dict[str, list[tuple[int, int]]]
"""For each surface, the first and last frame of each span whose painting is left out. `*` is any surface.

`paths`, with no spans, keeps the calls that make a path.
"""


class Options(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    checkpoints: tuple[int, ...] = ()
    """Frames whose whole state and drawing calls are reported."""
    skip: Plan = {}
    pictures: bool = False
    """Take a digest of what each frame shows. It is slow, and needs all painting."""
    presses: bool = True
    """Check that a player could make each press. It forces a layout."""
    exact: bool = False
    """Wait after each frame for its rejections, which otherwise are heard a few frames late."""
    native: bool = False
    """Use the engine's own Math and sort, whatever the trace says."""
    trusted: bool = False
    """Send input through the driver instead of making events in the page."""
    controls: bool = False
    """Show the recorder's bar."""
    hunting: bool = False
    """Aim invented pointers, and notice a press on what is hidden."""
    features: bool = False
    """Report where in the game's states the run has been."""
    save_ms: int = 200
    """How often a recording sends what was played."""
    stepped: bool = False
    """A recording runs only as far as it is told, as a replay does."""
    takeover: bool = False
    """A recording begins as a replay, which lasts until the command to take over."""
    goals: tuple[str | TextGoal, ...] = ()
    route: bool = False
    """Report the texts that the game ends on."""
    probes: bool = False
    """Put probes into the scripts. Report when each block begins to run, and who draws random numbers."""
    compat: bool = False
    """Use the engine's own codecs. Report what it lacks, and the texts of each screenshot."""
    plain_font: str = ""
    """A CSS declaration for all text. Text then has the same shape on every engine, and in SVG images too."""
    spots: tuple[Spot, ...] = ()
    steering: Steering | None = None
    inspection: Inspection | None = None
    timed_frames: int = 30
    """The game's own time is reported as a mean over this many frames."""
    # A worker fills these in from its row.
    viewport: tuple[int, int] | None = None
    scale: float | None = None
    user_agent: str | None = None
    display_rate: int | None = None
