"""Keeps credentials out of a trace. The page masks password fields itself; this masks all the rest."""

from ghostplay.trace.secrets.rule import SHORTEST, is_secret_cookie
from ghostplay.trace.secrets.scrubber import Scrubber

__all__ = ["SHORTEST", "Scrubber", "is_secret_cookie"]
