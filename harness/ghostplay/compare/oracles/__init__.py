"""Each module here is one oracle: it finds where a run differs from what is expected, in one respect."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from ghostplay.compare.difference import Difference, Rules
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import Observation


class Oracle(Protocol):
    RANK: int
    """Within a frame, the lowest is told first, so that a cause comes before its effects."""

    def differences(self, expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]: ...


_MODULES = (cast(Oracle, import_module(f"{__name__}.{module.name}")) for module in pkgutil.iter_modules(__path__))
ORACLES = sorted(_MODULES, key=lambda oracle: oracle.RANK)
