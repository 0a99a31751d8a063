"""Reads the files that people keep in version control, and replaces them whole or not at all."""

import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ghostplay.errors import BadInput, CouldNotRun

_DRAFT = ".draft"
_LFS_POINTER = b"version https://git-lfs"
_MERGE_MARKER = re.compile(r"^<{7}( |\r?$)", re.MULTILINE)


def read_bytes(path: Path, limit: int, hint: str) -> bytes:
    """`hint` says how to get a good file again."""
    try:
        found = path.stat()
        # A pipe or a device, which a link may lead to, has no size and perhaps no end.
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path}: this is not a regular file. {hint}")
        if found.st_size > limit:
            raise BadInput(f"{path}: the file is larger than the limit of {limit >> 20} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. {hint}") from error
    if data.startswith(_LFS_POINTER):
        raise BadInput(f"{path}, line 1: this is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    return data


def read_text(path: Path, limit: int, hint: str) -> str:
    data = read_bytes(path, limit, hint)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8. {hint}") from error
    if not text or text.isspace():
        raise BadInput(f"{path}, line 1: the file is empty. {hint}")
    if "<<<<<<<" in text and (marker := _MERGE_MARKER.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise BadInput(f"{path}, line {line}: a merge left its conflict markers here. Keep one side. {hint}")
    return text


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the file in an error of the system's."""
    try:
        yield
    except OSError as error:
        raise CouldNotRun(f"{path} could not be written: {error.strerror}.") from error


def replace(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the old file or the new one."""
    with _drafted(path, data) as draft:
        draft.replace(path)


def holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def replace_if_changed(path: Path, data: bytes) -> None:
    if not holds(path, data):
        replace(path, data)


def create(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves no file or a whole one. A file that is there already is an error."""
    with _drafted(path, data) as draft:
        try:
            path.hardlink_to(draft)
        except OSError:
            # Some file systems have no links, which alone refuse a taken name in the same step.
            if path.exists():
                raise
            draft.rename(path)


def is_draft(path: Path) -> bool:
    """Whether a write that was killed left it."""
    return path.name.startswith(".") and path.suffix == _DRAFT


@contextmanager
def _drafted(path: Path, data: bytes) -> Iterator[Path]:
    draft = path.with_name(f".{secrets.token_hex(4)}{_DRAFT}")
    with writing(path):
        is_new_folder = not path.parent.exists()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()
            if is_new_folder and not path.exists():
                with suppress(OSError):
                    path.parent.rmdir()


def cache_folder() -> Path:
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}.get(sys.platform) or "~/.cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or usual).expanduser() / "ghostplay"
