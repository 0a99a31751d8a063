"""Where a recording is written while it is played. One that it replaces is set aside when the play has ended."""

import shutil
from pathlib import Path
from typing import Self

from ghostplay import files
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.replay.recordings import Recording, new_recording, replaced_folder, unused


class PendingRecording:
    def __init__(self, config: Config, name: str, force: bool = False) -> None:
        self.recording = self.written = new_recording(config, name)
        self._replaced = replaced_folder(config)
        folder = self.recording.folder
        if not folder.exists() or (folder.is_dir() and all(map(files.is_draft, folder.iterdir()))):
            return
        if not (self.recording.trace_path.is_file() or (folder / "golden.json").is_file()):
            raise BadInput(f"{folder} exists already, and is not a recording. Choose another name.")
        if not force:
            raise BadInput(
                f"{folder} exists already. Choose another name, or replace it with `ghostplay record --force`."
            )
        self.written = Recording(unused(folder.with_name(f"{name}-new")))

    @classmethod
    def replacing(cls, config: Config, old: Recording) -> Self:
        if old.folder.resolve() != (config.paths.recordings / old.name).resolve():
            raise BadInput(f"{old.folder} is not one of the recordings. Copy it into {config.paths.recordings} first.")
        return cls(config, old.name, force=True)

    def discard(self) -> None:
        shutil.rmtree(self.written.folder, ignore_errors=True)

    def keep(self) -> Path | None:
        """Returns where the old recording went. A browser that crashes looks just like one that was closed."""
        if self.written == self.recording:
            return None
        folder, aside = self.recording.folder.resolve(), unused(self._replaced / self.recording.name)
        try:
            aside.parent.mkdir(parents=True, exist_ok=True)
            _move(folder, aside)
            try:
                _move(self.written.folder, folder)
            except OSError:
                _move(aside, folder)
                raise
        except OSError as error:
            where = f" The old recording is kept in {aside}." if aside.exists() else ""
            cause = error.strerror or "a copy failed, as on a full disk"
            raise CouldNotRun(f"{folder} could not be replaced: {cause}.{where}") from error
        self.written = self.recording
        return aside


def _move(source: Path, target: Path) -> None:
    """To another disk a folder is copied, and half a copy would pass for a recording."""
    try:
        shutil.move(source, target)
    except shutil.Error:
        shutil.rmtree(target, ignore_errors=True)
        raise
