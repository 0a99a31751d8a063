"""Which lines and functions of the game's own source the recordings run."""

from ghostplay.coverage.counts import Coverage
from ghostplay.coverage.measuring import measure_coverage

__all__ = ["Coverage", "measure_coverage"]
