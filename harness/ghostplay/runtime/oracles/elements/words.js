// Text as words with their places, so that neither white space nor the borders between nodes count.
import { glyphsHash } from "./contents.js";
import { itemsFor } from "./items.js";

/**
 * @import { Area, Item, Layer, Setting } from "./items.js"
 * @import { Look } from "./looks.js"
 * @typedef {{text: string, area: Area}} Word
 * @typedef {Word & {element: Element, look: Look, paint: string, setting: Setting, layer: Layer}} Run
 */

const TOUCHING_PX = 0.1;
/** Each text's words, from the corner of its first line. @type {WeakMap<Node, {look: Look, key: string, words: Word[]}>} */
const known = new WeakMap();
/** A range costs time at each change of its document, so there is only one. @type {WeakMap<Document, Range>} */
const ranges = new WeakMap();

/** @param {Area} area @param {number} x @param {number} y @returns {Area} */
const shifted = ({ left, top, right, bottom }, x, y) => ({
  left: left + x,
  top: top + y,
  right: right + x,
  bottom: bottom + y,
});

/** @param {Node} node */
export function rangeOver(node) {
  const owner = /** @type {Document} */ (node.ownerDocument);
  const range = ranges.get(owner) ?? owner.createRange();
  ranges.set(owner, range);
  range.selectNodeContents(node);
  return range;
}

/** @param {Text} node @param {Look} look @param {boolean} showsSpaces  As underlined text does. @returns {Word[]} */
function wordsOf(node, look, showsSpaces) {
  const { data } = node;
  if (!showsSpaces && !/\S/.test(data)) return [];
  const range = rangeOver(node);
  const lines = Array.from(range.getClientRects());
  if (!lines.length) return [];
  if (lines.length === 1 && !/\s/.test(data)) return [{ text: data, area: shifted(lines[0], 0, 0) }];
  const { left, top } = lines[0];
  const key = data + lines.map((line) => [line.left - left, line.top - top, line.width, line.height]);
  let found = known.get(node);
  if (found?.look !== look || found.key !== key) {
    const words = [...data.matchAll(showsSpaces ? /\S+|\s+/g : /\S+/g)].flatMap(({ 0: text, index }) => {
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const pieces = Array.from(range.getClientRects()).filter(({ width }) => width);
      return pieces.map((piece) => ({ text: text.trim() || " ", area: shifted(piece, -left, -top) }));
    });
    found = { look, key, words };
    known.set(node, found);
  }
  return found.words.map(({ text, area }) => ({ text, area: shifted(area, left, top) }));
}

/** @param {string} text @param {string} transform */
const cased = (text, transform) =>
  transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;

/** Holds back the last word, which the next node may go on with. */
export class Writer {
  /** @type {Run | undefined} */
  last;

  /** @param {Text} node @param {Element} element @param {Look} look @param {string} extra @param {Setting} setting @param {Layer} layer */
  write(node, element, look, extra, setting, layer) {
    for (const word of wordsOf(node, look, Boolean(extra))) {
      const { transform } = look.text;
      if (look.text.isClear && !extra) return;
      const paint = look.text.paint + extra + (/^(none|uppercase|lowercase)$/.test(transform) ? "" : transform);
      const { last } = this;
      const [text, { area }] = [cased(word.text, transform), word];
      const touches = last && Math.abs(last.area.right - area.left) + Math.abs(last.area.top - area.top) < TOUCHING_PX;
      const isAlike = touches && last.layer === layer && last.paint === paint && last.look.text.face === look.text.face;
      if (isAlike && last.setting.effects === setting.effects) {
        last.text += text;
        last.area.right = area.right;
      } else {
        this.flush();
        this.last = { text, area, element, look, paint, setting, layer };
      }
    }
  }

  flush() {
    if (!this.last) return;
    const { text, area, element, look, paint, setting, layer } = this.last;
    const { face, reach, color, font } = look.text;
    // Engines round the width of each node, and the glyphs say how wide the word is.
    const place = { ...area, left: Math.round(area.left * 4) / 4, right: Math.round(area.right) };
    const glyphs = glyphsHash(element.ownerDocument, face, text);
    layer.inlines.push(...itemsFor(element, setting, paint + glyphs, place, reach, { text, color, font }));
    this.last = undefined;
  }
}
