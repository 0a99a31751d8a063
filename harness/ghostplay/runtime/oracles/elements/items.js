// The display list: what paints, in which order, and its hash.
import { hashText, mix } from "../../kernel/hash.js";

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 *
 * @typedef {object} Item
 * @property {Element} element
 * @property {number} hash
 * @property {Area} area  Where it is.
 * @property {Area} ink  All that it may touch.
 * @property {object | null} group  Items of one group are blended as one picture.
 * @property {Record<string, string>} traits  For people to read.
 * @property {number} rank  Its place in the order of painting.
 *
 * @typedef {object} Setting  What an element's ancestors do to its paint.
 * @property {number} effects  A hash of their opacities, turns, filters and masks.
 * @property {object | null} group
 * @property {Clip} clip
 * @property {number} reach  How far their filters spread paint.
 * @property {number} opacity
 * @property {string} turn
 *
 * @typedef {Area & {shape: number}} Clip  `shape` is a hash of the clips that are no plain rectangles.
 */

/** Layout is exact to 1/64 of a pixel at best, and transforms add errors of their own. */
const STEPS_PER_PIXEL = 16;

/** @param {number} hash @param {Area} area */
export const mixArea = (hash, { left, top, right, bottom }) =>
  [left, top, right, bottom].reduce((all, side) => mix(all, Math.round(side * STEPS_PER_PIXEL)), hash);

/** @param {Area} area @param {number} by @returns {Area} */
export const grown = ({ left, top, right, bottom }, by) => ({
  left: left - by,
  top: top - by,
  right: right + by,
  bottom: bottom + by,
});

/** @param {Area} a @param {Area} b @returns {Area} */
export const common = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/**
 * @param {Element} element @param {Setting} setting @param {string} paint @param {Area} area
 * @param {number} reach @param {Item["traits"]} traits @returns {Item[]} Nothing if it is out of sight.
 */
export function itemsFor(element, setting, paint, area, reach, traits) {
  const { clip, effects, group, opacity, turn } = setting;
  const ink = common(grown(area, reach + setting.reach), clip);
  if (ink.left >= ink.right || ink.top >= ink.bottom) return [];
  const hash = mixArea(mixArea(mix(mix(hashText(paint), effects), clip.shape), area), ink);
  if (opacity < 1) traits.opacity = opacity.toFixed(2);
  if (turn) traits.transform = turn;
  return [{ element, hash, area, ink, group, traits, rank: 0 }];
}

/** Something that is painted as a whole, in the order that CSS lays down. */
export class Layer {
  constructor(z = 0) {
    this.z = z;
    /** @type {Item[]} */
    this.own = [];
    /** @type {Item[]} */
    this.blocks = [];
    /** @type {Layer[]} */
    this.floats = [];
    /** @type {(Item | Layer)[]} */
    this.inlines = [];
    /** @type {Layer[]} */
    this.stacked = [];
  }

  /** @param {Item[]} items */
  paintInto(items) {
    const stacked = this.stacked.sort((a, b) => a.z - b.z);
    const [below, above] = [stacked.filter(({ z }) => z < 0), stacked.filter(({ z }) => z >= 0)];
    for (const parts of [this.own, below, this.blocks, this.floats, this.inlines, above]) {
      for (const part of parts) {
        if (part instanceof Layer) part.paintInto(items);
        else part.rank = items.push(part);
      }
    }
    return items;
  }
}

/** The order of two items counts only where they overlap. @param {Item[]} items */
export function listHash(items) {
  const fromLeft = items.toSorted((a, b) => a.ink.left - b.ink.left);
  let sum = 0;
  for (let at = 0; at < fromLeft.length; at++) {
    const one = fromLeft[at];
    sum = (sum + mix(one.hash, 0)) | 0;
    for (let next = at + 1; next < fromLeft.length && fromLeft[next].ink.left < one.ink.right; next++) {
      const other = fromLeft[next];
      if (other.ink.top >= one.ink.bottom || one.ink.top >= other.ink.bottom) continue;
      const [under, over] = one.rank < other.rank ? [one, other] : [other, one];
      sum = (sum + mix(mix(under.hash, one.group === other.group ? 1 : 2), over.hash)) | 0;
    }
  }
  return sum;
}
