"""A recording is a folder with a trace and its goldens."""

import itertools
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.suggestions import did_you_mean
from ghostplay.trace.file import FILE_NAME, read_trace
from ghostplay.trace.schema import Trace

# What some common file system refuses, so that a recording can be checked out anywhere.
_UNFIT_NAMES = {
    r"^\Z": "it is empty",
    r"^[.\s-]": "it begins with a dot, a dash or a space",
    r"[.\s]\Z": "it ends with a dot or a space",
    r'[/\\:*?"<>|\x00-\x1f]': 'it has one of / \\ : * ? " < > | or a control character',
    r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|\Z)": "Windows keeps that name for a device",
}
_NAME_BYTES = 200


@dataclass(frozen=True)
class Recording:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def trace_path(self) -> Path:
        return self.folder / FILE_NAME

    @cached_property
    def trace(self) -> Trace:
        return read_trace(self.trace_path)


def with_traces_read(recordings: list[Recording]) -> list[Recording]:
    """So that a bad file is told before any browser starts."""
    for recording in recordings:
        _ = recording.trace
    return recordings


def new_recording(config: Config, name: str) -> Recording:
    causes = [cause for pattern, cause in _UNFIT_NAMES.items() if re.search(pattern, name)]
    if len(name.encode(errors="replace")) > _NAME_BYTES:
        causes.append(f"it is longer than {_NAME_BYTES} bytes")
    if causes:
        raise BadInput(f"{name!r} cannot name a recording: {causes[0]}. Use a folder's name, such as `first-level`.")
    return Recording(config.paths.recordings / name)


def replaced_folder(config: Config) -> Path:
    """Where a recording or a trace is kept when another takes its place."""
    return config.paths.results / "replaced"


def unused(path: Path) -> Path:
    numbered = (path.with_name(f"{path.name}{number or ''}") for number in itertools.count())
    return next(other for other in numbered if not other.exists())


Names = str | Sequence[str | Recording]


def all_recordings(config: Config) -> dict[str, Recording]:
    """A folder that has lost its trace is listed too, so that it fails instead of dropping out of the suite."""
    root = config.paths.recordings
    try:
        folders = [folder for folder in sorted(root.iterdir()) if is_recording(folder)] if root.exists() else []
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}. The recordings there cannot be read.") from error
    return {folder.name: Recording(folder) for folder in folders}


def is_recording(folder: Path) -> bool:
    return not folder.name.startswith(".") and any((folder / name).exists() for name in (FILE_NAME, "golden.json"))


def find_recordings(config: Config, names: Names = (), tags: Sequence[str] = ()) -> list[Recording]:
    """Those named, or all; with `tags`, only those among them that have one.

    A name may also be a pattern with `*` or `?`, or the path of a recording's folder, wherever it is.
    """
    found = _by_names(config, names)
    if not tags:
        return found
    tags = [tags] if isinstance(tags, str) else tags
    check_tags(tags, [config])
    if tagged := [recording for recording in found if has_tag(config, recording, tags)]:
        return tagged
    raise BadInput(f"None of the named recordings has the tag {' or '.join(map(repr, tags))}.")


def has_tag(config: Config, recording: Recording, tags: Iterable[str]) -> bool:
    return not set(tags).isdisjoint(config.tags_for(recording.name))


def check_tags(tags: Iterable[str], configs: Iterable[Config]) -> None:
    """A misspelt tag would quietly leave its recordings out of a run."""
    known = sorted({tag for config in configs for name in all_recordings(config) for tag in config.tags_for(name)})
    for tag in (tag for tag in tags if tag not in known):
        advice = f"The tags are {', '.join(known)}." if known else "Set `tags` in the config's [recordings.NAME]."
        raise BadInput(f"No recording has the tag {tag!r}. {did_you_mean(tag, known, advice)}")


def _by_names(config: Config, names: Names) -> list[Recording]:
    root = config.paths.recordings
    if not names:
        if known := all_recordings(config):
            return list(known.values())
        raise BadInput(f"There are no recordings in {root}. Make one with `ghostplay record NAME`.")
    found: dict[str, Recording] = {}
    for name in [names] if isinstance(names, str) else names:
        for recording in [name] if isinstance(name, Recording) else _matching(config, name) or [_named(config, name)]:
            first = found.setdefault(recording.name, recording)
            if first.folder.resolve() != recording.folder.resolve():
                raise BadInput(f"{first.folder} and {recording.folder} have one name. Replay them one at a time.")
    return list(found.values())


def _matching(config: Config, pattern: str) -> list[Recording]:
    """No name has `*` or `?` in it."""
    known = all_recordings(config) if re.search(r"[*?]", pattern) else {}
    return [recording for name, recording in known.items() if fnmatchcase(name, pattern)]


def _named(config: Config, name: str) -> Recording:
    root = config.paths.recordings
    # os.path takes a name that is too long or holds a NUL for one that is not there.
    if Path(name).name == name and os.path.isdir(root / name) and is_recording(root / name):  # noqa: PTH112
        return Recording(root / name)
    if name and os.path.exists(name):  # noqa: PTH110
        path = Path(name).resolve()
        if is_recording(folder := path.parent if path.name == FILE_NAME else path):
            return Recording(folder)
    # macOS may spell an accent in a file's name as a character of its own.
    known = {unicodedata.normalize("NFC", other): recording for other, recording in all_recordings(config).items()}
    if recording := known.get(unicodedata.normalize("NFC", name)):
        return recording
    raise BadInput(f"There is no recording {name!r} in {root}. {did_you_mean(name, known)}".strip())
