"""An engine may load its pictures in another way where it takes the browser for Safari."""

import io

import pytest
from PIL import Image

from support.projects import make_trace, observe, page

pytestmark = pytest.mark.browser

LOADER = page(
    """
    var frame = 0, readyAt = null;
    requestAnimationFrame(function tick() { frame++; requestAnimationFrame(tick); });
    const byElement = (src) => new Promise((onload) => Object.assign(new Image(), { src, onload }));
    const byRequest = async (url) => createImageBitmap(await (await fetch(url)).blob());
    const load = navigator.userAgent.includes("Chrome/") ? byRequest : byElement;
    setTimeout(() => fetch("list.txt").then((list) => list.text()).then(load).then(() => { readyAt = frame; }), 20);
    """
)
ROWS = '[rows.chromium]\n[rows.webkit]\n[rows.disguised]\nengine = "webkit"\nuser_agent = "Chrome/140"'


def test_a_rows_user_agent_evens_out_a_loader_that_goes_by_it(game):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    project = game({"index.html": LOADER, "list.txt": "a.png", "a.png": picture.getvalue()}, "readyAt", ROWS)
    ready = {row: run.final_state for row, run in observe(project, make_trace(6)).items()}
    assert ready["webkit"] + 1 == ready["disguised"] == ready["chromium"]
