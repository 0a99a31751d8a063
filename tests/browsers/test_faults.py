"""Hangs, crashes and signals. Every process that is signalled here was started by the test."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from browsers.probe import DESKTOP, painted
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.launching import launch
from ghostplay.browsers.reaper import running
from ghostplay.errors import CouldNotRun
from support.processes import TIMEOUT, all_end, browser_processes, descendants, eventually, kill_all, matching
from support.projects import ENGINES

pytestmark = pytest.mark.browser

HARNESS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.launching import launch

drivers = list(ThreadPoolExecutor().map(launch, map(Launch, sys.argv[1:])))
for driver in drivers:
    driver.open("about:blank", Screen(640, 480))
try:
    print("ready", flush=True)
    sys.stdin.readline()
except KeyboardInterrupt:
    print([driver.alive() for driver in drivers])
"""


def impatient(driver):
    """A short timeout from the start would also cut the launch short on a busy machine."""
    driver._launch = replace(driver._launch, timeout=1)
    if session := getattr(driver, "_session", None):
        session._launch, session._config.timeout = driver._launch, 1


@pytest.mark.parametrize("engine", ENGINES)
def test_an_endless_loop_and_then_a_frozen_browser(engine, probe):
    before = descendants()
    with closing(launch(Launch(engine))) as driver, ThreadPoolExecutor() as pool:
        probe.show(driver)
        probe.spin()
        assert driver.alive()
        processes = browser_processes(before)
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        impatient(driver)
        with pytest.raises(CouldNotRun, match="within 1 s"):
            driver.screenshot()
        list(pool.map(lambda _: driver.close(), range(2)))
        assert processes
        assert not any(map(running, processes))
        assert not driver.alive()
        with pytest.raises(CouldNotRun, match=r"closed|could not open the page"):
            driver.open(probe.url, DESKTOP)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_crashed_tab(engine, probe):
    before = descendants()
    with closing(launch(Launch(engine))) as driver:
        probe.show(driver)
        processes = browser_processes(before)
        kill_all(matching(processes, "--type=renderer", " tab", "WebKitWebProcess"))
        assert eventually(lambda: not driver.alive())
    assert not any(map(running, processes))


def test_a_dead_playwright_is_replaced(probe):
    before = descendants()
    with closing(launch(Launch("chromium"))) as driver:
        probe.show(driver)
        processes = browser_processes(before)
        (node,) = (node for node in matching(descendants(), "run-driver") if processes & descendants(node.pid))
        node.kill()
        with pytest.raises(CouldNotRun, match="Chromium could not"):
            driver.screenshot()
        assert not driver.alive()
    assert not any(map(running, processes))
    with closing(launch(Launch("chromium"))) as driver:
        probe.show(driver)
        probe.ask("paint(1, 2, 3)")
        assert painted(probe.shoot(driver)) == [(1, 2, 3)] * 3


@pytest.mark.parametrize("engine", ENGINES)
def test_a_browser_that_ends_at_once_is_an_error(engine, tmp_path):
    program = tmp_path / "broken"
    program.write_text("#!/bin/sh\necho no such library >&2\nexit 1\n")
    program.chmod(0o755)
    before = descendants()
    with pytest.raises(CouldNotRun, match="no such library"):
        launch(Launch(engine, executable=str(program), timeout=2 if engine == "webkit" else 30))
    assert not browser_processes(before)


def test_firefox_keeps_off_the_users_own_crash_reports(monkeypatch, tmp_path):
    """A minute after it starts, it hands that folder to its crash reporter, which is not behind the network_block."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    with closing(launch(Launch("firefox", channel="system"))):
        assert list(tmp_path.rglob("Pending Pings")) == list(tmp_path.rglob("firefox/Crash Reports")) == []


@pytest.mark.parametrize(
    ("ending", "engines"),
    [
        (signal.SIGINT, ENGINES),
        (signal.SIGKILL, ENGINES),
        (None, ["chromium", "webkit"]),
    ],
    ids=["ctrl-c", "sigkill", "exit"],
)
def test_nothing_outlives_the_harness(ending, engines):
    # pytest's own folder has too long a path for the sockets that browsers make in it.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [sys.executable, "-W", "error", "-c", HARNESS, *engines],
            env={**os.environ, "TMPDIR": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as harness,
    ):
        assert harness.stdout.readline() == "ready\n"
        processes = descendants(harness.pid)
        assert matching(processes, "Xvfb")
        assert list(Path(folder).iterdir())
        if ending:
            os.killpg(harness.pid, ending)
            harness.wait(2 * TIMEOUT)
        said, complained = harness.communicate("\n")
        assert (said, complained) == ("[True, True, True]\n" if ending == signal.SIGINT else "", "")
        assert all_end(processes)
        assert list(Path(folder).iterdir()) == []


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as a user who isn't root")
def test_a_user_who_is_not_root():
    # Root's own Python may be closed to others. The system's runs the same packages if it is the same version.
    python = shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath) or sys.executable
    packages = [path for path in sys.path if "site-packages" in path or not path.startswith(sys.base_prefix)]
    with tempfile.TemporaryDirectory() as home:
        shutil.chown(home, "nobody")
        options = {
            "env": {"PATH": os.defpath, "HOME": home, "PYTHONPATH": os.pathsep.join(packages)},
            "user": "nobody",
            "cwd": home,
        }
        try:
            subprocess.run([python, "-c", "import ghostplay.browsers.reaper"], check=True, **options)
        except (PermissionError, subprocess.CalledProcessError):
            pytest.skip("this environment is not readable by other users")
        command = [python, "-c", HARNESS, *ENGINES]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options) as harness:
            assert harness.stdout.readline() == "ready\n"
            processes = descendants(harness.pid)
            assert matching(processes, "--type=renderer")
            assert not matching(processes, "--no-sandbox")
            harness.communicate("\n")
        assert harness.returncode == 0
