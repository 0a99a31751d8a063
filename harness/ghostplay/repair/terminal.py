"""Shows repairs in the terminal."""

import shlex
from collections import Counter
from pathlib import Path

import msgspec

from ghostplay import files
from ghostplay.config.schema import Config
from ghostplay.repair.mending import Repair, repair_status
from ghostplay.reports.console import Output

_COLOURS = {"repaired": "green", "unchanged": "dim", "failed": "bold red", "error": "bold yellow"}


class RepairTerminal(Output):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self._flags = config.flags

    def expect(self, recordings: int) -> None:
        self._begin_task("Repairing", recordings)

    def hear(self, repair: Repair) -> None:
        self._advance_task()
        self.say(f"{repair.recording}: {repair.outcome} in {repair.seconds:.1f} s", _COLOURS[repair.outcome])
        edits = [f"Ghostplay {'; '.join(repair.edits)}."] * bool(repair.edits)
        for line in [
            *edits,
            repair.message,
            *[f"The old trace is kept in {repair.old_trace}."] * bool(repair.old_trace),
        ]:
            self.say(f"  {line}")

    def finish(self, repairs: list[Repair], json_path: Path | None) -> int:
        """Returns the exit status."""
        self._end_task()
        counts = Counter[str](repair.outcome for repair in repairs)
        self.say("\n" + ", ".join(f"{counts[outcome]} {outcome}" for outcome in _COLOURS if outcome in counts))
        if mended := [repair.recording for repair in repairs if repair.outcome == "repaired"]:
            update = shlex.join(["ghostplay", "replay", *mended, "--update", *self._flags])
            self.say(f"No goldens were written. Make them with `{update}`, and review their diff.")
        if json_path:
            files.replace(json_path, msgspec.json.format(msgspec.json.encode({"repairs": repairs})) + b"\n")
        return repair_status(repairs)
