import pytest
from PIL import ImageOps

from ghostplay import Project
from ghostplay.browsers import firefox_prefs
from ghostplay.goldens.images import decode
from support.projects import ENGINES, make_trace, page, save_trace, write_game

pytestmark = pytest.mark.browser

FORM = page(
    """
    const fields = document.querySelectorAll("input");
    let frame = 0;
    (function tick() {
      const field = fields[++frame / 7 % fields.length];
      if (field) field.focus(), (field.checked = !field.checked);
      mote.style.left = `${(frame * 3) % 200}px`;
      requestAnimationFrame(tick);
    })();
    """,
    '<div id="mote" style="position:absolute;top:3px;width:5px;height:9px;background:#8883"></div><input size="5">'
    '<input type="checkbox"><input type="radio" name="a"><input type="radio" name="a"><input type="range">',
)


LAYERED = f"{FORM}<style>body {{ height: 99px; transform: perspective(300px) rotateX(20deg) translateZ(1px) }}</style>"


@pytest.mark.parametrize("markup", [FORM, LAYERED], ids=["flat", "layered"])
def test_webkits_picture_does_not_depend_on_the_frames_that_it_happened_to_show(game, markup):
    with game(markup).pool.worker("webkit") as worker:
        runs = [worker.observe(make_trace(60), None, [*range(60, 0, -step)]) for step in (60, 5, 8, 13)]
    assert len({run.screenshots[60] for run in runs}) == 1


# Each painter takes a shade of red.
PAINTERS = page(
    """
    const canvas = (owner = document) => owner.body.appendChild(
      Object.assign(owner.createElement("canvas"), { width: 40, height: 40, style: "float: left" }),
    );
    const flat = (x) => (red) => { x.fillStyle = `rgb(${red} 0 0)`; x.fillRect(0, 0, 40, 40); };
    const deep = (x) => (red) => { x.clearColor(red / 255, 0, 0, 1); x.clear(x.COLOR_BUFFER_BIT); };
    const painters = {
      "2d": () => flat(canvas().getContext("2d")),
      offscreen: () => flat(canvas().transferControlToOffscreen().getContext("2d")),
      webgl: () => deep(canvas().getContext("webgl")),
      webgl2: () => deep(canvas().getContext("webgl2")),
      framed() {
        const { contentDocument } = document.body.appendChild(document.createElement("iframe"));
        return deep(canvas(contentDocument).getContext("webgl"));
      },
    };
    const paint = painters[location.search.slice(1)]();
    let red = 0;
    requestAnimationFrame(function tick() {
      paint((red += 10));
      requestAnimationFrame(tick);
    });
    """
)


@pytest.mark.parametrize("row", ENGINES)
def test_a_screenshot_shows_its_own_frame_however_late_the_real_one_comes(tmp_path, monkeypatch, row):
    # Five real frames a second, as on a very busy machine. Only Firefox has such a setting.
    monkeypatch.setitem(firefox_prefs._PAGE, "layout.frame_rate", 5)
    kinds, reds = ["2d", "offscreen", "webgl", "webgl2", "framed"], {}
    with Project(write_game(tmp_path, PAINTERS)) as project, project.pool.worker(row) as worker:
        for kind in kinds:
            run = worker.observe(make_trace(3, entry=f"index.html?{kind}"), None, [1, 2, 3])
            reds[kind] = [decode(png).getpixel((20, 20)) for png in run.screenshots.values()]
    assert reds == {kind: [(10, 0, 0), (20, 0, 0), (30, 0, 0)] for kind in kinds}


@pytest.mark.parametrize("row", ENGINES)
@pytest.mark.parametrize("start", [(640, 480), (320, 568)], ids=["wide", "narrow"])
def test_a_screenshot_on_the_frame_of_a_resize_shows_the_new_layout(game, row, start):
    corner = '<div style="position:fixed;inset:auto 0 0 auto;width:4px;height:4px;background:#000"></div>'
    sizes = dict(enumerate([(900, 400), (500, 300), (700, 600), (520, 640)] * 2, 1))
    events = [{"frame": frame, "type": "resize", "values": size} for frame, size in sizes.items()]
    with game(page("", corner)).pool.worker(row) as worker:
        run = worker.observe(make_trace(len(sizes), events, viewport=start), None, list(sizes))
    images = {frame: decode(png) for frame, png in run.screenshots.items()}
    assert {frame: image.size for frame, image in images.items()} == sizes
    for image in images.values():
        assert ImageOps.invert(image).getbbox() == (image.width - 4, image.height - 4, *image.size)


def test_a_canvas_that_a_worker_paints_outlives_garbage_collection(tmp_path, monkeypatch):
    # Only Firefox lets a page ask for one.
    monkeypatch.setitem(firefox_prefs._PAGE, "dom.testing.testutils.enabled", True)
    script = """
        const canvas = document.querySelector("canvas").transferControlToOffscreen();
        const worker = new Worker("painter.js");
        worker.postMessage(canvas, [canvas]);
    """
    files = {
        "index.html": page(script, "<canvas></canvas>"),
        "painter.js": 'onmessage = ({ data }) => (self.x = data.getContext("2d")).fillRect(0, 0, 40, 40);',
    }
    with Project(write_game(tmp_path, files)) as project:
        save_trace(project, "play", make_trace(3))
        with project.play("play", "firefox") as replay:
            assert replay.run_to().pixel(20, 20) == (0, 0, 0)
            replay.evaluate("TestUtils.gc()")
            assert replay.pixel(20, 20) == (0, 0, 0)
