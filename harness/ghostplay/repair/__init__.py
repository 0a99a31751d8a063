"""`repair` edits traces so that they play on today's build as they did. It writes no goldens."""

from ghostplay.repair.mending import Repair, repair

__all__ = ["Repair", "repair"]
