"""A screenshot holds nothing that a browser has kept from its earlier real frames."""

import io

import pytest
from PIL import Image

from ghostplay.goldens.images import decode
from support.projects import make_trace, observe, page

DRAWING = """const pen = c.getContext("2d");
let frame = 0;
(function draw() {
  EACH_FRAME;
  requestAnimationFrame(draw);
})();"""


def colours_at(game, place, canvas, each_frame):
    """The screenshot at frame 5 makes sure of a real frame before the change."""
    project = game(page(DRAWING.replace("EACH_FRAME", each_frame), canvas))
    runs = observe(project, make_trace(20), screenshots=[5, 20])
    return {row: decode(run.screenshots[20]).getpixel(place) for row, run in runs.items()}, runs


def test_a_canvas_does_not_keep_a_background_that_it_has_lost(game):
    canvas = '<canvas id="c" style="background: #000"></canvas>'
    change = 'pen.fillRect(frame, 0, 5, 5); if (++frame === 10) c.style.background = "linear-gradient(red, red)"'
    colours, runs = colours_at(game, (50, 50), canvas, change)
    assert colours == dict.fromkeys(runs, (255, 0, 0))
    assert "newly-painted" in runs["chromium"].traits


def test_a_blur_takes_in_what_lies_beyond_the_window(game):
    canvas = '<canvas id="c" style="position: absolute; top: -60px; left: -60px; filter: blur(15px)"></canvas>'
    colours, runs = colours_at(game, (1, 1), canvas, "if (++frame > 10) pen.fillRect(0, 0, 300, 150)")
    assert {row: max(colour) < 10 for row, colour in colours.items()} == dict.fromkeys(runs, True)


@pytest.mark.parametrize(
    ("style", "move"),
    [
        ("will-change: transform", "transform = `scale(${1 + frame / 8})`"),
        ("animation: fade 1s; position: relative; border-radius: 5px", "left = `${frame * 0.29}px`"),
    ],
)
def test_a_layer_is_drawn_as_it_now_is_whenever_it_was_first_seen(game, style, move):
    body = f"""<style>:root {{ transition: all 1s }} @keyframes fade {{ to {{ opacity: 0.5 }} }}</style>
      <canvas id="c"></canvas><p id="coins" style="{style}; width: 60px; margin: 0 200px; border: solid">Coins</p>"""
    change = f"coins.hidden = ++frame < 3; coins.style.{move}"
    project = game(page(DRAWING.replace("EACH_FRAME", change), body), "document.getAnimations().length")
    late, early = (observe(project, make_trace(20), screenshots=shots) for shots in ([20], [4, 12, 19, 20]))
    for row, run in late.items():
        assert len(decode(run.screenshots[20]).getcolors(10_000)) > 2
        assert (row, run.screenshots[20], run.states) == (row, early[row].screenshots[20], early[row].states)


@pytest.mark.parametrize("kind", ["gif", "png", "webp"])
def test_an_animated_image_shows_its_first_frame_and_a_script_gets_all_of_it(game, kind):
    first, second = (Image.new("RGB", (20, 20), colour) for colour in ("red", "blue"))
    first.save(file := io.BytesIO(), kind, save_all=True, append_images=[second], duration=[20, 60_000], lossless=True)
    script = f"var size; fetch('a.{kind}').then((answer) => answer.blob()).then((blob) => {{ size = blob.size }})"
    body = f'<div style="background: url(a.{kind}); height: 20px"></div><img src="a.{kind}">'
    project = game({"index.html": page(script, body), f"a.{kind}": file.getvalue()}, "size")
    # The second run has the browser's cache.
    for _ in range(2):
        for row, run in observe(project, make_trace(20), screenshots=range(4, 21, 4)).items():
            colours = [decode(run.screenshots[20]).getpixel((9, y)) for y in (9, 29)]
            assert (row, colours, run.untamed) == (row, [(255, 0, 0)] * 2, set())
            assert run.final_state == len(file.getvalue())


def test_a_framebuffer_that_stays_bound_is_left_alone_when_the_canvas_is_shown(game):
    script = """const gl = c.getContext("webgl2", { antialias: false }), own = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, own);
      for (const [format, place] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT16, gl.DEPTH_ATTACHMENT]]) {
        const buffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, format, 300, 150);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, place, gl.RENDERBUFFER, buffer);
      }
      let frame = 0;
      (function draw() {
        gl.clearColor(++frame < 10, frame >= 10, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
        gl.blitFramebuffer(0, 0, 300, 150, 0, 0, 300, 150, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        gl.bindFramebuffer(gl.FRAMEBUFFER, own);
        requestAnimationFrame(draw);
      })();"""
    project = game(page(script, '<canvas id="c"></canvas>'), "gl.getParameter(gl.FRAMEBUFFER_BINDING) === own")
    for row, run in observe(project, make_trace(20), screenshots=[5, 20]).items():
        assert (row, decode(run.screenshots[20]).getpixel((9, 9)), run.final_state) == (row, (0, 255, 0), True)
