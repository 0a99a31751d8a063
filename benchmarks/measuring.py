"""What the benchmarks share."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from ghostplay import Result
from ghostplay.config.file import load_config
from ghostplay.config.schema import Config

ROOT = Path(__file__).resolve().parent.parent
GHOSTPLAY = [sys.executable, "-m", "ghostplay"]
T = TypeVar("T")


def shipped_game_in(folder: Path) -> Config:
    """The shipped config, copied to where it has no recordings yet."""
    path = folder / "playwright.config"
    path.write_bytes((ROOT / "playwright.config").read_bytes())
    return load_config(path)


def matched(results: Sequence[Result]) -> Sequence[Result]:
    """The time of a replay that failed means nothing."""
    for result in results:
        if result.outcome != "matched":
            sys.exit(f"{result.recording} on {result.browser} is {result.outcome}: {result.message}")
    return results


def environment_of(checkout: Path) -> dict[str, str]:
    """With it, Python imports that checkout's Ghostplay and game."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(str(checkout / part) for part in ("harness", "web"))}


def timed(command: Sequence[str], folder: Path, checkout: Path = ROOT, status: int = 0) -> float:
    began = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=environment_of(checkout), capture_output=True, text=True, check=False
    )
    if done.returncode != status:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - began


def with_peak(work: Callable[[], T], size: Callable[[], int]) -> tuple[T, float]:
    """The work's result, and the largest size in MB. Looking takes processor time, so do not time the work."""
    done, peak = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.05):
            peak.append(size())

    (watcher := threading.Thread(target=watch)).start()
    try:
        result = work()
    finally:
        done.set()
        watcher.join()
    return result, max(*peak, size()) / 1e6


def family_size() -> int:
    """This process and all that it started, with shared pages counted once where the system can tell."""
    total, own = 0, psutil.Process()
    for process in [own, *own.children(recursive=True)]:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(names)
    print("|---" * len(names) + "|")
