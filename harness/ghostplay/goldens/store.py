"""Reads and replaces a recording's goldens: `golden.json`, and the screenshots that it names.

Screenshots are named by their content, so new ones never disturb the old set. Replacing `golden.json` switches sets.
"""

import hashlib
import json
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ghostplay import files, limits
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.images import check_png
from ghostplay.goldens.schema import VERSION, Golden, RowGolden, VisualGolden, inflate, unpack_facts, unpack_words

FILE_NAME = "golden.json"
_IMAGE_NAME = re.compile(r"frame-\d+-[0-9a-f]{10}\.png")
_HINT = "Restore it from version control, or make it anew with `ghostplay replay --update`."


@dataclass
class Goldens:
    golden: Golden
    images: dict[str, bytes]

    def add_image(self, frame: int, png: bytes) -> str:
        name = f"frame-{frame}-{hashlib.sha256(png).hexdigest()[:10]}.png"
        self.images[name] = png
        return name


def image_names(golden: Golden) -> set[str]:
    return {name for visual in [golden.shared, *golden.rows] for name in visual.screenshots.values()}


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
    try:
        return _read(folder)
    except BadInput:
        # An update may have swept away the screenshots of the set that was being read.
        with lock(folder):
            return _read(folder)


def _read(folder: Path) -> Goldens | None:
    path = folder / FILE_NAME
    if not path.exists():
        return None
    golden = _parse(path, files.read_text(path, limits.GOLDEN_BYTES, _HINT))
    images = {name: files.read_bytes(folder / name, limits.GOLDEN_BYTES, _HINT) for name in image_names(golden)}
    for name, png in images.items():
        if problem := check_png(png):
            raise BadInput(f"{folder / name}: {problem}. {_HINT}")
    return Goldens(golden, images)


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
            if not _IMAGE_NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not the name of a screenshot")

    def check_series(entry: RowGolden) -> None:
        for key in set(entry.series.values()) - golden.series.keys():
            raise ValueError(f"`series` has no {key!r}")

    yield "states", lambda: covers(golden.states)
    yield "draws", lambda: covers(golden.random_calls)
    yield "checkpoints", lambda: inflate(golden.checkpoints)
    yield "series", lambda: [*map(covers, golden.series.values())]
    yield "rows", lambda: [*map(check_series, golden.rows)]
    yield "shared", lambda: check_visual(golden.shared)
    yield "rows", lambda: [*map(check_visual, golden.rows)]


def stray_files(folder: Path, golden: Golden | None) -> list[Path]:
    """Screenshots that the golden does not name, and what a killed update left."""
    names = image_names(golden) if golden else set()
    ours = (path for path in folder.iterdir() if _IMAGE_NAME.fullmatch(path.name) or path.match(".*.draft"))
    return sorted(path for path in ours if path.name not in names)


def write_goldens(folder: Path, goldens: Goldens) -> None:
    contents = {name: goldens.images[name] for name in image_names(goldens.golden)}
    contents[FILE_NAME] = _format(goldens.golden)
    with lock(folder):
        added = [folder / name for name in contents if not (folder / name).exists()]
        try:
            for name, data in contents.items():
                if folder / name in added or (folder / name).read_bytes() != data:
                    files.replace(folder / name, data)
        except CouldNotRun:
            for path in filter(Path.exists, added):
                path.unlink()
            raise
        for path in stray_files(folder, goldens.golden):
            path.unlink()


def _format(golden: Golden) -> bytes:
    """A line for each member and each row keeps a diff short."""
    encode = msgspec.json.encode
    members = {field.encode_name: encode(getattr(golden, field.name)) for field in msgspec.structs.fields(golden)}
    members["rows"] = b"[\n%s]" % b",\n".join(map(encode, golden.rows))
    return b"{%s}\n" % b",\n".join(b'"%s": %s' % (name.encode(), value) for name, value in members.items())
