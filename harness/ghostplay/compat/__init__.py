"""Compares the rows with each other, to tell where a player on one would see or hear something else."""

from ghostplay.compat.comparing import compare_rows
from ghostplay.compat.result import Compatibility

__all__ = ["Compatibility", "compare_rows"]
