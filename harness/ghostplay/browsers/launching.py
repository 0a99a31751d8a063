"""Starts the browser that a row asks for. Each driver's library is imported only when that driver is used."""

import pkgutil
import threading
from typing import Any

from ghostplay.browsers.discovery import Build, find
from ghostplay.browsers.driver import Driver, Launch

PARSING = threading.Lock()
"""Held for whatever may parse Python, which some releases of 3.11 and 3.12 cannot do on two threads at once."""
_preparing = threading.Lock()
_DRIVERS = {
    "bidi": "bidi_driver:BidiDriver",
    "webdriver": "selenium_driver:SeleniumDriver",
    "playwright": "playwright_driver:PlaywrightDriver",
}


def driver_class(build: Build) -> Any:
    # pytest parses each of a plugin's modules as it is imported.
    with PARSING:
        return pkgutil.resolve_name(f"{__package__}.{_DRIVERS[build.protocol]}")


def prepare(wanted: Launch) -> None:
    """Do once what makes this browser start sooner ever after."""
    if (build := find(wanted)).protocol == "bidi":
        with _preparing:
            driver_class(build).prepare(wanted, build)


def launch(wanted: Launch) -> Driver:
    """A running browser, which the caller closes. Raises `CouldNotRun`, and then leaves nothing behind."""
    prepare(wanted)
    build = find(wanted)
    driver: Driver = driver_class(build)(wanted, build)
    return driver
