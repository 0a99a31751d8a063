"""Reads and replaces a recording's goldens: `golden.json`, and the screenshots that it names.

New screenshots are first written under their hashed names, which never disturbs the old set. Replacing `golden.json`
switches sets, and then they move to their stable names. A reader prefers a hashed file, so every step is a whole set.
"""

import hashlib
import json
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ghostplay import files, limits
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.images import check_png
from ghostplay.goldens.names import ATTRIBUTES, HASHED_NAME, STABLE_NAME, SUMMARY, hashed_name, stable_names
from ghostplay.goldens.schema import VERSION, Golden, RowGolden, VisualGolden, inflate, unpack_facts, unpack_words

FILE_NAME = "golden.json"
_ATTRIBUTES = (
    f"# Ghostplay wrote this file, and will not change it. Review {SUMMARY} and the pictures instead.\n"
    f"{FILE_NAME} linguist-generated -diff -merge\n"
).encode()
_HINT = "Restore it from version control, or make it anew with `ghostplay replay --update`."


@dataclass
class Goldens:
    golden: Golden
    images: dict[str, bytes]
    """By their hashed names."""
    sources: set[str] = field(default_factory=set, compare=False)
    """The files from which the images were read."""
    altered: set[str] = field(default_factory=set, compare=False)
    """Those that an optimiser or a merge has changed. They count as they now are, since that is what people see."""

    def add_image(self, frame: int, png: bytes) -> str:
        name = hashed_name(frame, png)
        self.images[name] = png
        return name


def lock(folder: Path) -> AbstractContextManager[object]:
    """Held while replacing. It lives outside the recording, which is under version control."""
    from filelock import FileLock

    name = hashlib.sha256(bytes(Path.home()) + bytes(folder.resolve().parent)).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"ghostplay-{name}.lock"), is_singleton=True)


class _Versioned(msgspec.Struct):
    version: int


class NewerGolden(BadInput):
    """Unlike a damaged golden, this is not for `--update` to replace."""


def has_goldens(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def read_goldens(folder: Path) -> Goldens | None:
    with suppress(BadInput):
        if not (goldens := _read(folder)) or not goldens.altered:
            return goldens
    # An update may have replaced the screenshots of the set that was being read.
    with lock(folder):
        return _read(folder)


def _read(folder: Path) -> Goldens | None:
    path = folder / FILE_NAME
    if not path.exists():
        return None
    goldens = Goldens(_parse(path, files.read_text(path, limits.GOLDEN_BYTES, _HINT)), {})
    for stable, visual, frame in stable_names(goldens.golden):
        hashed = visual.screenshots[frame]
        source = folder / (hashed if (folder / hashed).exists() else stable)
        hint = _HINT if source.exists() else f"Nor is it there as {hashed}. {_HINT}"
        png = files.read_bytes(source, limits.GOLDEN_BYTES, hint)
        if problem := check_png(png):
            raise BadInput(f"{source}: {problem}. {_HINT}")
        visual.screenshots[frame] = goldens.add_image(frame, png)
        goldens.sources.add(source.name)
        if visual.screenshots[frame] != hashed:
            goldens.altered.add(source.name)
    return goldens


def _parse(path: Path, text: str) -> Golden:
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        if version > VERSION:
            raise NewerGolden(
                f"{path}, line {_line_of(text, 'version')}: the golden has format version {version}, "
                f"and this Ghostplay reads up to {VERSION}. Upgrade Ghostplay."
            )
        golden = msgspec.json.decode(text, type=Golden)
    except (msgspec.MsgspecError, RecursionError) as error:
        line, problem = _locate(text, error)
        raise BadInput(f"{path}, line {line}: {problem}. {_HINT}") from error
    for member, check in _checks(golden):
        try:
            check()
        except (ValueError, zlib.error, msgspec.MsgspecError) as error:
            raise BadInput(
                f"{path}, line {_line_of(text, member)}: `{member}` is damaged ({error}). {_HINT}"
            ) from error
    return golden


def _locate(text: str, error: Exception) -> tuple[int, str]:
    try:
        # The standard reader is the one that knows the line of a fault.
        json.loads(text)
    except json.JSONDecodeError as fault:
        return fault.lineno, f"the file is cut short or damaged ({fault.msg.removesuffix(' starting at')})"
    except (ValueError, RecursionError):
        pass
    member = re.search(r"`\$\.(\w+)", str(error))
    return _line_of(text, member[1]) if member else 1, str(error)


def _line_of(text: str, member: str) -> int:
    found = re.search(rf'^[{{ \t]*"{member}"', text, re.MULTILINE)
    return text.count("\n", 0, found.start() if found else 0) + 1


def _checks(golden: Golden) -> Iterator[tuple[str, Callable[[], object]]]:
    def covers(packed: bytes) -> None:
        if len(unpack_words(packed)) != golden.frames:
            raise ValueError(f"it does not cover {golden.frames} frames")

    def check_visual(visual: VisualGolden) -> None:
        if visual.drawing:
            covers(visual.drawing.digests)
            covers(visual.drawing.counts)
            inflate(visual.drawing.checkpoints)
        for oracle, packed in visual.facts.items():
            unpack_facts(oracle, packed)
        for name in visual.screenshots.values():
            if not HASHED_NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not the name of a screenshot")

    def check_series(entry: RowGolden) -> None:
        for key in set(entry.series.values()) - golden.series.keys():
            raise ValueError(f"`series` has no {key!r}")

    yield "states", lambda: covers(golden.states)
    yield "draws", lambda: covers(golden.random_calls)
    yield "checkpoints", lambda: inflate(golden.checkpoints)
    yield "route", lambda: golden.route and inflate(golden.route)
    yield "series", lambda: [*map(covers, golden.series.values())]
    yield "rows", lambda: [*map(check_series, golden.rows)]
    yield "shared", lambda: check_visual(golden.shared)
    yield "rows", lambda: [*map(check_visual, golden.rows)]


def stray_files(folder: Path, goldens: Goldens | None) -> list[Path]:
    """Screenshots that the goldens do not use, and what a killed update left. With none, all their files."""
    used = {name for name, _, _ in stable_names(goldens.golden)} | goldens.sources if goldens else set()

    def is_ours(path: Path) -> bool:
        if path.name in (SUMMARY, ATTRIBUTES):
            return not goldens and (path.name == SUMMARY or _is_our_attributes(path))
        return bool(HASHED_NAME.fullmatch(path.name) or STABLE_NAME.fullmatch(path.name)) or files.is_draft(path)

    return sorted(path for path in folder.iterdir() if path.name not in used and is_ours(path))


def _is_our_attributes(path: Path) -> bool:
    return any(files.holds(path, _ATTRIBUTES.replace(b"\n", end)) for end in (b"\n", b"\r\n"))


def write_goldens(folder: Path, goldens: Goldens) -> None:
    golden, images = goldens.golden, goldens.images
    with lock(folder):
        hashed = {folder / stable: visual.screenshots[frame] for stable, visual, frame in stable_names(golden)}
        moves = {path: name for path, name in hashed.items() if not files.holds(path, images[name])}
        contents = {folder / name: images[name] for name in moves.values()}
        if not os.path.lexists(folder / ATTRIBUTES):
            contents[folder / ATTRIBUTES] = _ATTRIBUTES
        _switch(contents | {folder / FILE_NAME: _format(golden)})
        # Rows may have the same picture, whose hashed file must last until each has its copy.
        last = {name: path for path, name in moves.items()}
        for path, name in moves.items():
            if path == last[name]:
                with files.writing(path):
                    (folder / name).replace(path)
            else:
                files.replace(path, images[name])
        for path in stray_files(folder, Goldens(golden, images)):
            path.unlink()


def _switch(contents: dict[Path, bytes]) -> None:
    """Writing the last of them is the switch. A failure takes away what was added."""
    added = [path for path in contents if not path.exists()]
    try:
        for path, data in contents.items():
            files.replace_if_changed(path, data)
    except CouldNotRun:
        for path in filter(Path.exists, added):
            path.unlink()
        raise


def _format(golden: Golden) -> bytes:
    """A line for each member and each row keeps a diff short."""
    encode = msgspec.json.encode
    members = {field.encode_name: encode(getattr(golden, field.name)) for field in msgspec.structs.fields(golden)}
    members["rows"] = b"[\n%s]" % b",\n".join(map(encode, golden.rows))
    return b"{%s}\n" % b",\n".join(b'"%s": %s' % (name.encode(), value) for name, value in members.items())
