"""The series "sources" and "canvases", and the words for a changed image."""

import base64
import io
from pathlib import Path

import pytest
from PIL import Image

from ghostplay.compare.canvas_changes import explain
from ghostplay.protocol.observation import Fact
from ghostplay.protocol.options import Options
from support.projects import ENGINES, make_trace, observe, page

FIRST = 6
# Each case has a frame of its own on a wiped canvas. `pick` gives its first argument, or in the new build its second.
SEEN = {
    "file": "x.drawImage(pick(red, blue), 0, 0)",
    "data URL": "x.drawImage(pick(...inline), 0, 0)",
    "blob from XHR": "x.drawImage(pick(...requested), 0, 0)",
    "bitmap from fetch": "x.drawImage(pick(...fetched), 0, 0)",
    "blob of unknown origin": "x.drawImage(pick(...sliced), 0, 0)",
    "bitmap of an image": "x.drawImage(pick(...bitmaps), 0, 0)",
    "image with a new address": "x.drawImage(reused, 0, 0)",
    "pattern": "x.fillStyle = pick(...patterns); x.fillRect(0, 0, 9, 9)",
    "gradient": "x.fillStyle = pick(...gradients); x.fillRect(0, 0, 9, 9)",
    "colour stop": "const g = [ramp(), ramp()]; pick(...g).addColorStop(1, 'red'); x.fillStyle = g[0]; box(x)",
    "path": "const p = [new Path2D(), new Path2D()]; pick(...p).rect(0, 0, 5, 5); x.fill(p[0])",
    "context of a setting": "pick(x, hidden).fillStyle = 'red'; box(x)",
    "canvas as an image": "x.drawImage(pick(...sheets), 0, 0)",
    "size": "box(x); if (!NEW) c.width = c.width",
    "attributes": "const y = canvas('webgl', {alpha: !NEW}); y.clear(y.COLOR_BUFFER_BIT); show(y.canvas)",
    "canvas in the page": "show(pick(...sheets))",
    "shadow root": "show(pick(...sheets), shadow)",
    "iframe": "show(pick(...sheets), frames[0].document.body)",
    "bitmap renderer": "const r = canvas('bitmaprenderer'); r.transferFromImageBitmap(pick(...given)); show(r.canvas)",
    "controlled from offscreen": """const e = show(document.createElement('canvas'));
        e.transferControlToOffscreen().getContext('2d').drawImage(pick(red, blue), 0, 0)""",
    "texture": "paint(pick(red, blue))",
    "uniform": "gl.uniform1f(gl.getUniformLocation(program, pick('a', 'b')), .5); paint(red)",
    "changed file": "x.drawImage(edited, 0, 0)",
    "image left out": "box(x); if (!NEW) x.drawImage(blue, 0, 0)",
    "worker": "show(remote); painter.postMessage(pick('red', 'blue'))",
    "video": "const v = canvas('2d'); show(v.canvas); v.drawImage(pick(...videos), 0, 0)",
}
UNSEEN = {
    "order": "for (const at of pick([0, 20], [20, 0])) x.drawImage(at ? red : blue, at, 0)",
    "renamed and packed anew": "x.drawImage(renamed, 0, 0)",
    "hidden": "show(pick(...sheets)).style.visibility = 'hidden'",
    "out of the window": "show(pick(...sheets)).style.marginLeft = '-999px'",
    "detached": "hidden.drawImage(pick(red, blue), 0, 0)",
    "transparent": "box(x); if (NEW) show(canvas('2d').canvas)",
}
FRAME = {name: FIRST + at for at, name in enumerate(SEEN | UNSEEN)}
GAME = """
const pick = (...both) => both[NEW], both = (make) => Promise.all(["red.png", "blue.png"].map(make));
const load = (src, image = new Image()) => new Promise((done) => Object.assign(image, {src, onload: () => done(image)}));
const canvas = (...kind) => Object.assign(document.createElement("canvas"), {width: 16, height: 16}).getContext(...kind);
const x = c.getContext("2d"), hidden = canvas("2d"), gl = canvas("webgl"), shadow = host.attachShadow({mode: "closed"});
const shown = [], show = (element, parent = host.parentNode) => (shown.push(element), parent.appendChild(element));
const box = (context) => context.fillRect(0, 0, 9, 9), blobOf = async (name) => (await fetch(name)).blob();
const ramp = (colour = "green") => { const g = x.createLinearGradient(0, 0, 9, 0); g.addColorStop(0, colour); return g; };
const program = gl.createProgram();
for (const [kind, source] of [
  [gl.VERTEX_SHADER, "attribute float z; void main() { gl_Position = vec4(0, 0, z, 1); gl_PointSize = 8.; }"],
  [gl.FRAGMENT_SHADER, `precision mediump float; uniform sampler2D t; uniform float a, b;
    void main() { gl_FragColor = texture2D(t, gl_PointCoord) + vec4(0, a, b, 0); }`],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
}
gl.linkProgram(program); gl.useProgram(program); gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
function paint(image) {
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.drawArrays(gl.POINTS, 0, 1); show(gl.canvas);
}
const request = (name) => new Promise((done) => {
  const xhr = new XMLHttpRequest();
  xhr.open("GET", name); xhr.responseType = "blob"; xhr.send();
  xhr.onload = () => load(URL.createObjectURL(xhr.response)).then((image) => (URL.revokeObjectURL(image.src), done(image)));
});
const remote = document.createElement("canvas"), sent = remote.transferControlToOffscreen(), painter = new Worker("w.js");
painter.postMessage(sent, [sent]);
painter.onmessage = () => { throw new Error("The worker sends nothing"); };
let n = 0, cases = [];
(function tick() {
  requestAnimationFrame(tick);
  for (const element of shown.splice(0)) element.remove(), element.removeAttribute("style");
  c.height = c.height;
  cases[n++ - FIRST]?.();
})();
(async () => {
  const [[red, blue], inline, requested, fetched, sliced, edited, renamed, reused] = await Promise.all([
    both((name) => load(name)), Promise.all(INLINE.map((url) => load(url))), both(request),
    both((name) => blobOf(name).then(createImageBitmap)),
    both(async (name) => load(URL.createObjectURL((await blobOf(name)).slice(0)))),
    load("edited.png"), load(pick("red.png", "packed.png")), load("red.png"), NEW && load("blue.png?more"),
  ]);
  hidden.drawImage(reused, 0, 0);
  await load(pick("red.png", "blue.png"), reused);
  const [bitmaps, given] = await Promise.all([0, 1].map(() => both((_, at) => createImageBitmap([red, blue][at]))));
  const patterns = [red, blue].map((image) => x.createPattern(image, "repeat")), gradients = ["red", "blue"].map(ramp);
  const sheets = [red, blue].map((image) => { const y = canvas("2d"); y.drawImage(image, 0, 0); return y.canvas; });
  const videos = ["a.webm", "b.webm"].map((src) => Object.assign(document.createElement("video"), {src}));
  cases = [CASES];
})();
"""  # noqa: E501
BODY = '<canvas id="c" width="40" height="20"></canvas><span id="host"></span><iframe height="50"></iframe>'


def png(colour, **settings):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG", **settings)
    return file.getvalue()


def build(is_new):
    inline = [f"data:image/png;base64,{base64.b64encode(png(colour)).decode()}" for colour in ("red", "blue")]
    cases = ",".join(f"() => {{ {case} }}" for case in (SEEN | UNSEEN).values())
    script = f"const NEW = {is_new:d}, FIRST = {FIRST}, INLINE = {inline};{GAME.replace('CASES', cases)}"
    return {
        "index.html": page(script, BODY),
        "w.js": "let x; onmessage = ({data}) => x ? (x.fillStyle = data, x.fillRect(0, 0, 9, 9)) "
        ": x = data.getContext('2d')",
        "red.png": png("red"),
        "blue.png": png("blue"),
        "packed.png": png("red", compress_level=0),
        "edited.png": png("lime" if is_new else "teal"),
    }


@pytest.fixture(scope="module")
def runs(shared_game):
    """By engine: the old build with pictures, the same with no painting at all, and the new build with pictures."""
    last = max(FRAME.values())
    old, new, trace = shared_game(build(False)), shared_game(build(True)), make_trace(last)
    found = [
        observe(old, trace, Options(pictures=True)),
        observe(old, trace, Options(skip={"*": [(1, last)]}, checkpoints=tuple(FRAME.values()))),
        observe(new, trace, Options(pictures=True)),
    ]
    return {engine: [by_row[engine] for by_row in found] for engine in ENGINES}


def differing(old, new, series):
    return {name for name, frame in FRAME.items() if old.digests[series][frame - 1] != new.digests[series][frame - 1]}


@pytest.mark.parametrize("engine", ENGINES)
def test_pictures_differ_exactly_where_a_player_would_see_it(runs, engine):
    old, _, new = runs[engine]
    assert old.errors == new.errors == []
    assert differing(old, new, "canvases") == set(SEEN)
    assert old.read_back == new.read_back == set()


@pytest.mark.parametrize("engine", ENGINES)
def test_sources_differ_wherever_the_picture_does(runs, engine):
    old, _, new = runs[engine]
    # The server tells of a file that has changed.
    assert set(SEEN) - differing(old, new, "sources") == {"changed file"}


def test_sources_are_the_same_on_every_engine_with_and_without_painting(runs):
    series = [run.digests["sources"] for old, skipped, _ in runs.values() for run in (old, skipped)]
    assert series == [series[0]] * 6
    assert [list(skipped.digests).count("canvases") for _, skipped, _ in runs.values()] == [0] * 3


@pytest.mark.parametrize("engine", ENGINES)
def test_names_the_images(runs, engine):
    old, _, new = runs[engine]
    swapped = ["file", "blob from XHR", "bitmap from fetch", "pattern", "canvas as an image", "texture", "iframe"]
    words = dict.fromkeys(swapped, "red.png -> blue.png") | dict.fromkeys([*UNSEEN, "gradient", "uniform"], "")
    words |= {
        "data URL": "an image of 8x8 has changed",
        "changed file": "edited.png has changed",
        "image left out": "blue.png is no longer drawn",
    }
    assert {name: explain(old.facts["canvases"], new.facts["canvases"], FRAME[name]) for name in words} == words


def test_reading_only_what_may_have_changed_gives_the_digests_of_reading_all(game):
    frames, script = 900, Path(__file__).with_name("stamps.js").read_text(encoding="utf-8")
    project = game(page(f"const WHOLE = Boolean(location.search), CLIPPED = {frames - 20}; {script}"))
    parts, wholes = (
        observe(project, make_trace(frames, entry=entry), Options(pictures=True))
        for entry in ("index.html", "index.html?whole")
    )
    for row, whole in wholes.items():
        pairs = zip(parts[row].digests["canvases"], whole.digests["canvases"], strict=True)
        assert (row, [frame for frame, (one, other) in enumerate(pairs, 1) if one != other]) == (row, [])
        assert whole.errors == []
        assert len(set(whole.digests["canvases"])) > frames / 3


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ([], ["/a.png +1", "/b%20c.png +2"], "a.png, b c.png are now drawn"),
        (["/hero/idle.png +1"], ["/foe/idle.png +2"], "hero/idle.png -> foe/idle.png"),
        (["/a.png +1", "/b.png +2"], ["/a.png +3"], "a.png has changed; b.png is no longer drawn"),
        ([f"/{n}.png +{n}" for n in range(5)], [], "0.png, 1.png, 2.png and 2 more are no longer drawn"),
        (["/a.png +1", " paused"], [], ""),
        (["/a.png +1", " paused", " resumed"], [], "a.png is no longer drawn"),
    ],
)
def test_words(before, after, words):
    expected, actual = ([Fact("canvases", 1, *fact.split(" ")) for fact in facts] for facts in (before, after))
    assert explain(expected, actual, 1) == words
