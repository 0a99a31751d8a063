"""Which build of an engine runs, and what drives it. Nothing is started to find out."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from ghostplay.browsers.driver import Engine, Launch
from ghostplay.errors import CouldNotRun

NAMES: dict[Engine, str] = {"chromium": "Chromium", "firefox": "Firefox", "webkit": "WebKit"}

_COMMANDS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "microsoft-edge"],
    "firefox": ["firefox-esr", "firefox"],
}
_MAC_APPS = {
    "chromium": [f"{app}.app/Contents/MacOS/{app}" for app in ("Google Chrome", "Chromium", "Microsoft Edge")],
    "firefox": ["Firefox.app/Contents/MacOS/firefox"],
}
_WINDOWS_APPS = {
    "chromium": ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"],
    "firefox": ["Mozilla Firefox/firefox.exe"],
}


@dataclass(frozen=True)
class Build:
    protocol: Literal["playwright", "bidi", "webdriver"]
    source: str
    """Where it comes from, as a result shows it."""
    executable: str | None = None
    channel: str | None = None


def find(launch: Launch) -> Build:
    if launch.remote:
        return _remote(launch.remote, launch.channel)
    if launch.executable:
        return _named(launch.engine, launch.executable)
    if launch.channel and launch.channel != "system":
        return _channel(launch.engine, launch.channel)
    if not launch.channel and _playwright_has(launch):
        return Build("playwright", "Playwright")
    if executable := _system_executable(launch):
        return Build(_protocol(launch.engine, executable), "system", executable)
    window = " that can show a window" if launch.headed else ""
    raise CouldNotRun(f"No {NAMES[launch.engine]}{window} was found. Run `ghostplay install` to get it.")


def _remote(url: str, channel: str | None) -> Build:
    scheme = url.partition("://")[0].lower()
    if scheme not in ("ws", "wss", "http", "https"):
        raise CouldNotRun(
            "A remote browser's address starts with ws:// for a Playwright server or http:// for a WebDriver server."
        )
    # The rest of the address may hold a password or a token.
    host = urlsplit(url).netloc.rpartition("@")[2]
    return Build("playwright" if scheme.startswith("ws") else "webdriver", f"remote at {host}", channel=channel)


def _named(engine: Engine, name: str) -> Build:
    executable = shutil.which(name)
    if not executable:
        raise CouldNotRun(f"The {engine} executable {name} is missing or is not a program. Correct or remove it.")
    return Build(_protocol(engine, executable), executable, executable)


def _channel(engine: Engine, channel: str) -> Build:
    if engine == "chromium":
        return Build("playwright", f"channel {channel}", channel=channel)
    if engine == "firefox" and channel == "moz-firefox":
        return find(Launch(engine, channel="system"))
    raise CouldNotRun(f'{NAMES[engine]} has no channel "{channel}". Use "system", or name an executable.')


def _protocol(engine: Engine, executable: str) -> Literal["playwright", "bidi", "webdriver"]:
    """Playwright drives any Chromium, but only its own patched Firefox and WebKit."""
    path = Path(executable).resolve()
    downloaded = any((folder / "INSTALLATION_COMPLETE").exists() for folder in path.parents)
    if engine == "chromium" or downloaded or path.name in ("pw_run.sh", "Playwright.exe"):
        return "playwright"
    return "bidi" if engine == "firefox" else "webdriver"


def _playwright_has(launch: Launch) -> bool:
    """Read Playwright's registry from disk, since asking Playwright costs the start of its Node process."""
    spec = find_spec("playwright")
    assert spec and spec.origin
    package = Path(spec.origin).parent / "driver" / "package"
    name = "chromium-headless-shell" if launch.engine == "chromium" and not launch.headed else launch.engine
    listed = json.loads((package / "browsers.json").read_bytes())["browsers"]
    entry = next(browser for browser in listed if browser["name"] == name)
    folders = [f"{name.replace('-', '_')}-{entry['revision']}"]
    for host, revision in entry.get("revisionOverrides", {}).items():
        folders.append(f"{name}_{host}_special".replace("-", "_") + f"-{revision}")
    return any((_playwright_downloads(package) / folder / "INSTALLATION_COMPLETE").exists() for folder in folders)


def _playwright_downloads(package: Path) -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return package / ".local-browsers" if chosen == "0" else Path(chosen)
    home = Path("~").expanduser()
    caches = {
        "darwin": home / "Library/Caches",
        "win32": os.environ.get("LOCALAPPDATA") or home / "AppData/Local",
    }
    return Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or home / ".cache") / "ms-playwright"


def _system_executable(launch: Launch) -> str | None:
    engine = launch.engine
    if engine == "webkit":
        return _first(map(str, _minibrowsers())) if shutil.which("WebKitWebDriver") else None
    shell = ["chromium-headless-shell"] if engine == "chromium" and not launch.headed else []
    mac = [Path("/Applications"), Path("~/Applications").expanduser()]
    windows = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    apps = [root / app for root in mac for app in _MAC_APPS[engine]]
    apps += [Path(root, app) for root in windows for app in _WINDOWS_APPS[engine]]
    return _first([*shell, *_COMMANDS[engine], *map(str, apps)])


def _minibrowsers() -> Iterable[Path]:
    for folder in ("webkit2gtk-4.1", "webkit2gtk-4.0", "webkitgtk-6.0"):
        for parent in ("lib/*-linux-*", "libexec", "lib", "lib64"):
            yield from sorted(Path("/usr").glob(f"{parent}/{folder}/MiniBrowser"))


def _first(candidates: Iterable[str]) -> str | None:
    return next((path for path in map(shutil.which, candidates) if path and not _is_snap(path)), None)


def _is_snap(executable: str) -> bool:
    """A snap has a /tmp of its own, so it cannot see a profile of ours. Ubuntu's commands are scripts that run one."""
    path = Path(executable).resolve()
    if path.name == "snap":
        return True
    try:
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError:
        return False
    return head.startswith(b"#!") and b"/snap/bin/" in head
