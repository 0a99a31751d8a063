import base64
from contextlib import closing

import pytest

from ghostplay.browsers import firefox_profile
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.launching import launch
from support.projects import make_trace, observe, page, write_files


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/ghostplay/firefox"


@pytest.mark.browser
def test_the_first_start_keeps_a_profile_which_another_version_throws_away(cache):
    with closing(launch(Launch("firefox"))) as driver:
        if "system" not in driver.build:
            pytest.skip("Playwright makes the profile of its own Firefox.")
    (kept,) = cache.iterdir()
    assert (kept / "startupCache").is_dir() and not (kept / "prefs.js").exists()
    (kept / "compatibility.ini").write_text("[Compatibility]\nLastVersion=999.0_20990101000000/20990101000000\n")
    with closing(launch(Launch("firefox"))) as driver:
        assert driver.alive()
    assert list(cache.iterdir()) == []


def test_without_a_cache_folder_the_profile_is_empty(cache, tmp_path):
    write_files(tmp_path, {"cache": "a file is in the way"})
    assert not firefox_profile.is_wanted("firefox")
    firefox_profile.copy_to(tmp_path / "profile", "firefox")
    assert list((tmp_path / "profile").iterdir()) == []


def test_a_data_url_has_no_mark_of_the_session(game):
    project = game(page('var url = document.createElement("canvas").toDataURL()'), "[url.slice(22)]")
    ((png,),) = (run.final_state for run in observe(project, make_trace(1), rows=["firefox"]).values())
    assert b"IDAT" in base64.b64decode(png) and b"deBG" not in base64.b64decode(png)
