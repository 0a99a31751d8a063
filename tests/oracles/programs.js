// Random drawing programs, each with a canvas of its own in a grid. With EDITED, each does one thing differently that
// no digest sees. The page gives SEED, EDITED, FLAT, PROGRAMS, COLUMNS and SIDE.
let seed = SEED;
const random = () => {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
};
const below = (limit) => Math.floor(random() * limit);
const pick = (list) => list[below(list.length)];
const sized = (canvas) => Object.assign(canvas, { width: SIDE, height: SIDE });
const anyCanvas = () => sized(pick([document.createElement("canvas"), new OffscreenCanvas(1, 1)]));

/** An ImageBitmap is hashed by its order of use, so its colour is free to change. */
function sprite(colour) {
  const canvas = new OffscreenCanvas(4, 4);
  const context = canvas.getContext("2d");
  for (const fill of ["red", "blue"]) {
    context.fillStyle = fill;
    context.fillRect(0, 0, 4, 4);
    const bitmap = canvas.transferToImageBitmap();
    if (fill === colour) canvas.kept = bitmap;
  }
  return canvas.kept;
}

const RESETS = [
  (x, edit) => edit || sized(x.canvas),
  (x, edit) => edit || x.canvas.setAttribute?.("height", SIDE),
  (x) => sized(x.canvas),
  (x) => x.reset(),
  (x) => x.clearRect(0, 0, SIDE, SIDE),
  (x) => x.clearRect(0, 0, SIDE, SIDE),
  (x) => x.clearRect(0, 0, SIDE, SIDE / 2),
  () => {},
];

function flatProgram(canvas) {
  const [shown, spare, store] = [canvas, anyCanvas(), anyCanvas()].map((each) => each.getContext("2d"));
  const image = sprite(EDITED ? "blue" : "red");
  // No digest shows which path a call went to.
  const [path, other] = [new Path2D(), new Path2D()];
  (EDITED ? path : other).rect(12, 0, 9, 9);
  const steps = [
    (x, at) => x.fillRect(at, at, 3, 3),
    (x, at) => x.drawImage(image, at, 20 - at),
    (x) => x.fill(path),
    (x) => x.beginPath(),
    (x, at) => (EDITED ? spare : x).rect(at, 2, 5, 5),
    (x, at) => x.rect(2, at, 5, 5),
    (x) => x.fill(),
    (x, at) => [x.beginPath(), x.rect(at, 0, 9, SIDE), x.clip()],
    (x, at) => [x.save(), x.beginPath(), x.rect(0, at, SIDE, 9), x.clip(), x.fillRect(0, 0, 9, SIDE), x.restore()],
    (x) => x.save(),
    (x) => x.restore(),
    (x) => x.drawImage(spare.canvas, 0, 0),
    () => store.drawImage(spare.canvas, 0, 0),
    () => Object.assign(store, { fillStyle: store.createPattern(spare.canvas, "repeat") }).fillRect(0, 0, SIDE, SIDE),
    () => store.drawImage(spare.canvas.transferToImageBitmap?.() ?? image, 0, 0),
  ];
  const resets = [pick(RESETS), pick(RESETS)];
  const chosen = Array.from({ length: 2 + below(5) }, () => sometimes(pick(steps), pick([shown, spare])));
  const showsStore = below(2);
  return (frame) => {
    resets[0](shown, EDITED);
    resets[1](spare, EDITED);
    for (const x of [shown, spare]) x.fillRect(22, 22, 2, 2);
    for (const step of chosen) step(frame);
    if (showsStore) shown.drawImage(store.canvas, 0, 0);
  };
}

/** A step runs in every frame, or in one that a shortcut leaves out. */
function sometimes(step, target) {
  const [only, offset] = [pick([0, 5 + below(6)]), below(20)];
  return (frame) => (!only || frame === only) && step(target, (frame + offset) % 20);
}

function glProgram(canvas) {
  const settings = { antialias: false, stencil: true, preserveDrawingBuffer: below(2) === 1 };
  const gl = canvas.getContext(pick(["webgl", "webgl2"]), settings);
  const program = gl.createProgram();
  for (const [kind, source] of [
    [
      gl.VERTEX_SHADER,
      "uniform vec4 at; attribute float a; void main() { gl_Position = vec4(at.xyz, a + 1.); gl_PointSize = at.w; }",
    ],
    [
      gl.FRAGMENT_SHADER,
      "precision mediump float; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_PointCoord); }",
    ],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const place = gl.getUniformLocation(program, "at");
  const upload = (texture, source) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    return texture;
  };
  const image = sprite(EDITED ? "blue" : "red");
  const [ink, first, second, copy] = [image, ...Array(3).fill(new ImageData(SIDE, SIDE))].map((source) =>
    upload(gl.createTexture(), source),
  );
  const target = gl.createFramebuffer();
  const into = (framebuffer) => gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attach = (texture) => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const point = (texture, size, at, depth = 0) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.uniform4f(place, at / 12, at / 16, depth, size);
    gl.drawArrays(gl.POINTS, 0, 1);
  };
  into(target);
  attach(first);
  const spare = anyCanvas().getContext("2d");
  const steps = [
    (to, at) => [into(to), point(ink, 4, at - 10)],
    (_, at) => [into(target), attach(second), point(ink, 4, at - 10), attach(first)],
    (to, at) => [
      into(to),
      point(ink, 4, at - 10),
      gl.bindTexture(gl.TEXTURE_2D, copy),
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE),
    ],
    (_, at) => [spare.drawImage(image, at, at), upload(copy, spare.canvas)],
    () => [into(null), gl.enable(gl.DEPTH_TEST), point(ink, 8, 0, -0.5), gl.disable(gl.DEPTH_TEST)],
  ];
  const clears = [0, 1].map(() =>
    pick([0, gl.COLOR_BUFFER_BIT, gl.COLOR_BUFFER_BIT, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT]),
  );
  const chosen = Array.from({ length: 1 + below(2) }, () => sometimes(pick(steps), pick([null, target])));
  const [shown, isTested] = [pick([first, second, copy]), below(2)];
  return (frame) => {
    spare.clearRect(0, 0, SIDE, SIDE);
    for (const [at, framebuffer] of [null, target].entries()) {
      into(framebuffer);
      gl.clear(clears[at]);
    }
    for (const step of chosen) step(frame);
    into(null);
    if (isTested) gl.enable(gl.DEPTH_TEST);
    point(shown, SIDE - 8, 0);
    gl.disable(gl.DEPTH_TEST);
  };
}

const programs = Array.from({ length: PROGRAMS }, (_, at) => {
  const canvas = document.body.appendChild(sized(document.createElement("canvas")));
  canvas.style = `position: absolute; left: ${(at % COLUMNS) * SIDE}px; top: ${Math.floor(at / COLUMNS) * SIDE}px`;
  return at < FLAT ? flatProgram(canvas) : glProgram(canvas);
});
let frame = 0;
requestAnimationFrame(function tick() {
  frame++;
  for (const program of programs) program(frame);
  requestAnimationFrame(tick);
});
