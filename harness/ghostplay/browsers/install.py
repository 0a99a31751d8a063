"""Gets the three browsers: Playwright's own builds, or else Debian's or Ubuntu's packages."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from ghostplay import files
from ghostplay.browsers.discovery import NAMES, find
from ghostplay.browsers.display import USES_X
from ghostplay.browsers.driver import Engine, Launch
from ghostplay.errors import CouldNotRun

Say = Callable[[str], None]

_FONTS = ["fonts-dejavu-core", "fonts-liberation", "fonts-noto-color-emoji"]
_DISPLAY_AND_WEBGL = ["xvfb", "xauth", "libegl1", "libgl1", "libgles2", "libgl1-mesa-dri"]
# WebKit decodes audio through GStreamer; "bad" has the sink that plays to no device, and libav has AAC.
_AUDIO = [f"gstreamer1.0-{part}" for part in ("plugins-base", "plugins-good", "plugins-bad", "libav")]
_PACKAGES: dict[Engine, list[str]] = {
    "chromium": ["chromium", "chromium-headless-shell", "chromium-sandbox", *_DISPLAY_AND_WEBGL],
    "firefox": ["firefox-esr", "libpci3", *_DISPLAY_AND_WEBGL],
    "webkit": ["webkit2gtk-driver", *_AUDIO, *_DISPLAY_AND_WEBGL],
}


def install(say: Say) -> None:
    """Get whatever is missing, saying each command. Raises `CouldNotRun` if an engine is still missing after that."""
    # A system's browser changes under its user. Playwright's changes only with Playwright, so it is tried first.
    wanted = [engine for engine in NAMES if not _is_downloaded(engine) or _unfinished().exists()]
    failure = _download(wanted, say) if wanted else ""
    if (wanted := _missing_engines()) and shutil.which("apt-get"):
        say("Playwright's download failed, so the system's packages are next.")
        failure = _install_packages(wanted, say) or failure
    if wanted := _missing_engines():
        names = " and ".join(NAMES[engine] for engine in wanted)
        raise CouldNotRun(
            f"Could not get {names}. {failure}\n"
            "Let Playwright's download through (it honours HTTPS_PROXY and PLAYWRIGHT_DOWNLOAD_HOST), or install "
            "the browser yourself. A snap will not do, and on Ubuntu `chromium` and `firefox` are snaps."
        )
    builds = ", ".join(f"{name} ({find(Launch(engine)).source})" for engine, name in NAMES.items())
    say(f"Installed: {builds}.")


def missing(launch: Launch) -> str | None:
    """The name of a program that this browser needs and that is not there."""
    try:
        build = find(launch)
    except CouldNotRun:
        return NAMES[launch.engine]
    return "Xvfb" if build.protocol != "playwright" and USES_X and not shutil.which("Xvfb") else None


def _is_downloaded(engine: Engine) -> bool:
    launches = [Launch(engine, headed=headed) for headed in (False, True)]
    return all(not missing(launch) and find(launch).source == "Playwright" for launch in launches)


def _unfinished() -> Path:
    """It is there for as long as the downloaded browsers lack their libraries."""
    return files.cache_folder() / "needs-libraries"


def _missing_engines() -> list[Engine]:
    return [engine for engine in NAMES if missing(Launch(engine)) or missing(Launch(engine, headed=True))]


def _download(engines: Sequence[Engine], say: Say) -> str:
    playwright = [sys.executable, "-m", "playwright"]
    # Playwright tries each download five times, which is slow where a firewall drops the connection.
    env = {"PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT": "10000", **os.environ}
    if failure := _run([*playwright, "install", *engines], say, env):
        return failure
    # This asks for sudo by itself.
    if shutil.which("apt-get") and (failure := _run([*playwright, "install-deps", *engines], say)):
        files.replace(_unfinished(), b"")
        raise CouldNotRun(f"The browsers are downloaded, but the libraries that they need are not. {failure}")
    _unfinished().unlink(missing_ok=True)
    return ""


def _install_packages(engines: Sequence[Engine], say: Say) -> str:
    if _is_ubuntu():
        engines = [engine for engine in engines if engine == "webkit"]
    if not engines:
        return ""
    packages = dict.fromkeys([package for engine in engines for package in _PACKAGES[engine]] + _FONTS)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=120"]
    commands = [[*apt, "update"], [*apt, "install", "--yes", "--no-install-recommends", *packages]]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return f"There is no sudo. As root, run: {' && '.join(map(shlex.join, commands))}"
        commands = [["sudo", *command] for command in commands]
    # One broken source fails the update, though the others may well have the packages.
    _run(commands[0], say)
    return _run(commands[1], say)


def _is_ubuntu() -> bool:
    try:
        return platform.freedesktop_os_release()["ID"] == "ubuntu"
    except OSError:
        return False


def _run(command: Sequence[str], say: Say, env: dict[str, str] | None = None) -> str:
    """Empty if the command succeeds, else its last words."""
    say(f"$ {shlex.join(command)}")
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        assert process.stdout
        last_words = deque((line for line in process.stdout if line.strip() and not line.startswith("    at ")), 4)
    if process.returncode == 0:
        return ""
    return f"`{shlex.join(command)}` failed:\n{''.join(last_words).rstrip()}"
