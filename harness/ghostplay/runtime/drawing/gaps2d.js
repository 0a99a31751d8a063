// What a 2D context lacks because calls were left out: paint, its current path, or a clip made from that path.
import { MARKER_COLOURS, makeFresh, makeStale } from "./markers.js";

/**
 * @typedef {object} Gaps
 * @property {boolean} path  Whether part of the current path was left out.
 * @property {number} saves  How many `save()` calls are open.
 * @property {number} clip  How many were open when such a path became the clip; Infinity while the clip is right.
 */

const NONE = { path: false, saves: 0, clip: Infinity };
const TILE_SIDE = 256;
/** By canvas. @type {WeakMap<object, Gaps>} */
const known = new WeakMap();
/** @type {ImageData | undefined} */
let tile;

/** @param {object} canvas */
export function gapsOf(canvas) {
  let gaps = known.get(canvas);
  if (!gaps) {
    gaps = { ...NONE };
    known.set(canvas, gaps);
  }
  return gaps;
}

/** The canvas is blank again, with no path and no clip. @param {object} canvas */
export function closeGaps(canvas) {
  const gaps = known.get(canvas);
  if (!gaps) return;
  Object.assign(gaps, NONE);
  makeFresh(canvas);
}

/** @param {Gaps} gaps @param {boolean} isSave  Else it is a `restore()`. */
export function stackGaps(gaps, isSave) {
  if (isSave) gaps.saves++;
  else if (gaps.saves && --gaps.saves < gaps.clip) gaps.clip = Infinity;
}

function makeTile() {
  const made = new ImageData(TILE_SIDE, TILE_SIDE);
  const count = MARKER_COLOURS.length;
  const line = Uint8Array.from(
    { length: 4 * (TILE_SIDE + count) },
    (_, at) => MARKER_COLOURS[(at >> 2) % count][at % 4],
  );
  // Each row is the last one, moved by a pixel.
  for (let y = 0; y < TILE_SIDE; y++)
    made.data.set(line.subarray(4 * (y % count), 4 * ((y % count) + TILE_SIDE)), 4 * y * TILE_SIDE);
  return made;
}

/**
 * The marker is put there as image data, which no clip, matrix or blending affects.
 * @param {import("./surfaces.js").Surface} surface @param {CanvasRenderingContext2D} context @param {Function} putImageData
 */
export function leavePaintOut(surface, context, putImageData) {
  const { canvas } = context;
  makeStale(surface, canvas, () => {
    tile ??= makeTile();
    for (let y = 0; y < canvas.height; y += TILE_SIDE)
      for (let x = 0; x < canvas.width; x += TILE_SIDE) putImageData.call(context, tile, x, y);
  });
}
