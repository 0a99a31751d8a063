"""How many replays this machine can run at a time."""

import math
import os
from pathlib import Path

import psutil

_BROWSER_BYTES = 1 << 30
# Past this, the one Python process that serves them all is what they wait for.
_MOST = 16
# A container sees its host's cores and memory, and only these files tell its share.
_LIMITS = Path("/sys/fs/cgroup")


def usual_jobs(limits: Path = _LIMITS) -> int:
    """One for each core that this process may use, as far as memory goes. Two even on one core, since replays wait."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(quota := _numbers(limits / "cpu.max")) == 2:
        cores = min(cores, math.ceil(quota[0] / quota[1]))
    memory = min([psutil.virtual_memory().available, *_numbers(limits / "memory.max")])
    return max(1, min(max(2, cores), memory // _BROWSER_BYTES, _MOST))


def _numbers(path: Path) -> list[int]:
    """No limit is written `max`."""
    try:
        return [int(word) for word in path.read_bytes().split() if word.isdigit()]
    except OSError:
        return []
