// Tells `damage.js` of all that changes a 2D canvas. Rectangles and images become stamps that can repeat, and
// paths and texts stamps that are always new.
import { hashText, mix } from "../../kernel/hash.js";
import { afterCall } from "../../kernel/patch.js";
import { addStamp, isFollowed, spoil, unique } from "./damage.js";
import { addSegment, beginPath, extentOf, forgetPath, SEGMENTS } from "./extents.js";
import { sizeOf } from "./pixels.js";
import { flat, isOpaqueIn, outdate, versionOf } from "./versions.js";

/**
 * @import { Stamp } from "./damage.js"
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {{hash: number, matrix: number[], isSolid: boolean, fill: string}} Pen
 *   A context's settings. `fill` is empty unless it is a known colour.
 */

const STAMPS = /^(clearRect|fillRect|drawImage)$/;
const SHAPES = /^(fill|stroke|strokeRect|fillText|strokeText)$/;
// Any other member of a context may change pixels, be it one that is yet to be invented.
const LOOKS = /^(constructor|canvas|get|is|measureText|create|closePath|save|setLineDash)/;
const MOVES = /^(restore|translate|rotate|scale|(set|reset)?[Tt]ransform)$/;
// Engines compute in single precision, which within this many pixels errs by a small part of one.
const FARTHEST = 2 ** 18;

/** By canvas, until a setting changes. @type {WeakMap<object, Pen | null>} */
const pens = new WeakMap();
/** Each canvas's `fillStyle` as the game wrote it, since it is spelled back rounded. @type {WeakMap<object, unknown>} */
const fills = new WeakMap();
/** Nothing tells what the clip is, so a canvas that has had one takes no more stamps. */
const clipped = new WeakSet();
/** Writing a canvas's size wipes it, and there are many ways to write an attribute. */
const resizes = self.MutationObserver && new MutationObserver((records) => noteResizes(records));
const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** @param {object} canvas */
function noteUnknown(canvas) {
  spoil(canvas);
  outdate(canvas);
  pens.delete(canvas);
  fills.delete(canvas);
  forgetPath(canvas);
}

/** Call this before trusting what is known of any canvas. @param {MutationRecord[]} records */
export function noteResizes(records = resizes.takeRecords()) {
  for (const { target } of records) noteUnknown(target);
}

/** @param {number} hash @param {number} value */
function mixNumber(hash, value) {
  double[0] = value;
  return mix(mix(hash, halves[0]), halves[1]);
}

/** @param {Context} context @returns {Pen | null} Null where paint may go beyond its box. */
function readPen(context) {
  const { globalAlpha, globalCompositeOperation: blend, filter = "none", fillStyle } = context;
  const hasShadow = context.shadowBlur || context.shadowOffsetX || context.shadowOffsetY;
  if (hasShadow || filter !== "none" || (blend !== "source-over" && blend !== "lighter")) return null;
  const { a, b, c, d, e, f } = context.getTransform();
  const settings = hashText(`${blend} ${context.imageSmoothingEnabled} ${context.imageSmoothingQuality}`);
  const matrix = [a, b, c, d, e, f];
  const hash = matrix.reduce(mixNumber, mixNumber(settings, globalAlpha));
  const written = fills.get(context.canvas);
  const fill = typeof written === "string" && typeof fillStyle === "string" ? `${fillStyle} ${written}` : "";
  return { hash, matrix, isSolid: globalAlpha === 1 && blend === "source-over", fill };
}

/** @param {Pen} pen @param {number[]} area @param {number} hash @param {() => boolean} hides @returns {Stamp | undefined} */
function place({ matrix, hash: settings }, area, hash, hides) {
  const [[a, b, c, d, e, f], [x, y, width, height]] = [matrix, area];
  const { abs, min, max } = Math;
  const reach = max(abs(a), abs(b), abs(c), abs(d)) * (abs(x) + abs(y) + abs(width) + abs(height)) + abs(e) + abs(f);
  if (!(reach < FARTHEST)) return undefined;
  const [left, top] = [a * x + c * y + e, b * x + d * y + f];
  const box = [
    left + min(0, a * width) + min(0, c * height),
    top + min(0, b * width) + min(0, d * height),
    left + max(0, a * width) + max(0, c * height),
    top + max(0, b * width) + max(0, d * height),
  ];
  const isExact = matrix.every(isRound) && area.every(isRound);
  return { hash: mix(hash, settings), box, doubt: b || c ? Infinity : isExact ? 0 : 1, hides };
}

/** Single precision holds products and sums of such numbers exactly. @param {number} value */
const isRound = (value) => (value * 4) % 1 === 0;

/** @param {Context} context @param {Pen} pen @param {string} name @param {unknown[]} args @returns {Stamp | undefined} */
function stampOf(context, pen, name, args) {
  if (SHAPES.test(name)) {
    const extent = extentOf(context, name, args);
    return extent && place(pen, extent, unique(), () => false);
  }
  const numbers = /** @type {number[]} */ (name === "drawImage" ? args.slice(1) : args);
  if (numbers.length > 8 || numbers.some((value) => typeof value !== "number")) return undefined;
  const [hash, { isSolid, fill }] = [numbers.reduce(mixNumber, hashText(name)), pen];
  if (name === "clearRect") return place(pen, numbers, hash, () => isSolid);
  // Only an opaque colour is spelled back with `#`.
  if (name === "fillRect")
    return place(pen, numbers, mix(hash, fill ? hashText(fill) : unique()), () => isSolid && fill[0] === "#");
  const image = /** @type {HTMLImageElement} */ (args[0]);
  const version = versionOf(image);
  if (numbers.length === 2 && !version) return undefined;
  const area = numbers.length === 2 ? [...numbers, ...sizeOf(image)] : numbers.slice(-4);
  const hides = () => isSolid && isOpaqueIn(image, version, numbers.slice(0, -4));
  return place(pen, area, mix(hash, version?.id ?? unique()), hides);
}

/** @param {Context} context @param {unknown[]} args @param {unknown} _ @param {string} name */
function noteStamp(context, args, _, name) {
  const { canvas } = context;
  if (isFollowed(canvas)) {
    noteResizes();
    if (!pens.has(canvas)) pens.set(canvas, clipped.has(canvas) ? null : readPen(context));
    const pen = pens.get(canvas);
    const stamp = pen && args[0] !== canvas && stampOf(context, pen, name, args);
    if (stamp) addStamp(canvas, stamp);
    else spoil(canvas);
  }
  outdate(canvas);
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function traceStamps(realm) {
  /** @type {(canvas: HTMLCanvasElement, args: unknown[], context: object | null) => void} */
  const noteContext = (canvas, [kind], context) => {
    if (kind !== "2d" || !context || flat.has(canvas)) return;
    flat.add(canvas);
    if (canvas.nodeType) resizes.observe(canvas, { attributeFilter: ["width", "height"] });
  };
  /** @typedef {(context: Context, args: unknown[], result: unknown, name: string) => void} Heard */
  /** @type {Heard} */
  const noteSetting = ({ canvas }, [value], _, name) => {
    pens.delete(canvas);
    if (name === "fillStyle") fills.set(canvas, value);
  };
  /** @type {Heard} */
  const noteMove = ({ canvas }, _, __, name) => {
    pens.delete(canvas);
    forgetPath(canvas);
    if (name === "restore") fills.delete(canvas);
  };
  /** @type {Heard} */
  const noteOther = ({ canvas }, _, __, name) => {
    if (name === "clip") clipped.add(canvas);
    noteUnknown(canvas);
  };
  /** @param {string} name @returns {Heard} */
  const listenerTo = (name) => {
    if (name === "beginPath") return ({ canvas }) => beginPath(canvas);
    if (SEGMENTS.includes(name)) return ({ canvas }, args) => addSegment(canvas, name, args);
    return MOVES.test(name) ? noteMove : STAMPS.test(name) || SHAPES.test(name) ? noteStamp : noteOther;
  };
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas])
    afterCall(Canvas?.prototype, "getContext", noteContext);
  afterCall(realm.OffscreenCanvas?.prototype, "width height transferToImageBitmap", noteUnknown);
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    for (const [name, { set }] of Object.entries(Object.getOwnPropertyDescriptors(Context?.prototype ?? {}))) {
      if (set) afterCall(Context.prototype, name, noteSetting);
      else if (!LOOKS.test(name)) afterCall(Context.prototype, name, listenerTo(name));
    }
  }
}
