"""Keeps credentials out of a trace. The page masks password fields itself; this masks all the rest."""

from ghostplay.trace.secrets.outgoing import OutgoingMasks
from ghostplay.trace.secrets.rule import SHORTEST, is_secret_cookie
from ghostplay.trace.secrets.scrubber import Scrubber

__all__ = ["SHORTEST", "OutgoingMasks", "Scrubber", "is_secret_cookie"]
