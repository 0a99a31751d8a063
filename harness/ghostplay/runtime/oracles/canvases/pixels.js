// Reads pixels through a canvas of our own. Reading the game's own context would count as the game's read, disturb
// WebGL's state, and in Chromium move the canvas to another rasteriser.
import { hashBytes, mix } from "../../kernel/hash.js";

const createElement = self.document?.createElement.bind(document);
const { getContext } = self.HTMLCanvasElement?.prototype ?? {};
const { setAttribute } = self.Element?.prototype ?? {};
const { clearRect, drawImage, getImageData } = self.CanvasRenderingContext2D?.prototype ?? {};
const imageBytes = Object.getOwnPropertyDescriptor(ImageData.prototype, "data")?.get;

/** It only grows, so that canvases of several sizes share its memory. @type {CanvasRenderingContext2D | null} */
let scratch = null;

/** @param {number} width @param {number} height */
function blankScratch(width, height) {
  scratch ??= /** @type {CanvasRenderingContext2D} */ (
    getContext.call(createElement("canvas"), "2d", { willReadFrequently: true })
  );
  const { canvas } = scratch;
  if (canvas.width < width) setAttribute.call(canvas, "width", String(width));
  if (canvas.height < height) setAttribute.call(canvas, "height", String(height));
  clearRect.call(scratch, 0, 0, canvas.width, canvas.height);
  return scratch;
}

/** @param {object} source @returns {number[]} */
export function sizeOf(source) {
  const { naturalWidth, naturalHeight, displayWidth, displayHeight, width, height } =
    /** @type {Record<string, number>} */ (source);
  return [naturalWidth || displayWidth || width, naturalHeight || displayHeight || height];
}

/** @param {object} source  What `drawImage` takes. @returns {number | null} 0 if it is transparent, null if unreadable. */
export function hashPixels(source) {
  const [width, height] = sizeOf(source);
  if (!width || !height) return 0;
  try {
    const context = blankScratch(width, height);
    Reflect.apply(drawImage, context, [source, 0, 0, width, height]);
    const { buffer, length } = imageBytes?.call(getImageData.call(context, 0, 0, width, height)) ?? [];
    const words = new Int32Array(buffer);
    let first = 0;
    while (first < words.length && words[first] === 0) first++;
    return first === words.length ? 0 : mix(hashBytes(buffer, 0, length), width) || 1;
  } catch {
    // A source from another origin has tainted it for good.
    scratch = null;
    return null;
  }
}
