// The page's text counts as drawing, so that a game made of elements is checked every frame too.
// The hash is a polynomial, so each element keeps its own, and a change costs only the path above it.
import { dom } from "../kernel/dom.js";

/** @typedef {{hash: number, power: number}} Run  Some text's hash, and BASE to the power of its length. */

const { imul } = Math;
const BASE = 0x9e3779b1;
const UNSEEN = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "HEAD"]);
const KEPT_LENGTH = 2000;
const EMPTY = { hash: 0, power: 1 };
const host = location.host;

/** @type {WeakMap<Node, Run>} */
const known = new WeakMap();
/** Nobody saw what happened within these while they were out of the page. @type {WeakSet<Node>} */
const entered = new WeakSet();
/** @type {string | null} */
let start = null;

dom.edits.push((record) => {
  for (const node of record.addedNodes) entered.add(node);
  for (let node = /** @type {Node | null} */ (record.target); node; node = node.parentNode) known.delete(node);
  start = null;
});

/** Minifying a page moves its white space, and the port is new in every run. @param {string} text @returns {Run} */
function runOfText(text) {
  const kept = text.replaceAll(host, "").replace(/\s+/g, "");
  let [hash, power] = [0, 1];
  for (let at = 0; at < kept.length; at++) {
    hash = (imul(hash, BASE) + kept.charCodeAt(at)) | 0;
    power = imul(power, BASE);
  }
  return { hash, power };
}

/** @param {Node} node @param {boolean} anew @returns {Run} */
function runOf(node, anew) {
  const isNew = entered.delete(node) || anew;
  let run = isNew ? undefined : known.get(node);
  if (run) return run;
  run = node.nodeType === 3 ? runOfText(node.nodeValue ?? "") : { ...EMPTY };
  for (let child = UNSEEN.has(node.nodeName) ? null : node.firstChild; child; child = child.nextSibling) {
    const { hash, power } = runOf(child, isNew);
    run.hash = (imul(run.hash, power) + hash) | 0;
    run.power = imul(run.power, power);
  }
  known.set(node, run);
  return run;
}

export function textHash() {
  let all = 0;
  for (const root of dom.roots) {
    const { hash, power } = runOf(root, false);
    all = (imul(all, power) + hash) | 0;
  }
  return all;
}

/** @param {Node} node @returns {string} */
function textUnder(node) {
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === 3) text += child.nodeValue;
    else if (!UNSEEN.has(child.nodeName)) text += textUnder(child);
  }
  return text;
}

/** How the page's text begins, for people to read. */
export function textStart() {
  start ??= dom.roots.map(textUnder).join(" ").replace(/\s+/g, " ").trim().slice(0, KEPT_LENGTH).toWellFormed();
  return start;
}
