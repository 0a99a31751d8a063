"""Of a heap that is passed to WebGL 2 with an offset, only the part that is read counts."""

from support.projects import make_trace, observe, page

# Each call, and the bytes or floats that it reads.
CALLS = {
    "uniform4fv(null, floats, at, 4)": 4,
    "uniformMatrix2fv(null, false, floats, at, 4)": 4,
    "bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW, at, 5)": 5,
    "bufferSubData(gl.ARRAY_BUFFER, 0, bytes, at, 3)": 3,
    "clearBufferfv(gl.COLOR, 0, floats, at)": 4,
    "texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 3, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, bytes, at)": 12 + 9,
    "texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 1, gl.RGB, gl.UNSIGNED_BYTE, bytes, at)": 6,
    "texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 1, 2, 3, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes, at)": 24,
}
# A frame for each: as it is, moved with other neighbours, and with its last value changed.
SCRIPT = """
  const gl = document.querySelector("canvas").getContext("webgl2"), calls = [%s];
  let frame = 0;
  requestAnimationFrame(function draw() {
    const [[call, count], step] = [calls[Math.floor(frame / 3)], frame++ %% 3], at = step === 1 ? 40 : 8;
    const bytes = new Uint8Array(100).fill(step).fill(9, at, at + count);
    if (step === 2) bytes[at + count - 1] = 8;
    call(bytes, Float32Array.from(bytes), at);
    if (frame < 3 * calls.length) requestAnimationFrame(draw);
  });"""


def test_what_lies_beside_the_range_does_not_count_and_its_last_value_does(game):
    calls = ", ".join(f"[(bytes, floats, at) => gl.{call}, {count}]" for call, count in CALLS.items())
    for run in observe(game(page(SCRIPT % calls, "<canvas></canvas>")), make_trace(3 * len(CALLS) + 1)).values():
        seen = {call: run.drawings[3 * at : 3 * at + 3] for at, call in enumerate(CALLS)}
        assert [call for call, (first, moved, changed) in seen.items() if not first == moved != changed] == []
