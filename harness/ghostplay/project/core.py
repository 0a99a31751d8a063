"""What every job of a project starts from: its config, its browsers, its recordings and its rows."""

from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar

from ghostplay.base import Base
from ghostplay.browsers.cache import BrowserCache
from ghostplay.compare.result import Result
from ghostplay.config.file import load_config
from ghostplay.config.schema import Config
from ghostplay.errors import BadInput
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Names, Recording, find_recordings
from ghostplay.replay.rows import choose_rows
from ghostplay.replay.shards import MOST_SHARDS, Shard
from ghostplay.replay.survey import lead_row
from ghostplay.server.games import game_factory
from ghostplay.server.games.commands import prepare_game
from ghostplay.trace.file import read_trace

T = TypeVar("T")
OnResult = Callable[[Result], object]
CellKey = tuple[Recording, str]
"""One recording on one row."""


class ProjectCore:
    def __init__(
        self,
        config: Config | str | PathLike[str] | None = None,
        *,
        headed: bool = False,
        browser_cache: BrowserCache | None = None,
    ) -> None:
        """`config` is the path of a playwright.config, or of a folder from which to look upwards for one.

        With a `browser_cache`, browsers are taken from it and put back, and so outlive the project.
        """
        self.config = config if isinstance(config, Config) else load_config(Path(config) if config else None)
        self._server = prepare_game(self.config)
        try:
            # A game that is not there is told before any browser starts.
            game_factory(self.config)
        except BaseException:
            self._server.close()
            raise
        self._base: Base | None = None
        self.pool = Pool(self.config, headed, browser_cache)
        self._headed, self._browser_cache = headed, browser_cache

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.pool.close()
        self._server.close()

    def recordings(self, names: Names = (), tags: Sequence[str] = ()) -> list[Recording]:
        """Those named, or all; with `tags`, only those that have one. Any method takes them in place of names."""
        return find_recordings(self.config, names, tags)

    def recording(self, name: str | Recording) -> Recording:
        """The one of that name, path or pattern."""
        first, *others = self.recordings([name])
        if others:
            raise BadInput(f"{name!r} fits {len(others) + 1} recordings. Name one, such as {first.name}.")
        return first

    def rows(self, names: Sequence[str] = ()) -> list[str]:
        """Those named, or all."""
        return choose_rows(self.config, [names] if isinstance(names, str) else names)

    def lead_rows(self, names: Sequence[str] = ()) -> list[str]:
        """Those named, or the one that suits a measurement best."""
        return self.rows(names) if names else [lead_row(self.config, "", self.rows())]

    def shard(self, index: int, count: int, names: Names = (), rows: Sequence[str] = ()) -> Shard:
        """Part `index` of `count`, from 1. Every machine with the same recordings finds the same parts."""
        if not 1 <= index <= count <= MOST_SHARDS:
            raise BadInput(f"There is no shard {index}/{count}. Count from 1, up to at most {MOST_SHARDS}, as in 2/3.")
        frames = {recording.name: read_trace(recording.trace_path).frames for recording in self.recordings(names)}
        return Shard(index, count, frames, self.rows(rows))


def heard(results: Iterator[T], on_result: Callable[[T], object] | None) -> list[T]:
    """All the results, each of which is told as soon as it is there."""
    told = []
    for result in results:
        told.append(result)
        if on_result:
            on_result(result)
    return told
