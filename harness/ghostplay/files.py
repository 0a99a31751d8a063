"""Reads the files that people keep in version control, and replaces them whole or not at all."""

import os
import re
import secrets
import stat
from pathlib import Path

from ghostplay.errors import BadInput, CouldNotRun

_LFS_POINTER = b"version https://git-lfs"
_MERGE_MARKER = re.compile(r"^<{7}( |\r?$)", re.MULTILINE)


def read_bytes(path: Path, limit: int, cure: str) -> bytes:
    """`cure` says how to get a good file again."""
    try:
        found = path.stat()
        # A pipe or a device, which a link may lead to, has no size and perhaps no end.
        if not stat.S_ISREG(found.st_mode):
            raise BadInput(f"{path}: this is not a regular file. {cure}")
        if found.st_size > limit:
            raise BadInput(f"{path}: the file is larger than the limit of {limit >> 20} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. {cure}") from error
    if data.startswith(_LFS_POINTER):
        raise BadInput(f"{path}, line 1: this is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    return data


def read_text(path: Path, limit: int, cure: str) -> str:
    data = read_bytes(path, limit, cure)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8. {cure}") from error
    if not text or text.isspace():
        raise BadInput(f"{path}, line 1: the file is empty. {cure}")
    if "<<<<<<<" in text and (marker := _MERGE_MARKER.search(text)):
        line = text.count("\n", 0, marker.start()) + 1
        raise BadInput(f"{path}, line {line}: a merge left its conflict markers here. Keep one side. {cure}")
    return text


def replace(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the old file or the new one."""
    draft = path.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise CouldNotRun(f"{path} could not be written: {error.strerror}.") from error
