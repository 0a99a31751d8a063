"""The file that `--json` writes."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from ghostplay import files, limits
from ghostplay.compare.result import Result
from ghostplay.errors import BadInput
from ghostplay.replay.shards import Shard

FILE_NAME = "results.json"
_HINT = "`ghostplay replay --json FILE` writes one."


class ResultsFile(msgspec.Struct, omit_defaults=True):
    results: list[Result]
    shard: Shard | None = None


def read_results(path: Path) -> ResultsFile:
    """`path` is a results file, or a results folder. Pictures that travelled with it are found beside it."""
    path = path / FILE_NAME if path.is_dir() else path
    text = files.read_text(path, limits.GOLDEN_BYTES, _HINT)
    try:
        run = msgspec.json.decode(text, type=ResultsFile)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInput(f"{path}, line 1: {error}. {_HINT}") from error
    for holder, field in _paths(run.results):
        # The last four parts are the results folder, the recording, the row and the file.
        parts = getattr(holder, field).replace("\\", "/").split("/")[-4:]
        beside = (path.absolute().parent.joinpath(*tail) for tail in (parts[1:], parts))
        if found := next(filter(Path.is_file, beside), None):
            setattr(holder, field, str(found))
    return run


def _paths(results: list[Result]) -> Iterator[tuple[object, str]]:
    for result in results:
        yield from ((pictures, field) for pictures in result.pictures for field in ("expected", "actual", "diff"))
        yield from ((shot, "path") for shot in (result.diagnosis.film if result.diagnosis else ()))
