"""Takes inventory of the goldens, and finds the orphans: what no recording or row uses any more."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ghostplay.config.schema import Config
from ghostplay.goldens import store
from ghostplay.suggestions import did_you_mean
from ghostplay.trace.file import FILE_NAME as TRACE_NAME


@dataclass
class Orphan:
    description: str
    remove: Callable[[], object] | None = None
    """The config is the user's to edit."""


@dataclass
class Inventory:
    """One recording's goldens."""

    name: str
    summary: str
    orphans: list[Orphan] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def take_inventory(config: Config, folder: Path) -> Inventory:
    inventory = _inventory_of(config, folder)
    tags = config.tags_for(folder.name)
    description = " ".join(config.description_for(folder.name).split())
    inventory.remarks[:0] = filter(None, [description, f"tags: {', '.join(tags)}" * bool(tags)])
    return inventory


def _inventory_of(config: Config, folder: Path) -> Inventory:
    if not (folder / TRACE_NAME).exists():
        return Inventory(
            folder.name, "no trace", [Orphan("goldens whose trace is gone", partial(_remove_goldens, folder))]
        )
    with store.lock(folder):
        goldens = store.read_goldens(folder)
        remove = partial(_remove_strays, folder)
        orphans = [Orphan(f"{path.name}, which no golden names", remove) for path in store.stray_files(folder, goldens)]
        if not goldens:
            return Inventory(folder.name, "no goldens", orphans)
        size = sum((folder / name).stat().st_size for name in [store.FILE_NAME, *goldens.sources])
    golden = goldens.golden
    made_by = ", ".join(dict.fromkeys(f"{entry.row} on {entry.platform}" for entry in golden.rows))
    summary = (
        f"{golden.frames:,} frames, {len(goldens.sources)} screenshots ({len(golden.shared.screenshots)} shared), "
        f"{size / 1000:,.0f} kB, made by {made_by or 'no row'}"
    )
    for row in dict.fromkeys(entry.row for entry in golden.rows if entry.row not in config.rows):
        orphans.append(Orphan(f"the row {row}, which the config lacks", partial(_remove_row, folder, row)))
    remarks = [f"{name} has changed since it was written, and counts as it is now" for name in sorted(goldens.altered)]
    return Inventory(folder.name, summary, orphans, remarks)


def config_orphans(config: Config, names: list[str]) -> Iterator[Orphan]:
    for name in sorted(config.recordings.keys() - names):
        yield Orphan(f"[recordings.{name}] names no recording. {did_you_mean(name, names)}".strip())
    for known in config.known:
        if not any(map(known.covers, names)):
            yield Orphan(f"[[known]] ({known.reason}) covers no recording")
        elif known.row not in config.rows:
            yield Orphan(f"[[known]] ({known.reason}) names {known.row}, which is no row of the config")


def _remove_strays(folder: Path) -> None:
    with store.lock(folder):
        for path in store.stray_files(folder, store.read_goldens(folder)):
            path.unlink()


def _remove_row(folder: Path, row: str) -> None:
    with store.lock(folder):
        if goldens := store.read_goldens(folder):
            goldens.golden.rows = [entry for entry in goldens.golden.rows if entry.row != row]
            store.write_goldens(folder, goldens)


def _remove_goldens(folder: Path) -> None:
    """Whatever else the folder holds is the user's."""
    with store.lock(folder):
        for path in [folder / store.FILE_NAME, *store.stray_files(folder, None)]:
            path.unlink()
        if not any(folder.iterdir()):
            folder.rmdir()
