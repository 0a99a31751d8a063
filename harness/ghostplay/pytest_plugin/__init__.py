"""The pytest plugin. pytest loads it in every project, so the rest of Ghostplay is imported only where it is used."""

from pathlib import Path

import pytest

from ghostplay.pytest_plugin.collecting import (
    pytest_collect_file,
    pytest_collection,
    pytest_ignore_collect,
)
from ghostplay.pytest_plugin.fixtures import (
    Replay,
    ghostplay_author,
    ghostplay_config,
    ghostplay_project,
    ghostplay_row,
    pytest_generate_tests,
    replay,
)
from ghostplay.pytest_plugin.game_keeper import GameKeeper
from ghostplay.pytest_plugin.gathering import Gatherer

__all__ = [
    "Replay",
    "ghostplay_author",
    "ghostplay_config",
    "ghostplay_project",
    "ghostplay_row",
    "pytest_collect_file",
    "pytest_collection",
    "pytest_generate_tests",
    "pytest_ignore_collect",
    "replay",
]


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("ghostplay", "Ghostplay").addoption
    add("--ghostplay-update", action="store_true", help="Write new goldens from replays that agree.")
    add("--ghostplay-force", action="store_true", help="Let --ghostplay-update accept a new fault or lost recording.")
    add("--ghostplay-row", action="append", default=[], metavar="ROW", help="Use only this row. May be repeated.")
    add("--ghostplay-tag", action="append", default=[], metavar="TAG", help="Replay only recordings with this tag.")
    add("--ghostplay-game", metavar="DIR_OR_URL", help="Replay on this build, not the config's.")
    add("--ghostplay-against", metavar="DIR_OR_URL", help="Explain each failure by this older build.")
    add("--ghostplay-base", metavar="REF", help="Compare with this git revision's build, not goldens.")
    add("--ghostplay-json", type=Path, metavar="FILE", help="Write the results here.")
    add("--ghostplay-markdown", type=Path, metavar="FILE", help="Write a summary here.")
    add("--ghostplay-config", type=Path, metavar="FILE", help="The playwright.config. Default: the nearest.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "ghostplay: the replay of one recording on one row")
    # pytest-xdist's workers only report. Their controller writes the results, once.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Gatherer(config))
        config.pluginmanager.register(GameKeeper(config))
