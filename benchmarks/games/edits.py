"""The edits of which a commit is made. One that no longer applies raises, so that no commit is empty unnoticed."""

import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

Edit = Callable[[Path], object]
"""Changes the copy of a game in a folder."""
Commits = dict[str, list[Edit]]


def replace(file: str, old: str, new: str, times: int = 1) -> Edit:
    def edit(folder: Path) -> None:
        text = (folder / file).read_text(encoding="utf-8")
        if text.count(old) != times:
            raise ValueError(f"{file} has {old!r} {text.count(old)} times, not {times}")
        (folder / file).write_text(text.replace(old, new), encoding="utf-8")

    return edit


def insert_after(file: str, old: str, more: str) -> Edit:
    return replace(file, old, old + more)


def create(file: str, text: str) -> Edit:
    return lambda folder: (folder / file).write_text(text, encoding="utf-8")


def move(old: str, new: str) -> Edit:
    return lambda folder: (folder / old).rename(folder / new)


def copy(old: str, new: str) -> Edit:
    return lambda folder: shutil.copyfile(folder / old, folder / new)


def delete(file: str) -> Edit:
    return lambda folder: (folder / file).unlink()


def repack_images(folder: Path) -> None:
    """Other bytes for the same pixels."""
    note = PngInfo()
    note.add_text("Software", "another packer")
    for path in folder.rglob("*.png"):
        with Image.open(path) as image:
            pixels = image.copy()
        pixels.save(path, compress_level=1, pnginfo=note)


def tag_sounds(folder: Path) -> None:
    """Other bytes for the same samples: each file gets a chunk that names its editor."""
    for path in folder.rglob("*.wav"):
        body = path.read_bytes()[8:] + b"LIST\x14\0\0\0INFOISFT\x08\0\0\0editor\0\0"
        path.write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
