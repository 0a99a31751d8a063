"""The drawing oracle sees a change in any one frame, with no `state`."""

import io

from PIL import Image

from support.projects import agreed_state, make_trace, observe, page

FLAT = 'const x = c.getContext("2d"), other = new OffscreenCanvas(9, 9).getContext("2d");'
GL = 'const gl = c.getContext("webgl"), B = gl.ARRAY_BUFFER; gl.bindBuffer(B, gl.createBuffer());'
FLAT_CHANGES = [
    "x.fillRect(v, 0, 3, 3)",
    "x.fillRect(v / 64, 0, 3, 3)",
    "x.fillStyle = `rgb(${v}, 0, 0)`",
    "x.globalAlpha = 1 - v / 2",
    "x.fillText(`score ${v}`, 0, 0)",
    "x.lineTo(v, 0)",
    "x.rotate(v)",
    "x.setLineDash([1, v])",
    "x.createLinearGradient(0, 0, 1, 1).addColorStop(v, 'red')",
    "new Path2D(`M0 0L9 ${v}`)",
    "x.putImageData(new ImageData(new Uint8ClampedArray([v, 0, 0, 0]), 1), 0, 0)",
    "(v ? x : other).fillRect(0, 0, 1, 1)",
    "words.textContent = v",
    "words.firstChild.data = v",
    "{ const p = words; p.remove(); queueMicrotask(() => { p.firstChild.data = v; document.body.append(p); }); }",
]
GL_CHANGES = [
    "gl.clearColor(v, 0, 0, 1)",
    "gl.bufferData(B, Float32Array.from({length: 4099}, (_, i) => (i === 2000 ? v : 0)), gl.STATIC_DRAW)",
    "gl.bufferData(B, Float32Array.from({length: 4099}, (_, i) => i === 16 + 16 * v), gl.STATIC_DRAW)",
    "gl.bufferData(B, Float32Array.from({length: 64}, (_, i) => (v && i % 8 === 0 ? -1 : 1)), gl.STATIC_DRAW)",
    "gl.bufferSubData(B, 0, new Uint8Array([1, 2, v]))",
    "gl.drawArrays(gl.POINTS, 0, v)",
]


def unseen(game, setup, changes):
    """Each change gets four frames: one to settle, two alike, and one with `v` changed."""
    calls = ",".join(f"(v) => {change}" for change in changes)
    script = f"""{setup} const changes = [{calls}]; let n = 0;
        requestAnimationFrame(function tick() {{ changes[n >> 2](+(n++ % 4 === 3)); requestAnimationFrame(tick); }});"""
    runs = observe(game(page(script, "<canvas id=c></canvas><p id=words>")), make_trace(4 * len(changes)))
    assert [run.errors for run in runs.values()] == [[]] * 3
    assert len({run.drawings.tobytes() for run in runs.values()}) == 1
    seen = runs["chromium"].drawings
    return [change for at, change in enumerate(changes) if not seen[4 * at + 1] == seen[4 * at + 2] != seen[4 * at + 3]]


def test_canvas_2d_and_text(game):
    assert unseen(game, FLAT, FLAT_CHANGES) == []


def test_webgl(game):
    assert unseen(game, GL, GL_CHANGES) == []


def test_each_screenshot_shows_its_own_frame(game):
    """A WebGL canvas too, which the browser would clear once it has shown it."""
    script = """const x = a.getContext("2d"), gl = b.getContext("webgl"); let n = 0;
        requestAnimationFrame(function tick() {
          x.fillStyle = `rgb(${++n * 10}, 0, 0)`; x.fillRect(0, 0, 300, 150);
          if (n < 8) { gl.clearColor(0, n * 10 / 255, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); }
          requestAnimationFrame(tick);
        });"""
    frames = range(1, 11)
    runs = observe(game(page(script, "<canvas id=a></canvas><br><canvas id=b></canvas>")), make_trace(10), None, frames)
    for row, run in runs.items():
        images = [Image.open(io.BytesIO(run.screenshots[frame])).convert("RGB") for frame in frames]
        shown = [(image.getpixel((50, 50))[0], image.getpixel((50, 200))[1]) for image in images]
        assert shown == [(10 * frame, 10 * min(frame, 7)) for frame in frames], row


def test_text_does_not_depend_on_the_scale_of_the_run_before(game):
    project = game(page("", "<input value='green'>"))
    runs = [observe(project, make_trace(1, scale=scale), None, [1], ["chromium"]) for scale in (2, 1, 1)]
    assert runs[1]["chromium"].screenshots == runs[2]["chromium"].screenshots


def test_a_number_that_a_canvas_was_given_reads_back_alike_on_every_engine(game):
    script = """const pen = document.createElement("canvas").getContext("2d");
      var seen = {};
      for (const name of ["globalAlpha", "lineWidth", "miterLimit", "lineDashOffset", "shadowBlur", "shadowOffsetX"]) {
        pen[name] = 0.1 + 0.2; pen.save(); pen[name] = 0.7; pen.restore(); pen[name] = NaN;
        seen[name] = pen[name];
      }"""
    assert agreed_state(game(page(script), "seen"), make_trace(1))["globalAlpha"] == 0.1 + 0.2
