"""The HTML report: one file that needs no server and asks for nothing. `page/` draws it from the data made here."""

import base64
import hashlib
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from ghostplay.compare.result import Result
from ghostplay.reports import formatting
from ghostplay.reports.grouping import matrix, tally
from ghostplay.reports.pages import now
from ghostplay.server.bundle import bundle

_PAGE = Path(__file__).parent / "page"
_IMAGE_BYTES = 16 << 20
_KINDS = {b"\x89PN": "png", b"\xff\xd8\xff": "jpeg"}
_PLOT_POINTS = 120
_STATE_LENGTH = 4000


class _Album:
    """Each image once, until the report is as large as still opens quickly."""

    def __init__(self) -> None:
        self.images: list[str] = []
        self._numbers: dict[bytes, int] = {}
        self._by_path: dict[str, int | None] = {}
        self._room = _IMAGE_BYTES

    def number(self, path: str) -> int | None:
        if path not in self._by_path:
            self._by_path[path] = self._add(Path(path))
        return self._by_path[path]

    def _add(self, path: Path) -> int | None:
        try:
            data = path.read_bytes() if path.is_file() and path.stat().st_size <= _IMAGE_BYTES else b""
        except OSError:
            return None
        if data not in self._numbers and data[:3] in _KINDS and len(data) <= self._room:
            self._room -= len(data)
            self._numbers[data] = len(self.images)
            self.images.append(f"data:image/{_KINDS[data[:3]]};base64,{base64.b64encode(data).decode()}")
        return self._numbers.get(data)


def html_report(results: Sequence[Result]) -> bytes:
    album = _Album()
    # Every failure gets its first pictures before any gets its others.
    for pictures in (pictures for result in results for pictures in result.pictures[:1]):
        for path in (pictures.expected, pictures.actual, pictures.diff):
            album.number(path)
    rows, by_recording = matrix(results)
    states: dict[str, int] = {}
    data = {
        "tally": tally(results),
        "made": now(),
        "games": formatting.games(results),
        "rows": [_row(row, [result for result in results if result.browser == row]) for row in rows],
        "recordings": [
            {"name": name, "cells": [_cell(cells[row], album, states) if row in cells else None for row in rows]}
            for name, cells in by_recording.items()
        ],
        "states": list(states),
        "images": album.images,
    }
    script = bundle(_PAGE / "main.js")
    parts = {
        b"DIGEST": base64.b64encode(hashlib.sha256(script).digest()),
        b"STYLE": b"".join(path.read_bytes() for path in sorted(_PAGE.glob("*.css"))),
        b"SCRIPT": script,
        # With no `<` in it, the data cannot end its element.
        b"DATA": msgspec.json.encode(data).replace(b"<", rb"\u003c"),
    }
    pieces = (_PAGE / "report.html").read_bytes().split(b"@@")
    return b"".join(parts[piece] if place % 2 else piece for place, piece in enumerate(pieces))


def _row(name: str, cells: list[Result]) -> dict[str, object]:
    setups = [cell.setup for cell in cells if cell.setup]

    def either(values: Iterable[object]) -> str:
        different = list(dict.fromkeys(map(str, filter(None, values))))
        return ", ".join(different[:2]) + f" and {len(different) - 2} more" * (len(different) > 2)

    def supports(feature: str) -> bool | None:
        return max((value for setup in setups if (value := getattr(setup, feature)) is not None), default=None)

    return {
        "name": name,
        "build": either(cell.build for cell in cells) or either(setup.engine for setup in setups),
        "facts": [
            either(setup.device for setup in setups),
            either(f"{setup.viewport[0]}×{setup.viewport[1]} at {setup.scale:g}x" for setup in setups),
            either(f"{setup.locale} · {setup.timezone} · {setup.display_rate} Hz" for setup in setups),
        ],
        "supports": {"WebGL": supports("webgl"), "touch": supports("touch"), "audio": supports("audio")},
        "tally": tally(cells),
    }


def _cell(result: Result, album: _Album, states: dict[str, int]) -> dict[str, object]:
    diagnosis = result.diagnosis
    state = (
        ""
        if result.final_state is None
        else msgspec.json.format(msgspec.json.encode(result.final_state), indent=0).decode()
    )
    state = state[:_STATE_LENGTH] + "…" * (len(state) > _STATE_LENGTH)
    return {
        "label": formatting.label(result),
        "frame": result.first_bad_frame,
        "frames": result.frames,
        "seconds": result.seconds,
        "digest": result.state_digest,
        "message": result.message,
        "cause": formatting.cause(result),
        "sections": formatting.sections(result),
        "notes": result.notes,
        "commands": [*filter(None, [result.command, diagnosis and diagnosis.view_command])],
        "next": result.next_step and [formatting.NEXT_STEPS[result.next_step], result.next_command],
        "other": diagnosis.compared_with if diagnosis else "the golden",
        "sightings": diagnosis.sightings if diagnosis else [],
        "inputs": diagnosis.input_frames if diagnosis else [],
        "pictures": [
            {"frame": p.frame, "path": p.diff, "images": [*map(album.number, (p.expected, p.actual, p.diff))]}
            for p in result.pictures
        ],
        "film": [
            {"frame": shot.frame, "image": album.number(shot.path)} for shot in (diagnosis.film if diagnosis else ())
        ],
        "pace": thinned(result.frame_ms),
        "state": states.setdefault(state, len(states)),
    }


def thinned(times: list[float]) -> list[float]:
    """The worst of each stretch, so that no spike is lost."""
    step = max(1, math.ceil(len(times) / _PLOT_POINTS))
    return [max(times[start : start + step]) for start in range(0, len(times), step)]
