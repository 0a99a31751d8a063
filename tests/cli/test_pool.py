"""How work is spread. These workers start no browser."""

import os
import threading
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from ghostplay import CouldNotRun
from ghostplay.config.file import load_config
from ghostplay.replay import pool as pools
from ghostplay.replay.jobs import usual_jobs
from support.projects import write_files, write_game

GB = 1 << 30


@pytest.mark.parametrize(
    ("cores", "memory", "limits", "jobs"),
    [
        (1, 8, {}, 2),
        (8, 32, {}, 8),
        (8, 3, {}, 3),
        (8, 0, {}, 1),
        (128, 512, {}, 16),
        (64, 256, {"cpu.max": "350000 100000\n", "memory.max": "max\n"}, 4),
        (64, 256, {"cpu.max": "max 100000\n", "memory.max": f"{5 * GB}\n"}, 5),
    ],
)
def test_jobs_fit_the_machine_or_its_container(tmp_path, monkeypatch, cores, memory, limits, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=memory * GB))
    write_files(tmp_path, limits)
    assert usual_jobs(tmp_path) == jobs


@pytest.fixture
def pool(tmp_path, monkeypatch):
    """On a machine that runs four replays at a time."""
    monkeypatch.setattr(pools, "usual_jobs", lambda: 4)
    monkeypatch.setattr(pools, "BrowserWorker", lambda *_: SimpleNamespace(driver=lambda: None, close=lambda: None))
    with closing(pools.Pool(load_config(write_game(tmp_path, "")))) as made:
        yield made


def test_rows_run_side_by_side(pool):
    meeting = threading.Barrier(3, timeout=60)
    futures = [pool.submit(row, lambda _: meeting.wait(), 3) for row in pool.config.rows]
    assert sorted(future.result() for future in futures) == [0, 1, 2]


def test_a_short_queue_is_not_worth_another_browser(pool, monkeypatch):
    monkeypatch.setattr(pools, "_LAUNCH_SECONDS", 3600)
    for future in [pool.submit("firefox", lambda _: None) for _ in range(50)]:
        future.result(60)
    assert len(pool.workers) == 1


def test_the_last_short_jobs_of_a_long_queue_wait_for_the_browser_that_is_there(pool, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(pools, "time", SimpleNamespace(monotonic=lambda: 1 + clock[0]))
    pool.submit("firefox", lambda _: None).result(60)
    pool._busy["firefox"], pool._idle["firefox"], clock[0] = 1, [], 100
    waits = {}
    for left in (2, 20):
        pool._unbegun["firefox"] = left
        waits[left] = pool._should_wait("firefox", queued=1, arrived=101)
    assert waits == {2: True, 20: False}


def test_a_long_queue_fills_the_machine_and_no_more(pool, monkeypatch):
    monkeypatch.setattr(pools, "_LAUNCH_SECONDS", 0.01)
    meeting = threading.Barrier(4, timeout=60)
    for future in [pool.submit("firefox", lambda _: meeting.wait()) for _ in range(12)]:
        future.result()
    assert len(pool.workers) == 4


def test_closing_drops_what_has_not_begun(pool, monkeypatch):
    monkeypatch.setattr(pools, "_LAUNCH_SECONDS", 3600)
    began, stopped, done = threading.Event(), threading.Event(), []
    monkeypatch.setattr(pools, "BrowserWorker", lambda *_: SimpleNamespace(driver=began.set, close=stopped.set))
    pool.submit("webkit", lambda _: stopped.wait(60))
    assert began.wait(60)
    for _ in range(10):
        pool.submit("webkit", done.append)
    pool.close()
    assert done == []
    with pytest.raises(CouldNotRun, match="stopped"):
        pool.submit("webkit", done.append)
