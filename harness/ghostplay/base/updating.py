"""The process in which a base's goldens are made. Its job comes on standard input."""

import pickle
import sys
from contextlib import closing
from pathlib import Path

import msgspec

from ghostplay import files
from ghostplay.errors import BadInput, GhostplayError
from ghostplay.replay.pool import Pool
from ghostplay.replay.updating import update_all
from ghostplay.server.games.commands import prepare_game
from ghostplay.server.games.importing import app_file


def main() -> None:
    config, recordings, rows, app_path, tree, answer = pickle.load(sys.stdin.buffer)
    sys.path[:0] = app_path
    if config.game.wsgi and not Path(app_file(config) or "").is_relative_to(tree.resolve()):
        raise BadInput(f"It has no module for `{config.game.wsgi}`.")
    with closing(prepare_game(config)), closing(Pool(config)) as pool:
        files.replace(answer, msgspec.json.encode(list(update_all(pool, recordings, rows, force=True))))


if __name__ == "__main__":
    try:
        main()
    except GhostplayError as error:
        sys.exit(str(error))
