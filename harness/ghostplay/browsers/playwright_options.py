"""How Playwright starts a browser, for replays and for scripted play alike."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ghostplay.browsers import forwarder, network_block
from ghostplay.browsers.discovery import NAMES, Build
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.firefox_prefs import preferences
from ghostplay.browsers.process_group import ProcessGroup

_CHROMIUM = [
    "--autoplay-policy=no-user-gesture-required",
    "--enable-unsafe-swiftshader",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--hide-scrollbars",
    "--disable-smooth-scrolling",
    # The same calls give the same pixels, whatever was on the screen before and whatever the processor.
    "--disable-accelerated-2d-canvas",
    "--disable-checker-imaging",
    "--disable-gpu-rasterization",
    "--disable-lcd-text",
    "--disable-partial-raster",
    "--disable-skia-runtime-opts",
    "--force-color-profile=srgb",
]
_UBUNTU_RULE = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_NO_SANDBOX = (
    "this system denies it a sandbox. On Ubuntu, run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` "
    'or give the row `channel = "chrome"`. On Debian, install `chromium-sandbox`.'
)


def launch_options(launch: Launch, build: Build, process_group: ProcessGroup) -> dict[str, Any]:
    options: dict[str, Any] = {
        "executable_path": build.executable,
        "channel": build.channel,
        "headless": not launch.headed,
        "timeout": launch.timeout * 1000,
        "handle_sigint": False,
        "artifacts_dir": process_group.folder / "artifacts",
        "env": browser_environment(launch, process_group.folder, wants_x=launch.engine == "firefox"),
    }
    if launch.engine == "chromium":
        options["args"] = [
            *_CHROMIUM,
            f"--disk-cache-dir={process_group.folder / 'cache'}",
            f"--host-resolver-rules={','.join(_host_rules(process_group))}",
            f"--proxy-server={network_block.address()}",
            # Chromium's own exceptions, which the first rule takes away, include link-local addresses.
            f"--proxy-bypass-list={';'.join(['<-loopback>', *network_block.bypass(launch)])}",
        ]
        if launch.headed:
            # Turning down a graphics driver takes a moment, and a WebGL context that is made meanwhile is lost.
            options["args"].append("--ignore-gpu-blocklist")
        options["chromium_sandbox"] = _can_sandbox(build)
    else:
        hosts = [host.removeprefix("*") for host in network_block.bypass(launch)]
        options["proxy"] = {"server": f"http://{network_block.address()}", "bypass": ",".join(hosts)}
    if launch.engine == "firefox":
        options["firefox_user_prefs"] = preferences(launch)
    return options


def _host_rules(process_group: ProcessGroup) -> list[str]:
    return [f"MAP {forwarder.ADDRESS} {network_block.HOST}:{process_group.start_forwarder()}"]


def _can_sandbox(build: Build) -> bool:
    """Root cannot, and Ubuntu allows it only to the browsers that it knows, which Playwright's build is not."""
    is_denied = build.source == "Playwright" and _UBUNTU_RULE.exists() and _UBUNTU_RULE.read_bytes().strip() == b"1"
    return not is_denied and not (hasattr(os, "geteuid") and os.geteuid() == 0)


def connect_options(launch: Launch) -> dict[str, Any]:
    """The server's browser reaches the game through this connection, so the game stays on loopback."""
    return {"timeout": launch.timeout * 1000, "expose_network": "<loopback>"}


def context_options(screen: Screen) -> dict[str, Any]:
    return {
        "viewport": {"width": screen.width, "height": screen.height},
        "device_scale_factor": screen.scale,
        "has_touch": screen.touch,
    }


def describe(launch: Launch, build: Build, version: str) -> str:
    return f"{NAMES[launch.engine]} {version} ({build.source})"


def explain(error: BaseException) -> str:
    """Playwright's message without its call log and the boxes that it draws."""
    text = str(error).partition("Call log:")[0].partition("Browser logs:")
    if re.search(r"No usable sandbox|sandboxing failed", str(error)):
        return _NO_SANDBOX
    lines = [line.strip("╔╗╚╝║═ ") for line in [*text[0].splitlines(), *text[2].splitlines()[-8:]]]
    return "\n".join(line for line in lines if line and "<launching>" not in line)


def adopt_browser(process_group: ProcessGroup) -> None:
    """Playwright does not tell a browser's process id. Ours is the child of its Node process that names our folder."""
    folder = str(process_group.folder)
    for node in psutil.Process().children():
        with suppress(psutil.Error):
            for child in node.children() if "run-driver" in node.cmdline() else ():
                with suppress(psutil.Error):
                    # Chromium overwrites its environment, and may join its arguments into one.
                    words = child.cmdline()
                    if any(folder in word for word in words) or child.environ().get("TMPDIR") == folder:
                        process_group.adopt(child, *_profiles(" ".join(words)))


def _profiles(command: str) -> list[str]:
    return [str(Path(tempfile.gettempdir(), name)) for name in re.findall(r"playwright_\w+_profile-\w+", command)]
