"""Starts the browser that a row asks for. Each driver's library is imported only when that driver is used."""

import pkgutil
import threading

from ghostplay.browsers.discovery import find
from ghostplay.browsers.driver import Driver, Launch

PARSING = threading.Lock()
"""Held for whatever may parse Python, which some releases of 3.11 and 3.12 cannot do on two threads at once."""
_DRIVERS = {
    "bidi": "bidi_driver:BidiDriver",
    "webdriver": "selenium_driver:SeleniumDriver",
    "playwright": "playwright_driver:PlaywrightDriver",
}


def launch(wanted: Launch) -> Driver:
    """A running browser, which the caller closes. Raises `CouldNotRun`, and then leaves nothing behind."""
    build = find(wanted)
    # pytest parses each of a plugin's modules as it is imported.
    with PARSING:
        kind = pkgutil.resolve_name(f"{__package__}.{_DRIVERS[build.protocol]}")
    driver: Driver = kind(wanted, build)
    return driver
