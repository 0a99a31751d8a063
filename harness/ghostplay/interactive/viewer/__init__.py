"""Shows a replay in the user's own browser, to play, step through and take over."""

from pathlib import Path

from ghostplay.interactive.connection import Say
from ghostplay.interactive.server import InteractiveServer
from ghostplay.interactive.viewer.timeline import Timeline
from ghostplay.interactive.viewer.viewer import Viewer
from ghostplay.project import Project
from ghostplay.server.addresses import LOOPBACK


def open_viewer(
    project: Project, name: str, say: Say, frame: int | None = None, port: int = 0, force: bool = False
) -> InteractiveServer:
    """Serve the viewer at the result's `url`, until it is closed."""
    recording = project.recording(name)
    timeline = Timeline(project.config, recording)
    first = timeline.opening_frame if frame is None else frame
    return InteractiveServer(
        project.config,
        Path(__file__).parent,
        lambda worker: Viewer(project, worker, say, timeline, first, force),
        LOOPBACK,
        port,
    )
