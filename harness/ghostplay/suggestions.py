"""Helps with a misspelt name, wherever one is refused."""

import difflib
from collections.abc import Iterable


def did_you_mean(name: str, known: Iterable[str], otherwise: str = "", cutoff: float = 0.6) -> str:
    """A sentence with the nearest of the known names, or `otherwise` if none is near."""
    nearest = difflib.get_close_matches(name, list(known), 1, cutoff)
    return f"Did you mean `{nearest[0]}`?" if nearest else otherwise
