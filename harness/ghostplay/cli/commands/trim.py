"""`trim`."""

import shlex
from pathlib import Path

import click

from ghostplay.cli import flags


@click.command()
@click.argument("name")
@click.option("--to", "end", type=int, required=True, metavar="FRAME", help="The last frame to keep, or to take out.")
@click.option("--from", "start", type=int, metavar="FRAME", help="Take out the frames after this one, up to --to.")
@flags.config
def trim(name: str, end: int, start: int | None, config_path: Path | None) -> None:
    """Cut off the end of a recording, or take a stretch out of it.

    With --to alone, the recording ends at that frame. With --from too, the frames between them are taken out, and
    the later input moves up. The old recording is kept among the results.
    """
    from ghostplay.project import Project
    from ghostplay.reports.grouping import printable

    with Project(config_path) as project:
        old = project.recording(name)
        before = old.trace.frames
        trimmed = project.trim(old, end, from_frame=start)
    frames = trimmed.recording.trace.frames
    first, last = (end, before) if start is None else (start, end)
    lines = [f"Took frames {first + 1:,} to {last:,} out of {old.name}, which now has {frames:,}."]
    if frames > before - (last - first):
        lines.append(f"Frame {frames:,} is new: it lets go of what was still held.")
    if last < before:
        lines.append(f"The later input now meets the game as it was at frame {first:,}, and may do something else.")
    lines.append(f"The old recording is kept in {trimmed.old}.")
    quoted = shlex.quote(old.name)
    lines.append(f"Watch it with `ghostplay view {quoted}`. `ghostplay replay --update {quoted}` makes its goldens.")
    click.echo("\n".join(map(printable, lines)))
