"""Finding, installing and examining, on a PATH of stand-in programs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ghostplay.browsers import install, playwright_options
from ghostplay.browsers.discovery import Build, find
from ghostplay.browsers.driver import Launch
from ghostplay.cli.doctor import examine
from ghostplay.errors import CouldNotRun
from support.projects import ENGINES


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Empties the machine of browsers, and gives a way to add programs."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return add


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (Launch("firefox"), "No Firefox was found. Run `ghostplay install`"),
        (Launch("webkit"), "No WebKit was found"),
        (Launch("chromium", executable="/no/chrome"), "/no/chrome is missing"),
        (Launch("webkit", channel="beta"), 'no channel "beta"'),
        (Launch("chromium", remote="grid.test:4444"), "starts with ws://"),
    ],
)
def test_refusals(program, wanted, message):
    with pytest.raises(CouldNotRun, match=message):
        find(wanted)


def test_a_window_needs_the_whole_chromium(program):
    shell, whole = program("chromium-headless-shell"), program("chromium")
    assert find(Launch("chromium")).executable == shell
    assert find(Launch("chromium", headed=True)).executable == whole


def test_a_snap_is_passed_over(program):
    program("chromium-browser", 'exec /snap/bin/chromium "$@"')
    chrome = program("google-chrome")
    assert find(Launch("chromium")).executable == chrome


def test_playwrights_builds_come_first(program):
    firefox = program("firefox")
    assert find(Launch("firefox")).protocol == "bidi"
    plan = subprocess.check_output([sys.executable, "-m", "playwright", "install", "--dry-run"], text=True)
    for line in plan.splitlines():
        if "Install location:" in line:
            folder = Path(line.partition(":")[2].strip())
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "INSTALLATION_COMPLETE").touch()
    for wanted in [*map(Launch, ENGINES), Launch("chromium", headed=True)]:
        assert find(wanted).source == "Playwright"
    assert find(Launch("firefox", channel="system")).executable == firefox


def test_a_remote_builds_name_holds_no_secret():
    assert find(Launch("firefox", remote="https://me:word@grid.test:8/token")).source == "remote at grid.test:8"


@pytest.fixture
def debian(program, monkeypatch):
    """Playwright's download fails, and apt-get brings a stand-in for each program."""
    monkeypatch.setattr(sys, "executable", program("python", "echo no route; exit 1"))
    monkeypatch.setattr(install, "_is_ubuntu", lambda: False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    program("sudo", 'shift; exec /usr/bin/env "$@"')
    brings = "chromium:chromium firefox-esr:firefox-esr webkit2gtk-driver:WebKitWebDriver xvfb:Xvfb"
    copy = 'case " $* " in *" ${pair%:*} "*) /bin/cp "$0" "$PATH/${pair#*:}";; esac'
    program("apt-get", f"for pair in {brings}; do {copy}; done")


def test_install_falls_back_to_packages_and_later_still_prefers_playwrights_builds(debian):
    said = []
    install.install(said.append)
    download, _, update, packages, done = said
    assert download.endswith("-m playwright install chromium firefox webkit")
    assert update.startswith("$ sudo ")
    assert {"chromium-headless-shell", "firefox-esr", "webkit2gtk-driver"} <= set(packages.split())
    install.install(said.append)
    assert said[5:] == [download, done] and done == "Installed: Chromium (system), Firefox (system), WebKit (system)."


def test_install_fails_again_while_the_libraries_are_missing(debian, program, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    program("python", 'test "$3" != install-deps')
    for is_downloaded in (False, True):
        monkeypatch.setattr(install, "_is_downloaded", lambda _, answer=is_downloaded: answer)
        with pytest.raises(CouldNotRun, match="the libraries that they need are not"):
            install.install(lambda _: None)


def test_install_leaves_ubuntus_snaps_alone(debian, monkeypatch):
    monkeypatch.setattr(install, "_is_ubuntu", lambda: True)
    with pytest.raises(CouldNotRun, match=r"(?s)Could not get Chromium and Firefox\..*no route.*snap"):
        install.install(lambda _: None)
    assert not install.missing(Launch("webkit"))


@pytest.mark.browser
def test_the_doctor_starts_what_it_finds(program):
    program("firefox", "echo libxul is missing; exit 1")
    program("Xvfb", f'PATH={os.defpath} exec Xvfb "$@"')
    chromium, firefox, _ = examine()
    assert (chromium.problem, chromium.hint) == ("Chromium was not found.", "Run `ghostplay install`.")
    assert firefox.build is None
    assert "libxul is missing" in firefox.problem


@pytest.mark.browser
def test_the_doctor_names_each_build():
    findings = examine()
    assert [(finding.engine, finding.problem) for finding in findings] == [(engine, None) for engine in ENGINES]
    assert all(finding.build.lower().startswith(finding.engine) for finding in findings)


@pytest.mark.parametrize(
    ("rule", "source", "can"), [("0", "Playwright", True), ("1", "Playwright", False), ("1", "system", True)]
)
def test_chromium_keeps_its_sandbox_unless_ubuntu_denies_it(monkeypatch, tmp_path, rule, source, can):
    (tmp_path / "rule").write_text(f"{rule}\n")
    monkeypatch.setattr(playwright_options, "_UBUNTU_RULE", tmp_path / "rule")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert playwright_options._can_sandbox(Build("playwright", source)) is can
