// Tells which tiles of a 2D canvas may have changed since they were read, as reading is most of a picture's cost.
// A tile's history is a hash of the stamps that have touched it, from the last one that hid all beneath it. The same
// history means the same pixels. Any painting that is not a stamp may have changed every tile.
import { mix } from "../../kernel/hash.js";
import { TILE } from "./tiles.js";

/**
 * @import { Strip, Tiles } from "./tiles.js"
 * @typedef {object} Stamp  Painting that stays within a box.
 * @property {number} hash  Of all that its effect depends on.
 * @property {number[]} box  Left, top, right and bottom, in the canvas's pixels.
 * @property {number} doubt  By how many pixels the engine's rounding may shrink the box.
 * @property {() => boolean} hides  Whether the box then owes nothing to what was there. It may be slow.
 * @typedef {{tiles: Tiles, now: Int32Array, read: Int32Array, stamps: number}} Histories
 */

// Following more stamps than this between two readings costs more than reading everything.
const MOST_STAMPS = 500;
// Smoothing and rounding may take paint this many pixels beyond its box.
const BLEED = 2;
// A strip costs about as much as this many more tiles in the last one.
const WIDEST_GAP = 2;

/** Only of canvases that have had nothing but stamps since they were read. @type {WeakMap<object, Histories>} */
const followed = new WeakMap();
/** Those that have had other painting since. Most will again, so their stamps are not followed next time. */
const spoiled = new WeakSet();
let lastUnique = 0;

/** A number for what equals nothing else. */
export const unique = () => ++lastUnique;

/** @param {object} canvas */
export const isFollowed = (canvas) => followed.has(canvas);

/** Any of its pixels may have changed. @param {object} canvas */
export function spoil(canvas) {
  followed.delete(canvas);
  spoiled.add(canvas);
}

/** @param {object} canvas @param {Stamp} stamp */
export function addStamp(canvas, { hash, box: [left, top, right, bottom], doubt, hides }) {
  const histories = followed.get(canvas);
  if (!histories || ++histories.stamps > MOST_STAMPS) return spoil(canvas);
  const { width, height, columns, rows } = histories.tiles;
  const firstColumn = Math.max(0, Math.floor((left - BLEED) / TILE));
  /** @type {boolean | undefined} */
  let isHiding;
  for (let row = Math.max(0, Math.floor((top - BLEED) / TILE)); row < rows && row * TILE < bottom + BLEED; row++) {
    const spansRow = top + doubt <= row * TILE && bottom - doubt >= Math.min(height, (row + 1) * TILE);
    for (let column = firstColumn; column < columns && column * TILE < right + BLEED; column++) {
      const spans = spansRow && left + doubt <= column * TILE && right - doubt >= Math.min(width, (column + 1) * TILE);
      if (spans) isHiding ??= hides();
      const at = row * columns + column;
      histories.now[at] = mix(spans && isHiding ? 0 : histories.now[at], hash);
    }
  }
}

/** @param {Histories} histories */
function changedStrips({ tiles: { columns }, now, read }) {
  /** @type {Strip[]} */
  const strips = [];
  for (let at = 0; at < now.length; at++) {
    if (now[at] === read[at]) continue;
    const [row, column, last] = [Math.floor(at / columns), at % columns, strips[strips.length - 1]];
    if (last?.row === row && column - last.end <= WIDEST_GAP) last.end = column + 1;
    else strips.push({ row, first: column, end: column + 1 });
  }
  return strips;
}

/**
 * What must be read to bring the tiles up to date, after which they count as read.
 * @param {object} canvas @param {Tiles} tiles @returns {Strip[] | undefined} Nothing if all must.
 */
export function takeDamage(canvas, tiles) {
  if (spoiled.delete(canvas)) return undefined;
  const histories = followed.get(canvas);
  if (histories?.tiles !== tiles) {
    const now = new Int32Array(tiles.hashes.length).fill(unique());
    followed.set(canvas, { tiles, now, read: now.slice(), stamps: 0 });
    return undefined;
  }
  const strips = changedStrips(histories);
  histories.read.set(histories.now);
  histories.stamps = 0;
  return strips;
}
