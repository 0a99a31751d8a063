"""Playwright's device descriptors, as the keys of a row."""

from functools import cache
from typing import Any

from ghostplay.errors import CouldNotRun
from ghostplay.suggestions import did_you_mean

_TIMEOUT = 60


@cache
def _descriptors() -> dict[str, dict[str, Any]]:
    # Only a config that names a device pays for starting Playwright here.
    from ghostplay.browsers import playwright_host

    try:
        return dict(playwright_host.run(playwright_host.playwright(), _TIMEOUT).devices)
    except Exception as error:
        raise CouldNotRun(f"Playwright, which knows the devices, could not start: {error!r}") from error


def device_keys(name: str) -> dict[str, Any]:
    if not (device := _descriptors().get(name)):
        raise ValueError(f"Playwright knows no device {name!r}. {did_you_mean(name, _descriptors(), cutoff=0)}")
    return {
        "engine": device["default_browser_type"],
        "viewport": (device["viewport"]["width"], device["viewport"]["height"]),
        # A few are denser than a row may be.
        "scale": min(device["device_scale_factor"], 4),
        "touch": device["has_touch"],
        "user_agent": device["user_agent"],
    }
