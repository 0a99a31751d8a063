// Gives an area that a path, an outline or a text surely stays within. It is in the coordinates of the call.

const [measureShown, measureOffscreen] = [self.CanvasRenderingContext2D, self.OffscreenCanvasRenderingContext2D].map(
  (Context) => Context?.prototype.measureText,
);

/** Points around each kind of segment, as x and y in turn. @type {Record<string, (args: number[]) => number[]>} */
const HULLS = {
  moveTo: (args) => args.slice(0, 2),
  lineTo: (args) => args.slice(0, 2),
  quadraticCurveTo: (args) => args.slice(0, 4),
  bezierCurveTo: (args) => args.slice(0, 6),
  rect: ([x, y, width, height]) => [x, y, x + width, y + height],
  roundRect: (args) => HULLS.rect(args),
  arc: ([x, y, radius]) => [x - radius, y - radius, x + radius, y + radius],
  ellipse: ([x, y, one, other]) => HULLS.arc([x, y, Math.max(one, other)]),
  // Its arc may lie any distance from its points.
  arcTo: () => [Number.NaN, Number.NaN],
};
export const SEGMENTS = Object.keys(HULLS);

/** Left, top, right and bottom of each canvas's current path, where that is known. @type {WeakMap<object, number[]>} */
const paths = new WeakMap();

/** Converting anything else might run the game's code. @param {unknown[]} args */
const numbersIn = (args) => args.map((value) => (typeof value === "number" ? value : Number.NaN));

/** @param {number[]} points @param {number[]} box */
function boxAround(points, box = [Infinity, Infinity, -Infinity, -Infinity]) {
  for (const [at, value] of points.entries()) {
    box[at % 2] = Math.min(box[at % 2], value);
    box[2 + (at % 2)] = Math.max(box[2 + (at % 2)], value);
  }
  return box;
}

/** @param {object} canvas */
export const beginPath = (canvas) => paths.set(canvas, boxAround([]));

/** Call this when the coordinates change. @param {object} canvas */
export const forgetPath = (canvas) => paths.delete(canvas);

/** @param {object} canvas @param {string} name @param {unknown[]} args */
export function addSegment(canvas, name, args) {
  const box = paths.get(canvas);
  if (box) boxAround(HULLS[name](numbersIn(args)), box);
}

/** Engines measure ink only roughly, so the text gets a line's height on all sides. @param {CanvasRenderingContext2D} context @param {unknown[]} args */
function textBox(context, [text, ...rest]) {
  if (typeof text !== "string" && typeof text !== "number") return undefined;
  const [x, y] = numbersIn(rest);
  const ink = Reflect.apply(context.canvas.nodeType ? measureShown : measureOffscreen, context, [text]);
  const room = Math.abs(ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent) + ink.width / 8;
  const [left, right] = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
  // A text that is squeezed to a width moves towards its anchor.
  return grown(boxAround([x, y, left, y - ink.actualBoundingBoxAscent, right, y + ink.actualBoundingBoxDescent]), room);
}

/** @param {number[]} box @param {number} by */
const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];

/** @param {CanvasRenderingContext2D} context @param {string} name @param {unknown[]} args */
function boxOf(context, name, args) {
  if (name === "strokeRect") return boxAround(HULLS.rect(numbersIn(args)));
  if (name.endsWith("Text")) return textBox(context, args);
  return typeof args[0] === "object" ? undefined : paths.get(context.canvas);
}

/**
 * @param {CanvasRenderingContext2D} context @param {string} name  That of a call that fills or strokes.
 * @param {unknown[]} args @returns {number[] | undefined} Left, top, width and height. Any of them may be NaN.
 */
export function extentOf(context, name, args) {
  const box = boxOf(context, name, args);
  if (!box) return undefined;
  const reach = name.startsWith("stroke") ? context.lineWidth * Math.max(1, context.miterLimit / 2) : 0;
  const [left, top, right, bottom] = grown(box, reach);
  return [left, top, right - left, bottom - top];
}
