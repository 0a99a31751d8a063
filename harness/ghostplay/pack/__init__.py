"""A copy of the game that records on any static host, and the plays that come back from it."""

from ghostplay.pack.packing import pack
from ghostplay.pack.plays import REMARK, import_play, read_play

__all__ = ["REMARK", "import_play", "pack", "read_play"]
