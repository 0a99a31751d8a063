"""Measures the game's time and memory over a recording, beside an old build's."""

from ghostplay.profile.measuring import measure_profile
from ghostplay.profile.result import Profile

__all__ = ["Profile", "measure_profile"]
