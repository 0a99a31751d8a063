"""What recording needs: a window for a person, and a Playwright page for a script."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from browsers.probe import DESKTOP, painted
from ghostplay.browsers.discovery import find
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.launching import launch
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page
from ghostplay.errors import CouldNotRun
from support.processes import eventually
from support.projects import ENGINES

pytestmark = pytest.mark.browser


def test_a_person_closes_the_window(probe, monkeypatch, tmp_path):
    desktop = browser_environment(Launch("chromium"), tmp_path, wants_x=True)
    for name in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(name, desktop[name])
    with closing(launch(Launch("chromium", headed=True))) as driver:
        probe.show(driver)
        probe.ask("paint(255, 0, 0)")
        image = probe.shoot(driver)
        assert (image.size, painted(image)) == ((640, 480), [(255, 0, 0)] * 3)
        assert driver.alive()
        # The pointer goes back afterwards, since other tests' windows keep clear of the middle.
        close = "search --sync --name Probe windowfocus --sync mousemove 300 300 key ctrl+w mousemove 960 540"
        subprocess.run(["xdotool", *close.split()], check=False, timeout=30, capture_output=True)
        assert eventually(lambda: not driver.alive())


def test_a_page_for_a_person_fills_firefoxs_window(probe, monkeypatch, tmp_path):
    desktop = browser_environment(Launch("firefox"), tmp_path, wants_x=True)
    for name in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(name, desktop[name])
    with closing(launch(Launch("firefox", headed=True))) as driver:
        driver.fill_window(probe.url)
        probe.await_load()
        assert abs(probe.ask("mozInnerScreenY + innerHeight - screenY - outerHeight")) < 10


@pytest.mark.parametrize("engine", ENGINES)
def test_a_window_needs_a_display(engine, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(CouldNotRun, match="no display"):
        launch(Launch(engine, headed=True))


def test_a_headless_browser_keeps_off_the_users_display(monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", ":987")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-987")
    env = browser_environment(Launch("webkit"), tmp_path, wants_x=True)
    assert env["DISPLAY"] != ":987"
    assert "WAYLAND_DISPLAY" not in env
    assert os.environ["DISPLAY"] == ":987"


def test_a_script_plays_beside_a_driver_and_another_playwright(probe):
    def play():
        with scripted_page(Launch("chromium"), Screen(320, 568, 2, touch=True), ProcessGroup()) as (page, build):
            assert page.url == "about:blank"
            with closing(launch(Launch("chromium"))) as driver:
                probe.show(driver)
                assert driver.build == build
            return page.evaluate("[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints]")

    with ThreadPoolExecutor() as pool:
        assert pool.submit(play).result() == [320, 568, 2, 1]


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_a_script_needs_a_build_that_playwright_drives(engine):
    wanted = Launch(engine, executable=find(Launch(engine, channel="system")).executable)
    with pytest.raises(CouldNotRun, match="Record on a Chromium row"), scripted_page(wanted, DESKTOP, ProcessGroup()):
        pass
