"""The processes and folders that one browser or display occupies, and their removal however the harness ends."""

import atexit
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from ghostplay.browsers import reaper
from ghostplay.browsers.forwarder import Forwarder
from ghostplay.errors import CouldNotRun

T = TypeVar("T")

_lock = threading.RLock()
_open: list["ProcessGroup"] = []
_reaper: subprocess.Popen[bytes] | None = None

# Out of the terminal's process group, so that Ctrl-C reaches only the harness, which may still need the browser.
if sys.platform == "win32":
    _OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _OWN_GROUP = 0


class ProcessGroup:
    """A scratch folder and the processes that use it."""

    def __init__(self, *, gently: bool = False) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="ghostplay-"))
        self._remains = reaper.Resources(processes=[], folders=[str(self.folder)], gently=gently)
        self._children: list[subprocess.Popen[bytes]] = []
        self._log = self.folder / "output.log"
        self._lock = threading.RLock()
        self._cleared = False
        self._forwarder: Forwarder | None = None
        with _lock:
            _open.append(self)
        _tell_reaper(self.folder, self._remains)

    def start(
        self,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        pass_fds: Sequence[int] = (),
        folder: Path | None = None,
    ) -> subprocess.Popen[bytes]:
        with self._lock:
            try:
                with self._log.open("ab") as log:
                    child = subprocess.Popen(
                        command,
                        cwd=folder,
                        env=env,
                        stdin=subprocess.DEVNULL,
                        stdout=log,
                        stderr=log,
                        pass_fds=pass_fds,
                        start_new_session=True,
                        creationflags=_OWN_GROUP,
                    )
            except OSError as error:
                raise CouldNotRun(f"Could not start {command[0]}: {error.strerror}.") from error
            self._children.append(child)
            self.adopt(psutil.Process(child.pid))
            return child

    def adopt(self, process: psutil.Process, *folders: str) -> None:
        """Answer for a process group and folders that were made on our behalf."""
        with self._lock:
            self._remains["processes"].append((process.pid, process.create_time()))
            self._remains["folders"] += folders
            _tell_reaper(self.folder, self._remains)

    def start_forwarder(self, is_proxy: bool = False) -> int:
        """Returns its port."""
        self._forwarder = Forwarder(is_proxy)
        return self._forwarder.port

    def url_for(self, url: str) -> str:
        """What the browser is to open in its place."""
        return self._forwarder.url_for(url) if self._forwarder else url

    @property
    def has_processes(self) -> bool:
        return bool(self._remains["processes"])

    def running(self) -> bool:
        return not self._cleared and all(child.poll() is None for child in self._children)

    def output(self) -> str:
        try:
            return self._log.read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return ""

    def error_with_output(self, problem: str, lines: int = 5) -> CouldNotRun:
        return CouldNotRun("\n".join([problem, *self.output().strip().splitlines()[-lines:]]))

    def await_ready(self, name: str, probe: Callable[[], T | None], timeout: float) -> T:
        """The probe's first answer, or an error with the last words of a program that never came up."""
        deadline = time.monotonic() + timeout
        while not (answer := probe()):
            if not self.running() or time.monotonic() > deadline:
                what = f"did not start within {timeout:g} s" if self.running() else "ended as it started"
                raise self.error_with_output(f"{name} {what}.")
            time.sleep(0.005)
        return answer

    def await_end(self, timeout: float) -> bool:
        """Whether all that was started here has ended by itself."""
        with suppress(subprocess.TimeoutExpired):
            return not any(child.wait(timeout) for child in self._children)
        return False

    def clear(self) -> None:
        with self._lock:
            if self._cleared:
                return
            reaper.sweep(self._remains)
            self._cleared = True
            if self._forwarder:
                self._forwarder.close()
            for child in self._children:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(reaper.TIMEOUT)
        _tell_reaper(self.folder, None)
        with _lock:
            _open.remove(self)


def _tell_reaper(owner: Path, remains: reaper.Resources | None) -> None:
    global _reaper
    with _lock:
        if _reaper is None:
            _reaper = subprocess.Popen(
                [sys.executable, "-P", reaper.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
                creationflags=_OWN_GROUP,
            )
        assert _reaper.stdin
        with suppress(OSError, ValueError):  # Without a reaper, an orderly exit still clears everything.
            _reaper.stdin.write(json.dumps([str(owner), remains]).encode() + b"\n")


def clear_all() -> None:
    for process_group in _open[::-1]:
        process_group.clear()


@atexit.register
def _dismiss_reaper() -> None:
    clear_all()
    if _reaper:
        _reaper.communicate()
