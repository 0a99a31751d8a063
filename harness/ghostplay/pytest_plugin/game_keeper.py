"""Under pytest-xdist the controller builds the game and runs its server, since the workers all share them."""

import pytest

from ghostplay.errors import GhostplayError
from ghostplay.pytest_plugin.detection import home_config, suite_of


class GameKeeper:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        if not (path := home_config(self._config)):
            return
        from ghostplay.server.games.commands import prepare_game

        try:
            settings = suite_of(self._config).load(path)
        except GhostplayError:
            # The workers tell of a bad config, in the tests that need it.
            return
        try:
            self._config.add_cleanup(prepare_game(settings).close)
        except GhostplayError as error:
            pytest.exit(str(error), pytest.ExitCode.INTERNAL_ERROR)
