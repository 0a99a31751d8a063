"""Play a browser game once, then replay it in Chromium, Firefox and WebKit against goldens."""

from importlib import import_module
from typing import TYPE_CHECKING

from ghostplay.errors import BadInput, CouldNotRun, GhostplayError, NotProven

if TYPE_CHECKING:
    from ghostplay.compare.result import Result
    from ghostplay.compat import Compatibility
    from ghostplay.coverage import Coverage
    from ghostplay.hunt.finding import Finding, Hunt
    from ghostplay.profile import Profile
    from ghostplay.project import Project
    from ghostplay.recorder import Author
    from ghostplay.repair import Repair
    from ghostplay.replay.playback import Playback

__all__ = [
    "Author",
    "BadInput",
    "Compatibility",
    "CouldNotRun",
    "Coverage",
    "Finding",
    "GhostplayError",
    "Hunt",
    "NotProven",
    "Playback",
    "Profile",
    "Project",
    "Repair",
    "Result",
]

# pytest imports this package in every project, so the rest is imported only when it is used.
_HOMES = {
    "Author": "recorder",
    "Compatibility": "compat",
    "Coverage": "coverage",
    "Finding": "hunt.finding",
    "Hunt": "hunt.finding",
    "Profile": "profile",
    "Project": "project",
    "Playback": "replay.playback",
    "Repair": "repair",
    "Result": "compare.result",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ghostplay' has no attribute {name!r}")
    return getattr(import_module(f"ghostplay.{_HOMES[name]}"), name)
