"""The Python API, on which the CLI and the pytest plugin stand."""

from ghostplay.project.core import CellKey
from ghostplay.project.hunting import Hunting
from ghostplay.project.measuring import Measuring
from ghostplay.project.recording import Recordings
from ghostplay.project.replaying import Replaying

__all__ = ["CellKey", "Project"]


class Project(Replaying, Recordings, Measuring, Hunting):
    """A game, its recordings and its rows. Browsers start when first needed, and stay until it is closed."""
