"""Ends processes and removes folders. Run as a program, it does so for a harness that died without the chance.

The program reads one JSON line for each change, `[owner, remains]`, and sweeps what is still listed when its input
ends. The system closes that pipe however the harness ends, so no signal handler is needed.
"""

import json
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from typing import TypedDict

import psutil

TIMEOUT = 2.0


class Resources(TypedDict):
    processes: list[tuple[int, float]]
    """Leaders of process groups, each with its start time, which tells it from a later process with the same id."""
    folders: list[str]
    gently: bool
    """Ask before killing, for a program that has files of its own to remove."""


def sweep(remains: Resources) -> None:
    for pid, started in remains["processes"]:
        _end_family(pid, started, gently=remains["gently"])
    for folder in remains["folders"]:
        shutil.rmtree(folder, ignore_errors=True)


def running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _end_family(pid: int, started: float, *, gently: bool) -> None:
    family = []
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        if abs(leader.create_time() - started) > 1:
            return
        family = [leader, *leader.children(recursive=True)]
        if gently:
            leader.terminate()
            _await_end([leader])
    if sys.platform != "win32":
        # The group still holds the children of a leader that has died.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    _await_end(family)


def _await_end(processes: list[psutil.Process]) -> None:
    # psutil.wait_procs would take the exit status from its owner, and wait in vain for a zombie that nobody reaps.
    deadline = time.monotonic() + TIMEOUT
    while any(map(running, processes)) and time.monotonic() < deadline:
        time.sleep(0.002)


def main() -> None:
    listed: dict[str, Resources | None] = {}
    for line in sys.stdin:
        with suppress(ValueError):  # The harness may die in mid-line.
            owner, remains = json.loads(line)
            listed[owner] = remains
    for remains in reversed(listed.values()):
        if remains:
            sweep(remains)


if __name__ == "__main__":
    main()
