"""Finds the processes that a test started, and waits for what they do."""

import time
from contextlib import suppress

import psutil

from ghostplay.browsers.reaper import running

TIMEOUT = 30


def descendants(pid=None):
    return {process for process in psutil.Process(pid).children(recursive=True) if running(process)}


def matching(processes, *words):
    found = set()
    for process in processes:
        with suppress(psutil.Error):
            if any(word in " ".join(process.cmdline()) for word in words):
                found.add(process)
    return found


def browser_processes(before):
    """Those of browsers started since `before`. One that another test left warm goes on having children."""
    started = descendants() - before
    for earlier in before - matching(before, "run-driver"):
        with suppress(psutil.NoSuchProcess):
            started -= set(earlier.children(recursive=True))
    return started - matching(started, "run-driver", "Xvfb", "reaper.py")


def all_end(processes):
    return eventually(lambda: not any(map(running, processes)))


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def eventually(condition):
    """For what another process does in its own time."""
    deadline = time.monotonic() + TIMEOUT
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(holds)
