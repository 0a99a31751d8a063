"""Starts each engine, to say which build runs or why none does."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from werkzeug.exceptions import NotFound

from ghostplay.browsers.driver import Engine, Launch, Screen
from ghostplay.browsers.finding import NAMES
from ghostplay.browsers.install import missing
from ghostplay.browsers.launching import launch
from ghostplay.errors import CouldNotRun
from ghostplay.server.admission import Admission
from ghostplay.server.listener import Listener


@dataclass(frozen=True)
class Finding:
    """Either `build`, or `problem` and `cure`."""

    engine: Engine
    build: str | None = None
    problem: str | None = None
    cure: str | None = None


def examine() -> list[Finding]:
    with ThreadPoolExecutor(len(NAMES)) as pool:
        return list(pool.map(_examine, NAMES))


def _examine(engine: Engine) -> Finding:
    if lacking := missing(Launch(engine)):
        return Finding(engine, problem=f"{lacking} was not found.", cure="Run `ghostplay install`.")
    wanted, page = Launch(engine), Admission(NotFound())
    try:
        with closing(Listener(page)) as server, closing(launch(wanted)) as driver:
            driver.open(server.origin + page.entrance, Screen(800, 600))
            if not page.entered.wait(wanted.timeout):
                raise CouldNotRun(f"{driver.build} did not load a page from {server.origin}.")
            driver.screenshot()
            return Finding(engine, build=driver.build)
    except CouldNotRun as error:
        cure = f"Mend that, or get Playwright's build with `playwright install --with-deps {engine}`."
        return Finding(engine, problem=str(error), cure=cure)
