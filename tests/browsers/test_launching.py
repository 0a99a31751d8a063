import pkgutil
from types import SimpleNamespace

import pytest

from ghostplay import CouldNotRun
from ghostplay.browsers import cache, launching
from ghostplay.browsers.discovery import Build
from ghostplay.browsers.driver import Launch


def test_a_driver_is_imported_while_no_other_thread_parses_and_starts_beside_others(monkeypatch):
    def resolve(_):
        was_locked = launching.PARSING.locked()
        return lambda *_: {"importing": was_locked, "starting": launching.PARSING.locked()}

    monkeypatch.setattr(pkgutil, "resolve_name", resolve)
    assert launching.launch(Launch("chromium")) == {"importing": True, "starting": False}


def test_a_browser_that_was_started_ahead_is_the_one_that_is_taken_or_gives_its_error(monkeypatch):
    started = []

    def launch(wanted):
        started.append(wanted.engine)
        if wanted.engine == "firefox":
            raise CouldNotRun("It crashed.")
        return SimpleNamespace(alive=lambda: True)

    monkeypatch.setattr(cache, "launch", launch)
    monkeypatch.setattr(cache, "find", lambda _: Build("bidi", "system"))
    browsers = cache.BrowserCache()
    browsers.start([Launch("chromium"), Launch("firefox")])
    assert browsers.take(Launch("chromium")).alive()
    with pytest.raises(CouldNotRun, match="crashed"):
        browsers.take(Launch("firefox"))
    assert sorted(started) == ["chromium", "firefox"]
