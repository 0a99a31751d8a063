"""What flags, of the CLI or of pytest, may change in a config. Their paths are relative to the current folder."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput


def is_url(place: str) -> bool:
    return place.startswith(("http://", "https://"))


@dataclass(frozen=True)
class Overrides:
    game: str | None = None
    against: str | None = None
    jobs: int | None = None
    timeout: float | None = None
    results: Path | None = None
    base: str | None = None

    def apply(self, config: Config) -> Config:
        if self.game is not None:
            url, folder = (self.game, None) if is_url(self.game) else (None, _folder(self.game))
            try:
                config.game = replace(config.game, dir=folder, url=url, wsgi=None, build=None, start=None)
            except ValueError as error:
                raise BadInput(f"{self.game} cannot be the game: {error}.") from error
            config.flags += ["--game", self.game]
        if self.against is not None:
            config.flags += ["--against", self.against]
            config.replay.against = old_build_at(self.against)
        if self.base is not None:
            config.flags += ["--base", self.base]
            config.replay.base = self.base
        config.replay.jobs = self.jobs or config.replay.jobs
        config.replay.timeout = self.timeout or config.replay.timeout
        config.paths.results = (self.results or config.paths.results).absolute()
        return config


def old_build_at(place: str) -> str:
    """As the config's `against` has it."""
    return place if is_url(place) else str(_folder(place))


def _folder(place: str) -> Path:
    if not place or not Path(place).is_dir():
        raise BadInput(f"{place!r} is neither a folder nor a URL such as http://localhost:5173.")
    return Path(place).absolute()
