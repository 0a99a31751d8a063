"""Shows a replay in the user's own browser, to play, step through and take over."""

from pathlib import Path

from ghostplay.guests.lobby import Lobby
from ghostplay.guests.visit import Say
from ghostplay.project import Project
from ghostplay.server.addresses import LOOPBACK
from ghostplay.viewer.reel import Reel
from ghostplay.viewer.viewer import Viewer


def open_viewer(
    project: Project, name: str, say: Say, frame: int | None = None, port: int = 0, force: bool = False
) -> Lobby:
    """Serve the viewer at the result's `url`, until it is closed."""
    (recording,) = project.recordings([name])
    reel = Reel(project.config, recording)
    first = reel.opening_frame if frame is None else frame
    return Lobby(
        project.config,
        Path(__file__).parent,
        lambda lane: Viewer(project, lane, say, reel, first, force),
        LOOPBACK,
        port,
    )
