// Paints a canvas at random, and mostly as in the frame before. With WHOLE it also puts a pixel out of sight
// in every frame, after which all of the canvas has to be read. The page gives WHOLE, and the frame CLIPPED.
let seed = 20300304;
const random = () => {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
};
const below = (limit) => Math.floor(random() * limit);
const pick = (list) => list[below(list.length)];
const [WIDTH, HEIGHT] = [230, 110];
const canvas = document.body.appendChild(
  Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }),
);
const x = canvas.getContext("2d");
const colour = () => pick(["red", "#123456", "rgba(0, 90, 200, 0.5)", "rgba(9, 9, 9, 0.999)", "hsl(100.1 50% 50%)"]);
const spot = () => [below(WIDTH + 20) - 20 + pick([0, 0, 0.3]), below(HEIGHT + 20) - 20 + pick([0, 0, 0.5])];
const area = () => [
  ...spot(),
  ...pick([
    [9, 9],
    [-40, 33],
    [90.6, 80.1],
  ]),
];

function sheet(made, hasHole) {
  const context = Object.assign(made, { width: 21, height: 13 }).getContext("2d");
  for (let at = 0; at < 21; at++) {
    context.fillStyle = `rgb(${below(256)} ${below(256)} 0)`;
    context.fillRect(at, 0, 1, 13);
  }
  if (hasHole) context.clearRect(9, 5, 4, 4);
  return made;
}
const sheets = [0, 1].flatMap((hasHole) => [
  sheet(document.createElement("canvas"), hasHole),
  sheet(new OffscreenCanvas(1, 1), hasHole),
]);
const load = (src) => Object.assign(new Image(), { src });
const vector =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="2" height="1" fill="teal"/></svg>';
const images = [
  ...sheets,
  sheet(new OffscreenCanvas(1, 1), false).transferToImageBitmap(),
  load(sheets[0].toDataURL()),
  load(`data:image/svg+xml,${vector}`),
];
const ramp = x.createLinearGradient(0, 0, WIDTH, 0);

// Each makes a step, which does the same in every frame until it is replaced.
const call =
  (name, ...args) =>
  () =>
    x[name](...args);
const set = (name, value) => () => Reflect.set(x, name, value);
const both =
  (...steps) =>
  () =>
    steps.map((step) => step());
const ground = () =>
  pick([
    call("clearRect", 0, 0, WIDTH, HEIGHT),
    call("drawImage", pick(images), 0, 0, WIDTH, HEIGHT),
    call("drawImage", pick(images), pick([0, -3]), 0, 17, 13, 0, 0, WIDTH, HEIGHT),
    both(set("fillStyle", colour()), call("fillRect", pick([0, 0.1]), 0, WIDTH, HEIGHT)),
    () => {},
  ]);
const segment = () =>
  pick([
    call("lineTo", ...spot()),
    call("quadraticCurveTo", ...spot(), ...spot()),
    call("bezierCurveTo", ...spot(), ...spot(), ...spot()),
    call("arcTo", ...spot(), ...spot(), 30),
    call("arc", ...spot(), below(50), 0, 5, true),
    call("ellipse", ...spot(), 3, below(70), random(), 0, 7),
    call(pick(["rect", "roundRect"]), ...area(), 3),
  ]);
const shape = () =>
  both(
    set("lineWidth", pick([1, 24])),
    set("font", pick(["9px serif", "italic 30px sans-serif"])),
    set("textAlign", pick(["left", "center", "right"])),
    set("textBaseline", pick(["top", "alphabetic", "bottom"])),
    pick([
      both(call("beginPath"), segment(), segment(), call(pick(["fill", "stroke"]))),
      both(call("beginPath"), segment(), under(segment), call("stroke")),
      call(pick(["fillText", "strokeText"]), pick(["Àj fÅ", 1234567]), ...spot(), ...pick([[], [20]])),
      call("strokeRect", ...area()),
    ]),
  );
const paint = () => (below(4) ? block() : shape());
const block = () =>
  pick([
    call("clearRect", ...area()),
    both(set("fillStyle", pick([colour(), colour(), ramp])), call("fillRect", ...area())),
    call("fillRect", ...area()),
    call("drawImage", pick(images), ...spot()),
    call("drawImage", pick(images), ...area()),
    call("drawImage", pick(images), 2, 2, 9, 9, ...area()),
  ]);
const setting = () =>
  pick([
    set("globalAlpha", pick([0.5, 0.9])),
    set("imageSmoothingEnabled", false),
    set("globalCompositeOperation", "lighter"),
    call("translate", ...spot()),
    call("rotate", random()),
    call("scale", pick([2, -1, 0.7]), pick([1, 3])),
  ]);
const under = (make) => pick([make(), both(call("save"), setting(), make(), call("restore"))]);
const steps = [ground(), ...Array.from({ length: 5 }, () => under(paint))];

const onSheet = (edit) => () => edit(pick(sheets).getContext("2d"));
const SURPRISES = [
  onSheet((context) => context.fillRect(below(21), below(13), 1, 1)),
  onSheet((context) => context.clearRect(below(21), below(13), 1, 1)),
  onSheet((context) => context.putImageData(new ImageData(2, 2), below(21), 0)),
  onSheet((context) => sheet(context.canvas, below(2))),
  () => ramp.addColorStop(random(), colour()),
  () => x.fill(new Path2D("M 9 9 h 200 v 90")),
  () => x.putImageData(new ImageData(1, 1), below(WIDTH), below(HEIGHT)),
  () => x.drawImage(canvas, 5, 5),
  () => x.reset(),
  () => canvas.setAttributeNS(null, "width", WIDTH),
  () => both(call("save"), set("globalCompositeOperation", "copy"), paint(), call("restore"))(),
  () => both(call("save"), set("shadowColor", "blue"), set("shadowOffsetX", 70), paint(), call("restore"))(),
];

// Chance seldom shows these on a canvas that is otherwise still.
const traced = (...parts) => both(call("beginPath"), ...parts, call("fill"));
const LONERS = [
  traced(call("ellipse", 20, 20, 9, 80, 0, 0, 7)),
  traced(call("translate", 150, 0), call("rect", 0, 0, 9, 9), call("resetTransform")),
  call("fillText", "A line that runs on for a good long way", 0, 20),
];

let frame = 0;
requestAnimationFrame(function tick() {
  requestAnimationFrame(tick);
  if (++frame < 3) return;
  const at = below(2 * steps.length);
  if (at < steps.length) steps[at] = under(at ? paint : ground);
  if (frame > 8 * LONERS.length && frame < CLIPPED && !below(12)) pick(SURPRISES)();
  if (frame === CLIPPED) both(call("beginPath"), call("rect", 0, 0, 40, 40), call("save"), call("clip"))();
  if (frame === CLIPPED + 5) x.restore();
  if (frame <= 8 * LONERS.length) {
    x.clearRect(0, 0, WIDTH, HEIGHT);
    LONERS[frame / 8 - 1]?.();
  } else if (frame < CLIPPED) for (const step of steps) step();
  else both(set("fillStyle", "lime"), call("fillRect", 0, 0, WIDTH, HEIGHT))();
  if (WHOLE) x.putImageData(new ImageData(1, 1), -9, -9);
});
