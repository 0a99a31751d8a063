"""Lets any browser on the network join the matrix, and record."""

from pathlib import Path

from ghostplay.interactive.connection import Say
from ghostplay.interactive.devices.device import Device
from ghostplay.interactive.devices.matrix import Matrix
from ghostplay.interactive.server import InteractiveServer
from ghostplay.project import Project

__all__ = ["Matrix", "open_devices"]


def open_devices(project: Project, matrix: Matrix, say: Say, host: str, port: int = 0) -> InteractiveServer:
    """Each browser that opens the result's `url` puts its results into `matrix`, until the server is closed."""
    return InteractiveServer(
        project.config, Path(__file__).parent, lambda worker: Device(project, worker, say, matrix), host, port
    )
