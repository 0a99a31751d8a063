"""The two ways in which Ghostplay refuses, each with its exit status."""


class GhostplayError(Exception):
    """Something that the user can mend. The message says what happened, and the hint."""

    exit_status = 3


class BadInput(GhostplayError):
    """Bad usage or a bad file."""

    exit_status = 2


class CouldNotRun(GhostplayError):
    """A browser, the game or its server did not do its part."""


class NotProven(GhostplayError):
    """A recording that a script has authored does not replay as it was played."""

    exit_status = 1
