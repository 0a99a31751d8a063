"""Finds the cases in `pages/`, and replays a page until they are all done."""

import re

from sources.site import PAGES
from support.projects import START, make_trace, write_files

_NAME = re.compile(r"""^(?:check|tamed)\(\s*(["'])(.*?)\1,""", re.MULTILINE)
CASES = {
    path.stem: names
    for path in sorted(PAGES.glob("*.js"))
    if (names := [found[2] for found in _NAME.finditer(path.read_text(encoding="utf-8"))])
}
SURROUNDINGS = {"start": START, "timezone": "America/New_York", "locale": "de-DE"}


def write_site(folder, app="create_app", state="outcomes"):
    config = f'[game]\nwsgi = "sources.site:{app}"\nstate = "{state}"\nviewport = [480, 320]\n'
    write_files(folder, {"playwright.config": config})
    return folder


def run_page(worker, page):
    with worker.play(make_trace(1, entry=f"run/{page}", **SURROUNDINGS)) as playback:
        while playback.frame < 10_000 and not playback.run_to(playback.frame + 300).state["done"]:
            pass
        return playback.finish()
