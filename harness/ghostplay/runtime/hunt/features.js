// Tells `fuzz` where a run has been. A feature is one value at one place in the state, or one word on the page.
// Large numbers are lumped together, so that a clock or a score does not make every frame new.

import { textHash, textStart } from "../drawing/text.js";
import { clock } from "../kernel/clock.js";
import { hashText, mix } from "../kernel/hash.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { withState } from "../state/expression.js";

const EXACT_UP_TO = 32;
const PLACED_ITEMS = 16;
const VALUES_A_FRAME = 400;
const MOST_FEATURES = 5000;
const DEPTH = 6;
const { abs, clz32, sign } = Math;

/** @type {Set<number>} */
const seen = new Set();
let budget = 0;

/** @param {number} place @param {number} value */
function note(place, value) {
  const feature = mix(place, value);
  if (seen.has(feature) || seen.size >= MOST_FEATURES) return;
  seen.add(feature);
  report("features", [place, feature, clock.frame]);
}

/** Four lumps for each doubling. @param {number} value */
function lump(value) {
  const size = abs(value) | 0;
  if (size <= EXACT_UP_TO) return Number.isFinite(value) ? sign(value) * size : 2 ** 30 + 1;
  const dropped = 29 - clz32(size);
  return sign(value) * ((size >> dropped) << dropped);
}

/** @param {number} place @param {any} value @param {number} depth */
function walk(place, value, depth) {
  if (--budget < 0 || typeof value === "function") return;
  if (typeof value === "number") return note(place, lump(value));
  if (typeof value !== "object" || value === null) return note(place, hashText(String(value)));
  if (depth === DEPTH) return;
  if (Symbol.iterator in value) {
    note(mix(place, -1), lump(value.length ?? value.size));
    let index = 0;
    for (const item of value) {
      if (budget < 0) return;
      // A member of a long list is known by its value alone.
      walk(mix(place, value.length <= PLACED_ITEMS ? index++ : 0), item, depth + 1);
    }
  } else {
    for (const key of Object.keys(value)) walk(mix(place, hashText(key)), value[key], depth + 1);
  }
}

/** @param {unknown} state */
function walkState(state) {
  budget = VALUES_A_FRAME;
  walk(1, state, 0);
}

let lastText = 0;

function walkText() {
  const hash = textHash();
  if (hash === lastText) return;
  lastText = hash;
  let label = "";
  for (const word of textStart().match(/\d+|[^\d\s]+/g) ?? []) {
    if (/^\d/.test(word)) {
      note(hashText(label), lump(Number(word)));
    } else {
      label = word;
      note(2, hashText(word));
    }
  }
}

export function installFeatures() {
  addStep("observe", "features", () => {
    withState(walkState);
    walkText();
  });
}
