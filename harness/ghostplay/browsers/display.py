"""The environment that a browser starts in: the user's display for a window, else one Xvfb that all share."""

import os
import secrets
import shutil
import struct
import sys
import threading
from pathlib import Path

from ghostplay.browsers.driver import Launch
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.errors import CouldNotRun

SCREEN = (1920, 1080)
BESIDE_POINTER = SCREEN[0] // 2 + 8
"""Xvfb's pointer rests in the middle of the screen. It never hovers over a window whose left edge is here."""

USES_X = sys.platform not in ("win32", "darwin")
_lock = threading.Lock()
_shared: tuple[ProcessGroup, dict[str, str]] | None = None


def has_display() -> bool:
    return not USES_X or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def browser_environment(launch: Launch, scratch: Path, *, wants_x: bool) -> dict[str, str]:
    """`wants_x` is for a browser that uses a display even when nobody watches."""
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    env["TMPDIR"] = str(scratch)
    if launch.headed:
        if not has_display():
            raise CouldNotRun(
                f"There is no display for a {launch.engine} window: DISPLAY is not set. "
                "Run this on a desktop, or under `xvfb-run`."
            )
    elif wants_x and USES_X and shutil.which("Xvfb"):
        env.pop("WAYLAND_DISPLAY", None)
        env |= _virtual_display(launch.timeout)
        # With no bus named, GTK would start a D-Bus daemon that outlives the browser.
        env |= {"GDK_BACKEND": "x11", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1", "GTK_A11Y": "none"}
    return env


def _virtual_display(timeout: float) -> dict[str, str]:
    global _shared
    with _lock:
        if _shared and not _shared[0].running():
            _shared[0].clear()
            _shared = None
        if not _shared:
            process_group = ProcessGroup(gently=True)
            try:
                _shared = process_group, start_xvfb(process_group, timeout)
            except BaseException:
                process_group.clear()
                raise
        return _shared[1]


def start_xvfb(process_group: ProcessGroup, timeout: float) -> dict[str, str]:
    authority, announcement = process_group.folder / "Xauthority", process_group.folder / "display"
    # One Xauthority entry: the wildcard family, then address, display number, scheme and cookie.
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    authority.write_bytes(b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields))
    with announcement.open("wb") as file:
        options = ["-screen", "0", f"{SCREEN[0]}x{SCREEN[1]}x24", "-dpi", "96", "-nolisten", "tcp", "-noreset"]
        command = ["Xvfb", "-displayfd", str(file.fileno()), "-auth", str(authority), *options]
        process_group.start(command, pass_fds=[file.fileno()])
    process_group.await_ready("Xvfb", lambda: announcement.read_bytes().endswith(b"\n"), timeout)
    return {"DISPLAY": f":{int(announcement.read_bytes())}", "XAUTHORITY": str(authority)}
