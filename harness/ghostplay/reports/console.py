"""Plain lines and a progress bar. In a log the bar gives way to a line now and then."""

from collections.abc import Container, Iterable, Sequence
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, Task, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from ghostplay.reports.grouping import printable

# In a log nothing is gained by wrapping.
_LOG_WIDTH = 1000


def plain(text: str, style: str = "") -> Text:
    """Names and messages come from games and strangers' traces, and must not steer the terminal."""
    return Text(printable(text), style)


class Output:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._is_log = not self._console.is_terminal
        if self._is_log:
            self._console.width = _LOG_WIDTH
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self._progress = Progress(*columns, console=self._console, transient=True, refresh_per_second=4)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_task()

    def say(self, text: str, style: str = "") -> None:
        self._console.print(plain(text, style), soft_wrap=True)

    def show_table(
        self, headings: list[str], lines: Iterable[Sequence[str | Text]], right: Container[int] = ()
    ) -> None:
        """`right` has the places of the columns of numbers."""
        table = Table(box=None, pad_edge=False)
        for place, heading in enumerate(headings):
            table.add_column(plain(heading), overflow="fold", justify="right" if place in right else "left")
        for cells in lines:
            table.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in cells))
        # Rich pads every line to the table's width.
        for segments in self._console.render_lines(table, pad=False) if table.rows else ():
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line)

    def _begin_task(self, doing: str, total: int | None) -> None:
        for task in self._progress.task_ids:
            self._progress.remove_task(task)
        self._progress.add_task(printable(doing), total=total)
        if not self._is_log:
            self._progress.start()

    def _advance_task(self) -> Task:
        task = self._progress.tasks[0]
        self._progress.advance(task.id)
        return task

    def _end_task(self) -> None:
        if self._progress.live.is_started:
            self._progress.stop()


class Counting(Output):
    """For work that has nothing to say but how far it is."""

    def __init__(self, doing: str) -> None:
        super().__init__()
        self._doing = doing

    def hear(self, done: int, total: int) -> None:
        if done == 1:
            self._begin_task(self._doing, total)
        self._advance_task()
