// Reads pixels through a canvas of our own. Reading the game's own context would count as the game's read, disturb
// WebGL's state, and in Chromium move the canvas to another rasteriser.
import { areaOf, digestOf, hashStrip, newTiles } from "./tiles.js";

/** @import { Strip, Tiles } from "./tiles.js" */

const createElement = self.document?.createElement.bind(document);
const { getContext } = self.HTMLCanvasElement?.prototype ?? {};
const { setAttribute } = self.Element?.prototype ?? {};
const { clearRect, drawImage, getImageData } = self.CanvasRenderingContext2D?.prototype ?? {};
const imageBytes = Object.getOwnPropertyDescriptor(ImageData.prototype, "data")?.get;

/** It only grows, so that canvases of several sizes share its memory. @type {CanvasRenderingContext2D | null} */
let scratch = null;

/** @param {number} width @param {number} height */
function scratchOf(width, height) {
  scratch ??= /** @type {CanvasRenderingContext2D} */ (
    getContext.call(createElement("canvas"), "2d", { willReadFrequently: true })
  );
  const { canvas } = scratch;
  if (canvas.width < width) setAttribute.call(canvas, "width", String(width));
  if (canvas.height < height) setAttribute.call(canvas, "height", String(height));
  return scratch;
}

/** @param {object} source @returns {number[]} */
export function sizeOf(source) {
  const { naturalWidth, naturalHeight, displayWidth, displayHeight, width, height } =
    /** @type {Record<string, number>} */ (source);
  return [naturalWidth || displayWidth || width, naturalHeight || displayHeight || height];
}

/**
 * A whole source is copied at once, since some engines fetch all its pixels for each copy. It is still read in strips,
 * which fit the processor's cache.
 * @param {object} source @param {Tiles} tiles @param {Strip[] | undefined} strips  All, if none are given.
 * @param {(strip: Strip, pixels: Int32Array) => void} take @returns {boolean} Whether it could be read.
 */
function readStrips(source, tiles, strips, take) {
  const { width, height, columns, rows } = tiles;
  if (!width || !height) return true;
  try {
    const context = scratchOf(width, height);
    if (!strips) {
      clearRect.call(context, 0, 0, width, height);
      Reflect.apply(drawImage, context, [source, 0, 0, width, height]);
    }
    for (const area of strips?.map((strip) => areaOf(tiles, strip)) ?? []) {
      Reflect.apply(clearRect, context, area);
      Reflect.apply(drawImage, context, [source, ...area, ...area]);
    }
    for (const strip of strips ?? Array.from({ length: rows }, (_, row) => ({ row, first: 0, end: columns }))) {
      const { buffer } = imageBytes?.call(Reflect.apply(getImageData, context, areaOf(tiles, strip))) ?? {};
      take(strip, new Int32Array(buffer));
      // This frees the memory at once, for the next strip to use.
      buffer.transfer?.(0);
    }
    return true;
  } catch {
    // A source from another origin has tainted it for good.
    scratch = null;
    return false;
  }
}

/**
 * @param {object} source  What `drawImage` takes. @param {Tiles} tiles  Are brought up to date.
 * @param {Strip[]} [strips]  The only parts that may have changed since they were last.
 * @returns {number | null} 0 if it is transparent, null if unreadable.
 */
export function hashTiles(source, tiles, strips) {
  return readStrips(source, tiles, strips, (strip, pixels) => hashStrip(tiles, strip, pixels)) ? digestOf(tiles) : null;
}

/** @param {object} source */
export const tilesFor = (source) => newTiles(.../** @type {[number, number]} */ (sizeOf(source)));

/** @param {object} source */
export const hashPixels = (source) => hashTiles(source, tilesFor(source));

/** Whether nothing shows through any of its pixels. @param {object} source */
export function isOpaque(source) {
  let common = -1;
  const isRead = readStrips(source, tilesFor(source), undefined, (_, pixels) => {
    for (let at = 0; at < pixels.length; at++) common &= pixels[at];
  });
  return isRead && new Uint8Array(Int32Array.of(common).buffer)[3] === 255;
}
