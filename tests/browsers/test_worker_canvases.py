"""A canvas that a worker paints reaches the window by a way of its own, in real time."""

import pytest

from ghostplay import Project
from ghostplay.browsers import firefox_prefs
from ghostplay.goldens.images import decode
from support.projects import ENGINES, make_trace, page, write_game

pytestmark = pytest.mark.browser

FRAMES = range(1, 13)
# The page asks for ten more of red in each frame. `SEND` says when.
PAGE = """
    const canvas = document.querySelector("canvas").transferControlToOffscreen();
    const worker = new Worker("WORKER");
    worker.postMessage(canvas, [canvas]);
    let red = 0;
    const send = () => worker.postMessage((red += 10));
    requestAnimationFrame(function tick() {
      SEND;
      requestAnimationFrame(tick);
    });
"""
WORKERS = {
    "flat.js": """
        let x;
        onmessage = ({ data }) => {
          if (!x) return (x = data.getContext("2d"));
          x.fillStyle = `rgb(${data} 0 0)`;
          x.fillRect(0, 0, 40, 40);
        };
    """,
    # It is busy for a while before it paints.
    "slow.js": """
        importScripts("flat.js");
        const paint = onmessage;
        onmessage = (event) => {
          for (let at = 0; at < 1e6; at++) self.sum = at;
          paint(event);
        };
    """,
    "nested.js": """
        const inner = new Worker("flat.js");
        onmessage = ({ data }) => inner.postMessage(data, data.getContext ? [data] : []);
    """,
    "growing.js": """
        importScripts("flat.js");
        const paint = onmessage;
        onmessage = (event) => {
          if (x) x.canvas.width = x.canvas.height = event.data;
          paint(event);
        };
    """,
    "deep.js": """
        let x;
        onmessage = ({ data }) => {
          if (!x) return (x = data.getContext("webgl"));
          x.clearColor(data / 255, 0, 0, 1);
          x.clear(x.COLOR_BUFFER_BIT);
        };
    """,
    # It paints one more column in each frame, and leaves the clearing to the browser.
    "columns.js": """
        let x;
        onmessage = ({ data }) => {
          if (!x) return (x = data.getContext("webgl"));
          x.enable(x.SCISSOR_TEST);
          x.scissor(data / 10, 0, 1, 40);
          x.clearColor(0, 0, 0, 1);
          x.clear(x.COLOR_BUFFER_BIT);
        };
    """,
}


def screenshots(folder, row, worker, frames, send="send()"):
    script = PAGE.replace("WORKER", worker).replace("SEND", send)
    files = {"index.html": page(script, '<canvas width="40" height="40"></canvas>'), **WORKERS}
    with Project(write_game(folder, files)) as project, project.pool.worker(row) as browser:
        run = browser.observe(make_trace(max(frames)), None, list(frames))
    assert run.errors == []
    return [decode(png) for png in run.screenshots.values()]


@pytest.mark.parametrize("row", ENGINES)
@pytest.mark.parametrize(
    ("worker", "send"),
    [("flat.js", "send()"), ("deep.js", "send()"), ("nested.js", "send()"), ("slow.js", "fetch('data:,').then(send)")],
    ids=["2d", "webgl", "nested", "asked at the end of the frame"],
)
def test_a_screenshot_shows_all_that_a_worker_was_asked_to_paint(tmp_path, monkeypatch, row, worker, send):
    monkeypatch.setitem(firefox_prefs._PAGE, "layout.frame_rate", 20)
    images = screenshots(tmp_path, row, worker, FRAMES, send)
    assert [image.getpixel((20, 20)) for image in images] == [(10 * frame, 0, 0) for frame in FRAMES]


@pytest.mark.parametrize("row", ENGINES)
def test_a_workers_webgl_buffer_is_cleared_in_each_virtual_frame(tmp_path, row):
    images = screenshots(tmp_path, row, "columns.js", [10, 20, 30])
    assert [[x for x in range(40) if image.getpixel((x, 20)) == (0, 0, 0)] for image in images] == [[10], [20], [30]]


@pytest.mark.parametrize("row", ENGINES)
def test_the_size_that_a_worker_gives_its_canvas_is_no_part_of_the_markup(game, row):
    script = PAGE.replace("WORKER", "growing.js").replace("SEND", "send()")
    body = '<canvas width="40" style="width: 40px; height: 40px"></canvas>'
    with game({"index.html": page(script, body), **WORKERS}).pool.worker(row) as browser:
        # A screenshot lets real frames pass, in which the browser writes the size into the element.
        run = browser.observe(make_trace(4), None, [1, 2, 3])
    assert len(set(run.digests["markup"])) == 1
