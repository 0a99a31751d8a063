"""Turns positions in the scripts that were served back into positions in the user's files."""

from ghostplay.messages.observation import Batch


class Positions:
    def __init__(self, files: dict[str, str]) -> None:
        self._files = files

    def restore(self, batch: Batch) -> None:
        """Correct the positions in a batch's stacks."""
