"""Starts each engine, to say which build runs or why none does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from werkzeug.exceptions import NotFound

from ghostplay.browsers.discovery import NAMES
from ghostplay.browsers.driver import Engine, Launch, Screen
from ghostplay.browsers.install import missing
from ghostplay.browsers.launching import launch
from ghostplay.errors import CouldNotRun
from ghostplay.server.listener import Listener
from ghostplay.server.token_auth import TokenAuth


@dataclass(frozen=True)
class EngineStatus:
    """Either `build`, or `problem` and `hint`."""

    engine: Engine
    build: str | None = None
    problem: str | None = None
    hint: str | None = None


def examine() -> list[EngineStatus]:
    with ThreadPoolExecutor(len(NAMES)) as pool:
        return list(pool.map(_examine, NAMES))


def _examine(engine: Engine) -> EngineStatus:
    if lacking := missing(Launch(engine)):
        return EngineStatus(engine, problem=f"{lacking} was not found.", hint="Run `ghostplay install`.")
    wanted, page = Launch(engine), TokenAuth(NotFound())
    try:
        with closing(Listener(page)) as server, closing(launch(wanted)) as driver:
            driver.open(server.origin + page.entrance, Screen(800, 600))
            if not page.entered.wait(wanted.timeout):
                raise CouldNotRun(f"{driver.build} did not load a page from {server.origin}.")
            driver.screenshot()
            return EngineStatus(engine, build=driver.build)
    except CouldNotRun as error:
        hint = f"Mend that, or get Playwright's build with `playwright install --with-deps {engine}`."
        return EngineStatus(engine, problem=str(error), hint=hint)
