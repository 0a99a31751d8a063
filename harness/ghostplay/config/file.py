"""Finds and reads `playwright.config`."""

import re
import tomllib
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from ghostplay import files, limits
from ghostplay.config.devices import device_keys
from ghostplay.config.schema import ENGINES, Config, RecordingSettings, Row
from ghostplay.errors import BadInput
from ghostplay.suggestions import did_you_mean

FILE_NAME = "playwright.config"
_NAMED_TABLES = {"rows": Row, "recordings": RecordingSettings}
_FILLED_IN = ("path", "flags")
_HINT = "`ghostplay init DIR_OR_URL` writes a new one."


def find_config(start: Path) -> Path | None:
    """The config in this folder or the nearest one above it."""
    folder = start.absolute()
    return next((path for above in [folder, *folder.parents] if (path := above / FILE_NAME).is_file()), None)


def load_config(path: Path | None = None) -> Config:
    """`path` is the file, or a folder from which to look for it."""
    path = path or Path.cwd()
    found = find_config(path) if path.is_dir() else path.absolute()
    if not found:
        raise BadInput(f"There is no {FILE_NAME} in {path} or above it. `ghostplay init DIR_OR_URL` writes one.")
    text = files.read_text(found, limits.CONFIG_BYTES, _HINT)
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message, line = re.fullmatch(r"(.*?)(?: \(at (?:line (\d+).*|end.*)\))?", str(error), re.DOTALL).groups()  # type: ignore[union-attr]
        raise BadInput(f"{found}, line {line or len(text.splitlines())}: {message}. Mend the TOML there.") from error
    for trail, known in _unknown_keys(tables, inspect.type_info(Config), []):
        raise BadInput(f"{found}, line {_line_of(text, trail)}: {_explain_unknown(trail, known)}")
    _fill_in(tables)
    for name, row in tables["rows"].items() if isinstance(tables.get("rows"), dict) else ():
        try:
            if isinstance(row, dict) and isinstance(row.get("device"), str):
                tables["rows"][name] = device_keys(row["device"]) | row
        except ValueError as error:
            raise BadInput(f"{found}, line {_line_of(text, ['rows', name, 'device'])}: {error}") from error

    def to_path(_: type, value: object) -> Path:
        if not isinstance(value, str):
            raise TypeError("Expected a path in quotes")
        return found.parent / Path(value).expanduser()

    try:
        config = msgspec.convert({**tables, "path": found.name}, Config, dec_hook=to_path)
    except msgspec.ValidationError as error:
        trail, message = _explain_invalid(tables, str(error), to_path)
        raise BadInput(f"{found}, line {_line_of(text, trail)}: {message}. See docs/config.md.") from error
    config.paths.recordings = found.parent / config.paths.recordings
    config.paths.results = found.parent / config.paths.results
    return config


def _fill_in(tables: dict[str, Any]) -> None:
    """A row named after an engine need not repeat it, and a recording's table starts from `compare`."""
    rows, recordings, compare = (tables.get(name) for name in ("rows", "recordings", "compare"))
    if rows == {}:
        del tables["rows"]
    for name, row in rows.items() if isinstance(rows, dict) else ():
        if name in ENGINES and isinstance(row, dict):
            row.setdefault("engine", name)
    for name, table in recordings.items() if isinstance(recordings, dict) and isinstance(compare, dict) else ():
        if isinstance(table, dict):
            recordings[name] = {**compare, **table}  # type: ignore[index,dict-item]


def _unknown_keys(value: object, kind: inspect.Type, trail: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    if isinstance(kind, inspect.UnionType):
        for choice in kind.types:
            yield from _unknown_keys(value, choice, trail)
    elif isinstance(value, list) and isinstance(kind, inspect.ListType):
        for item in value:
            yield from _unknown_keys(item, kind.item_type, trail)
    elif isinstance(value, dict) and isinstance(kind, inspect.DictType):
        for key, item in value.items():
            yield from _unknown_keys(item, kind.value_type, [*trail, key])
    elif isinstance(value, dict) and isinstance(kind, inspect.StructType):
        fields = {field.encode_name: field.type for field in kind.fields if trail or field.name not in _FILLED_IN}
        for key, item in value.items():
            if key in fields:
                yield from _unknown_keys(item, fields[key], [*trail, key])
            else:
                yield [*trail, key], list(fields)


def _explain_unknown(trail: list[str], known: list[str]) -> str:
    *table, key = trail
    others = f"The keys there are {', '.join(known)}. If it is from a newer Ghostplay, upgrade."
    advice = did_you_mean(key, known, others)
    if table == ["compare"] and key in RecordingSettings.__struct_fields__:
        advice = "It belongs to one recording, so put it in [recordings.NAME]."
    return f"unknown key `{key}`{' in [' + '.'.join(table) + ']' if table else ''}. {advice}"


def _explain_invalid(tables: dict[str, Any], error: str, hook: Callable[[type, Any], Any]) -> tuple[list[str], str]:
    message, _, place = error.partition(" - at ")
    trail = re.findall(r"\w+", place)
    if "[...]" in place and trail[0] in _NAMED_TABLES:
        # The error leaves out the table's name.
        for name, table in tables[trail[0]].items():
            try:
                msgspec.convert(table, _NAMED_TABLES[trail[0]], dec_hook=hook)
            except msgspec.ValidationError:
                trail.insert(1, name)
                break
    message = message.replace("Expected `str` matching regex '\\\\S'", "Expected text that is not blank")
    advice = f" (the engines are {', '.join(ENGINES)})" * (trail[-1:] == ["engine"])
    return trail, message + f" in `{'.'.join(trail)}`" * bool(trail) + advice


def _line_of(text: str, trail: list[str]) -> int:
    """The TOML reader keeps no positions, so each key is looked for after the one before it."""
    position = 0
    for key, following in pairwise([*trail, ""]):
        places = re.compile(rf"""^[^#\n]*?(?<![\w-]){re.escape(key)}["']?\s*[]=.]""", re.M).finditer(text, position)
        # A number picks one of an array of tables.
        skipped = int(following) if key == "known" and following.isdecimal() else 0
        if found := next(islice(places, skipped, None), None) if not key.isdecimal() else None:
            position = found.start()
    return text.count("\n", 0, position) + 1
