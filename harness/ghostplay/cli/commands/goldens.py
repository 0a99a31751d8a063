"""`goldens`."""

from pathlib import Path

import click

from ghostplay.cli import flags


@click.command()
@flags.names
@flags.tags
@click.option("--prune", is_flag=True, help="Delete the orphans. A trace is never deleted.")
@flags.config
def goldens(names: tuple[str, ...], tags: tuple[str, ...], prune: bool, config_path: Path | None) -> None:
    """List the goldens, and those that nothing uses any more."""
    from ghostplay.config.file import load_config
    from ghostplay.goldens.upkeep import Inventory, config_orphans, take_inventory
    from ghostplay.replay.recordings import find_recordings
    from ghostplay.reports.grouping import printable

    config = load_config(config_path)
    inventories = [take_inventory(config, recording.folder) for recording in find_recordings(config, names, tags)]
    if (
        not names
        and not tags
        and (unused := list(config_orphans(config, [inventory.name for inventory in inventories])))
    ):
        inventories.append(Inventory(config.path.name, "has tables to take out by hand", unused))
    width = max(len(inventory.name) for inventory in inventories)
    for inventory in inventories:
        click.echo(printable(f"{inventory.name:{width}}  {inventory.summary}"))
        for remark in inventory.remarks:
            click.echo(printable(f"  {remark}"))
        for orphan in inventory.orphans:
            if prune and orphan.remove:
                orphan.remove()
            click.echo(printable(f"  {'pruned' if prune and orphan.remove else 'orphan'}: {orphan.description}"))
    if not prune and any(orphan.remove for inventory in inventories for orphan in inventory.orphans):
        click.echo("`ghostplay goldens --prune` deletes the orphans.")
