"""Names a browser by its User-Agent header. Only known words and digits are taken from it."""

import re

from ghostplay.browsers.driver import Engine

_SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "CrOS": "ChromeOS", "Windows": "Windows"}
_SYSTEMS |= {"Macintosh": "Mac", "Linux": "Linux"}
# Most also claim to be one that comes later here.
_BROWSERS = {
    "Edg(?:A|iOS)?": "Edge",
    "OPR": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox|FxiOS": "Firefox",
    "Chrome|CriOS": "Chrome",
    "Version": "Safari",
}


def name_of(agent: str) -> str:
    """Such as "iPhone Safari 18"."""
    system = next((name for word, name in _SYSTEMS.items() if word in agent), "")
    versions = ((name, re.search(rf"(?:{words})/([0-9]{{1,4}})", agent)) for words, name in _BROWSERS.items())
    browser = next((f"{name} {found[1]}" for name, found in versions if found), "browser")
    return f"{system} {browser}".strip()


def engine_of(agent: str) -> Engine:
    """On an iPhone, Chrome and Firefox are WebKit, and say CriOS and FxiOS."""
    return "firefox" if "Firefox/" in agent else "chromium" if "Chrome/" in agent else "webkit"
