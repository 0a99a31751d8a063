"""Plans which painting a replay may leave out. A plan is kept only if a run with it gave the same screenshots."""

from ghostplay.protocol.observation import Observation
from ghostplay.protocol.options import Plan

# What a game paints as it starts, such as a sprite sheet or a background, it may never paint again.
_FIRST_SKIPPED = 4
# Stands for the current paths of all canvases, which a game may test points against.
_PATHS = "paths"


def plan_shortcut(full: Observation) -> Plan:
    """Each busy surface is painted only in its last few frames before each screenshot."""
    plan: Plan = {}
    start = _FIRST_SKIPPED
    for frame, painted in sorted(full.painted.items()):
        for surface, needed_from in painted.items():
            if needed_from > start and surface not in full.read_back:
                plan.setdefault(surface, []).append((start, needed_from - 1))
        start = max(start, frame + 1)
    return plan | {_PATHS: []} if plan and _PATHS in full.read_back else plan
