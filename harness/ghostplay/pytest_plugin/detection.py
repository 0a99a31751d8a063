"""Tells from file names alone whether Ghostplay is used here, and only then brings in the rest."""

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ghostplay.pytest_plugin.suite import Suite

CONFIG = "playwright.config"
TRACE = "trace.jsonl"
GOLDEN = "golden.json"
_SUITE = pytest.StashKey["Suite"]()


def nearest_config(start: Path) -> Path | None:
    return next((path for folder in [start, *start.parents] if _is_ours(path := folder / CONFIG)), None)


def _is_ours(path: Path) -> bool:
    """Another tool's file may have this name. One that lies beside recordings is ours, however damaged."""
    return path.is_file() and (path.with_name("recordings").is_dir() or b"game" in path.read_bytes())


def home_config(config: pytest.Config) -> Path | None:
    """The one that `ghostplay replay` would read in the same folder."""
    folder = config.invocation_params.dir
    if not (given := config.getoption("--ghostplay-config")):
        return nearest_config(folder)
    path = (folder / Path(given)).resolve()
    return path / CONFIG if path.is_dir() else path


def config_for(config: pytest.Config, path: Path) -> Path | None:
    """A repository may hold several games, each with its own."""
    return (not config.getoption("--ghostplay-config") and nearest_config(path.parent)) or home_config(config)


def suite_of(config: pytest.Config) -> "Suite":
    if _SUITE not in config.stash:
        from ghostplay.pytest_plugin.suite import Suite

        config.stash[_SUITE] = Suite(config, home_config(config))
        config.pluginmanager.register(config.stash[_SUITE])
    return config.stash[_SUITE]
