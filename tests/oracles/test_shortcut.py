"""Leaving painting out must never change a verdict."""

import io

import pytest
from PIL import Image

from ghostplay.protocol.options import Options
from ghostplay.replay.worker import BrowserWorker
from support.projects import assert_matched, make_trace, observe, page, save_trace, write_files

FRAMES = 40
CANVAS = '<canvas id="c" width="200" height="100"></canvas>'
LOOP = "let n = 0, seen = 0; (function tick() { requestAnimationFrame(tick); draw(++n); })();"
FLAT = 'const x = c.getContext("2d"), spare = new OffscreenCanvas(200, 100), y = spare.getContext("2d");'
GL = """
const gl = c.getContext("webgl", {antialias: false}), program = gl.createProgram();
for (const [kind, source] of [
  [gl.VERTEX_SHADER, "uniform vec3 at; attribute float a; void main() { gl_Position = vec4(at.xy, a, 1); gl_PointSize = at.z; }"],
  [gl.FRAGMENT_SHADER, "precision mediump float; uniform sampler2D t; void main() { gl_FragColor = vec4(texture2D(t, gl_PointCoord).rgb + .3, 1); }"],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
}
gl.linkProgram(program); gl.useProgram(program);
const at = gl.getUniformLocation(program, "at"), texture = gl.createTexture(), target = gl.createFramebuffer();
gl.bindTexture(gl.TEXTURE_2D, texture);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
gl.bindFramebuffer(gl.FRAMEBUFFER, target);
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
function point(into, from, size, ...place) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, into); gl.bindTexture(gl.TEXTURE_2D, from);
  gl.viewport(0, 0, 64, 64); gl.uniform3f(at, ...place, size); gl.drawArrays(gl.POINTS, 0, 1);
}
"""  # noqa: E501
# GLITCH is 0, or 1 once the bug is planted. It shows only in frame 10, which a shortcut leaves out.
DOT = "fillRect(n * 4, 10 + (n === 10) * GLITCH * 30, 3, 3)"
PAGES = {
    "clears each frame": (True, FLAT, f"x.clearRect(0, 0, 200, 100); x.{DOT};"),
    "reads a canvas of its own": (
        True,
        FLAT,
        f"x.clearRect(0, 0, 200, 100); x.{DOT}; if (n === 15) seen = y.getImageData(0, 0, 1, 1).data[3] + 1;",
    ),
    "accumulates paint": (False, FLAT, f"x.{DOT};"),
    "reads pixels back": (
        False,
        FLAT,
        f"x.clearRect(0, 0, 200, 100); x.{DOT}; seen += x.getImageData(n * 4, 10, 1, 1).data[3];",
    ),
    "tests its path": (
        True,
        FLAT,
        f"x.clearRect(0, 0, 200, 100); x.{DOT}; x.beginPath(); x.rect(0, 0, 9, 9); seen += x.isPointInPath(1, 1);",
    ),
    "draws one canvas into another": (False, FLAT, f"y.{DOT}; x.clearRect(0, 0, 200, 100); x.drawImage(spare, 0, 0);"),
    "renders to a texture": (
        False,
        GL,
        "point(target, null, 2, n / 25 - 0.9, (n === 10) * GLITCH / 2); point(null, texture, 60, 0, 0);",
    ),
}


def game_page(setup, draw, glitch=0):
    return page(f"const GLITCH = {glitch}; {setup} function draw(n) {{ {draw} }} {LOOP}", CANVAS)


def open_recorded(game, files):
    project = game(files, "({n, seen})")
    save_trace(project, "play", make_trace(FRAMES))
    return project


def skipped_frames(monkeypatch):
    """Fills with the number of frames that each later run leaves out."""
    counts, serve = [], BrowserWorker.serve

    def counting(worker, trace, options, *rest, **more):
        counts.append(sum(last - first + 1 for spans in options.skip.values() for first, last in spans))
        return serve(worker, trace, options, *rest, **more)

    monkeypatch.setattr(BrowserWorker, "serve", counting)
    return counts


@pytest.mark.parametrize("name", PAGES)
def test_a_glitch_in_a_skipped_frame_is_caught_there(game, monkeypatch, name):
    can_skip, setup, draw = PAGES[name]
    project = open_recorded(game, game_page(setup, draw))
    assert_matched(project.update())
    counts = skipped_frames(monkeypatch)
    assert_matched(project.replay())
    assert [count > FRAMES / 2 for count in counts] == [can_skip] * 3

    write_files(project.config.game.dir, {"index.html": game_page(setup, draw, glitch=1)})
    # The page draws once as it loads, so its tenth drawing is in frame 9.
    assert [(r.outcome, r.first_bad_frame) for r in project.replay(rows=["chromium"])] == [("diverged", 9)]


def test_a_game_that_starts_to_read_pixels_is_drawn_in_full(game):
    """The reads change neither digest when all is drawn, but would see an empty canvas under the shortcut."""
    _, setup, draw = PAGES["clears each frame"]
    project = open_recorded(game, game_page(setup, draw))
    assert_matched(project.update())
    reading = f"{draw} seen += 255 - x.getImageData(n * 4, 10, 1, 1).data[3];"
    write_files(project.config.game.dir, {"index.html": game_page(setup, reading)})
    assert_matched(project.replay())


def png(size, colour=None):
    image = Image.new("RGBA", size, colour) if colour else Image.effect_noise(size, 100).convert("RGB")
    image.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def test_a_changed_image_is_caught_though_it_is_drawn_only_in_a_skipped_frame(game):
    setup = f'{FLAT} const image = new Image(); image.src = "mark.png";'
    draw = "x.clearRect(0, 0, 200, 50); if (n === 10) x.drawImage(image, 0, 60);"
    project = open_recorded(game, {"index.html": game_page(setup, draw), "mark.png": png((9, 9), (0, 0, 0, 0))})
    assert_matched(project.update(rows=["chromium"]))
    write_files(project.config.game.dir, {"mark.png": png((9, 9), "red")})
    assert [(r.outcome, r.oracle) for r in project.replay(rows=["chromium"])] == [("diverged", "drawing")]


@pytest.mark.parametrize(
    "draw",
    [
        "x.drawImage(image, 0, 0, n < 30 ? 150 : 40, n < 30 ? 150 : 40);",
        "for (let i = 0; i < 50; i++) { x.translate(977.3, 31.1); x.rotate(i + n); x.rotate(-i - n);"
        " x.translate(-977.3, -31.1); } x.rotate(0.3); x.drawImage(image, 0, 0); x.rotate(-0.3);",
    ],
    ids=["a shrunk image", "a matrix that is never reset"],
)
def test_pixels_do_not_depend_on_earlier_painting_or_real_frames(game, draw):
    setup = f'{FLAT} const image = new Image(); image.src = "noise.png";'
    project = game(
        {"index.html": game_page(setup, f"x.clearRect(-9, -9, 300, 200); {draw}"), "noise.png": png((333, 333))}
    )
    trace = make_trace(FRAMES)
    short = observe(project, trace, Options(skip={"*": [(1, FRAMES - 2)]}), [FRAMES])
    full = observe(project, trace, None, [20, FRAMES - 1, FRAMES])
    assert [row for row in full if full[row].screenshots[FRAMES] != short[row].screenshots[FRAMES]] == []


def test_a_canvas_that_is_no_longer_reset_is_caught(game, monkeypatch):
    """The streak is painted only in frames that are left out."""
    draw = "x.fillRect(0, 0, 9, 9); if (n > 6 && n < 14) x.fillRect(n * 9, 40, 9, 9);"
    project = open_recorded(game, game_page(FLAT, f"c.height = 100; {draw}"))
    assert_matched(project.update())
    counts = skipped_frames(monkeypatch)
    assert_matched(project.replay())
    assert [count > FRAMES / 2 for count in counts] == [True] * 3
    write_files(project.config.game.dir, {"index.html": game_page(FLAT, draw)})
    assert [(r.outcome, r.oracle) for r in project.replay()] == [("diverged", "drawing")] * 3


def test_a_source_that_cannot_be_drawn_throws_in_a_skipped_frame_too(game):
    setup = f"""{FLAT} const image = new Image(), shrunk = document.createElement("canvas"), thrown = [];
        const bitmap = spare.transferToImageBitmap(); image.src = "broken.png";"""
    draw = """if (n === 9) { x.drawImage(bitmap, 0, 0); x.drawImage(shrunk, 0, 0); }
        if (n === 10) { bitmap.close(); shrunk.setAttribute("width", 0); }
        if (n === 10) for (const source of [image, bitmap, shrunk])
          try { x.drawImage(source, 0, 0); thrown.push(false); } catch { thrown.push(true); }"""
    project = game({"index.html": game_page(setup, draw), "broken.png": "no image"}, "thrown")
    full, short = (observe(project, make_trace(12), Options(skip=skip)) for skip in ({}, {"*": [(4, 12)]}))
    assert full["chromium"].final_state == [True] * 3
    assert [run.final_state for run in short.values()] == [run.final_state for run in full.values()]


def test_the_marker_leaves_webgl_as_the_game_set_it(game):
    """A framebuffer of integers takes no marker, so it asks for a run in full."""
    setup = """const gl = c.getContext("webgl2", {stencil: true}), target = gl.createFramebuffer();
        const buffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer); gl.renderbufferStorage(gl.RENDERBUFFER, gl.R8UI, 4, 4);
        gl.bindFramebuffer(gl.FRAMEBUFFER, target);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, buffer);
        gl.scissor(1, 2, 3, 4); gl.clearStencil(5); gl.stencilMask(6); gl.clearDepth(0.5); gl.depthMask(false);
        gl.clearColor(0, 1, 0, 1); gl.colorMask(true, false, true, true); gl.enable(gl.RASTERIZER_DISCARD);
        const names = `SCISSOR_BOX SCISSOR_TEST STENCIL_CLEAR_VALUE STENCIL_WRITEMASK DEPTH_CLEAR_VALUE DEPTH_WRITEMASK
          COLOR_CLEAR_VALUE COLOR_WRITEMASK RASTERIZER_DISCARD FRAMEBUFFER_BINDING`.split(/\\s+/);"""
    draw = """gl.bindFramebuffer(gl.FRAMEBUFFER, target); gl.clearBufferuiv(gl.COLOR, 0, [n, 0, 0, 0]);
        seen = [gl.getError(), names.map((name) => String(gl.getParameter(gl[name])))];
        gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.clear(gl.COLOR_BUFFER_BIT);"""
    runs = observe(game(game_page(setup, draw), "seen"), make_trace(10), Options(skip={"*": [(4, 7)]}))
    for row, run in runs.items():
        assert (len(set(run.states)), run.final_state[0], "read-skipped-paint" in run.traits) == (1, 0, True), row


def test_taking_pictures_leaves_webgl_as_the_game_set_it_and_sees_the_canvas(game):
    setup = """const gl = c.getContext("webgl2"), target = gl.createFramebuffer();
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, target);
        gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
        gl.pixelStorei(gl.PACK_ROW_LENGTH, 7); gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
        gl.pixelStorei(gl.PACK_SKIP_ROWS, 3);
        const names = `PACK_ROW_LENGTH PACK_ALIGNMENT PACK_SKIP_ROWS PIXEL_PACK_BUFFER_BINDING
          READ_FRAMEBUFFER_BINDING`.split(/\\s+/);"""
    draw = """seen = [gl.getError(), names.map((name) => String(gl.getParameter(gl[name])))];
        gl.clearColor(n % 2, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);"""
    for row, run in observe(game(game_page(setup, draw), "seen"), make_trace(6), Options(pictures=True)).items():
        first, second, *rest = run.digests["canvases"]
        assert (len(set(run.states)), run.final_state[0], rest) == (1, 0, [first, second] * 2), row
        assert first != second
