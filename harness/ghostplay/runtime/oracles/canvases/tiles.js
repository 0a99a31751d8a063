// A picture is hashed in square tiles, so that a part of it can be read again without the rest.
import { mix } from "../../kernel/hash.js";

export const TILE = 32;

/**
 * @typedef {object} Tiles
 * @property {number} width
 * @property {number} height
 * @property {number} columns
 * @property {number} rows
 * @property {Int32Array} hashes  Row by row. That of a transparent tile is 0.
 * @typedef {{row: number, first: number, end: number}} Strip  Tiles side by side, up to the column before `end`.
 */

/** @param {number} width @param {number} height @returns {Tiles} */
export function newTiles(width, height) {
  const [columns, rows] = [Math.ceil(width / TILE), Math.ceil(height / TILE)];
  return { width, height, columns, rows, hashes: new Int32Array(columns * rows) };
}

/** Left, top, width and height, in pixels. @param {Tiles} tiles @param {Strip} strip */
export function areaOf({ width, height }, { row, first, end }) {
  const [left, top] = [first * TILE, row * TILE];
  return [left, top, Math.min(width, end * TILE) - left, Math.min(height - top, TILE)];
}

/** @param {Int32Array} pixels @param {number} stride @param {number} left @param {number} width */
function hashTile(pixels, stride, left, width) {
  // Four lanes, so that the processor overlaps their multiplications.
  let [a, b, c, d, paint] = [0, 1, 2, 3, 0];
  for (let start = left; start < pixels.length; start += stride) {
    const end = start + width;
    let at = start;
    for (; at + 3 < end; at += 4) {
      const w = pixels[at];
      const x = pixels[at + 1];
      const y = pixels[at + 2];
      const z = pixels[at + 3];
      paint |= w | x | y | z;
      a = mix(a, w);
      b = mix(b, x);
      c = mix(c, y);
      d = mix(d, z);
    }
    for (; at < end; at++) {
      paint |= pixels[at];
      a = mix(a, pixels[at]);
    }
  }
  return paint && (mix(mix(mix(mix(0, a), b), c), d) || 1);
}

/** @param {Tiles} tiles @param {Strip} strip @param {Int32Array} pixels  Those of the strip's area. */
export function hashStrip(tiles, strip, pixels) {
  const [, , width] = areaOf(tiles, strip);
  let at = strip.row * tiles.columns + strip.first;
  for (let left = 0; left < width; left += TILE)
    tiles.hashes[at++] = hashTile(pixels, width, left, Math.min(TILE, width - left));
}

/** @param {Tiles} tiles @returns {number} 0 if the picture is transparent. */
export function digestOf({ width, height, hashes }) {
  let [digest, paint] = [mix(mix(0, width), height), 0];
  for (let at = 0; at < hashes.length; at++) {
    digest = mix(digest, hashes[at]);
    paint |= hashes[at];
  }
  return paint && (digest || 1);
}
