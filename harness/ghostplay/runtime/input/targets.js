// Names an event's target so that another run can find it: `#board/div[2]/canvas`.
// A path starts at an id or a root. `frame` enters an iframe's document, and `shadow` a shadow root.
import { dom } from "../kernel/dom.js";
import { reportOnce } from "../kernel/link.js";

/** @import { MouseEntry } from "../protocol.js" */

/** Closed ones too. @type {WeakMap<Element, ShadowRoot>} */
export const shadowRoots = new WeakMap();

/** The game's iframes that have been tamed. @type {Map<import("../kernel/boot.js").Realm, any>} */
export const iframes = new Map();

/** Their windows, but for those that were removed or went to another origin, which throw when asked anything. */
export function* shownFrames() {
  for (const [realm, element] of iframes) {
    if (element.contentDocument) yield realm;
    else iframes.delete(realm);
  }
}

/** @param {any} node @returns {string} */
export function pathOf(node) {
  if (node.window === node) return node === self ? "window" : `${pathOf(node.document)}/window`;
  if (node.nodeType === 9) return node === document ? "document" : `${pathOf(node.defaultView.frameElement)}/:frame`;
  if (node.nodeType === 11) return node.host ? `${pathOf(node.host)}/:shadow` : "document";
  const parent = node.parentNode;
  if (!parent) return "document";
  if (node.nodeType !== 1) return pathOf(parent);
  if (node === document.body) return "body";
  if (node.id && document.getElementById(node.id) === node) return `#${encodeURIComponent(node.id)}`;
  let index = 0;
  for (let sibling = node.previousElementSibling; sibling; sibling = sibling.previousElementSibling) {
    if (sibling.localName === node.localName) index++;
  }
  return `${pathOf(parent)}/${node.localName}${index ? `[${index}]` : ""}`;
}

/** As browsers do it: a `%` that starts no escape stays. @param {string} text */
export const percentDecoded = (text) =>
  text.includes("%") ? String(new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("")) : text;

/** @param {string} step @returns {(node: any) => any} */
function readStep(step) {
  if (step[0] === "#") {
    const id = percentDecoded(step.slice(1));
    return () => document.getElementById(id);
  }
  if (step === "document") return () => document;
  if (step === "window") return (node) => node.defaultView;
  if (step === ":frame") return (node) => node.contentDocument;
  if (step === ":shadow") return (node) => shadowRoots.get(node) ?? node.shadowRoot;
  const [name, index = "0"] = step.split("[");
  const before = Number.parseInt(index, 10);
  return (node) => {
    if (step === "body" && node === document) return document.body;
    let left = before;
    for (let child = node.firstElementChild; child; child = child.nextElementSibling) {
      if (child.localName === name && left-- === 0) return child;
    }
    return null;
  };
}

/** Events come to the same target many times in a row. */
let last = { path: "body", steps: [readStep("body")] };

/** @param {string} [path] @returns {any} Null when today's page has no such node. */
export function nodeAt(path = "body") {
  if (path !== last.path) last = { path, steps: path.split("/").map(readStep) };
  /** @type {any} */
  let node = document;
  for (const step of last.steps) node = node && step(node);
  return node;
}

/** @param {any} node @returns {import("../kernel/boot.js").Realm} */
export const realmOf = (node) => (node.ownerDocument ?? node).defaultView ?? node.window ?? self;

/** @param {any} target @returns {number[] | undefined} Where it is; nothing for the page itself. */
export function boxOf(target) {
  if (target.nodeType !== 1 || target.localName === "body" || target.localName === "html") return undefined;
  const { left, top, width, height } = target.getBoundingClientRect();
  return target.localName === "canvas" ? [left, top, width, height] : [left, top];
}

/** @type {{target: any, version: number, recorded: number[], now: number[] | undefined}} */
let looked = { target: null, version: 0, recorded: [], now: undefined };
/** The elements whose text has changed since, with whether they are known not to move the target. @type {Map<Element, boolean>} */
const reworded = new Map();
const MOST_REWORDED = 32;

dom.edits.push(({ target }) => {
  const element = /** @type {Element | null} */ (target.nodeType === 1 ? target : target.parentElement);
  if (!looked.target || (element && reworded.has(element))) return;
  if (element && reworded.size < MOST_REWORDED) reworded.set(element, false);
  else looked.target = null;
});

/** Text that floats over the page, as a score does, moves nothing outside its own box. @param {Element} element @param {Node} target */
function floatsApart(element, target) {
  if (element.getRootNode() !== target.getRootNode()) return false;
  for (let box = element; !box.contains(target) && box.parentElement; box = box.parentElement) {
    const { position, display } = getComputedStyle(box);
    if (display !== "contents" && (position === "absolute" || position === "fixed")) return true;
  }
  return false;
}

/** @param {Node} target */
function textMayHaveMoved(target) {
  for (const [element, isApart] of reworded) {
    if (!isApart && !floatsApart(element, target)) return true;
    reworded.set(element, true);
  }
  return false;
}

/** Asking forces a layout. A target stays put while neither the page nor its recorded box changes. @param {any} target @param {number[]} recorded */
function boxNow(target, recorded) {
  const version = dom.version - dom.inputs - dom.rewordings;
  const isSame = looked.target === target && looked.version === version;
  if (!isSame || recorded.some((side, at) => side !== looked.recorded[at]) || textMayHaveMoved(target)) {
    looked = { target, version, recorded, now: boxOf(target) };
    reworded.clear();
  }
  return looked.now;
}

/** How far the last target had moved. A drag that leaves it keeps that offset, and so does all around a canvas. */
let shift = [0, 0];
let wasCanvas = false;
/** Engines round a layout differently, by up to this many pixels. That is no move. */
const ROUNDING = 1 / 16;

/** @param {number} axis @param {number} value @param {number[]} box  As recorded. @param {number[]} now */
function shiftAlong(axis, value, box, now) {
  const move = Math.max(Math.abs(now[axis] - box[axis]) || 0, Math.abs(now[axis + 2] - box[axis + 2]) || 0);
  if (move <= ROUNDING) {
    if (move) reportOnce("traits", "newly-tamed");
    return 0;
  }
  const stretch = box[axis + 2] && now[axis + 2] ? now[axis + 2] / box[axis + 2] : 1;
  return now[axis] - box[axis] + (value - box[axis]) * (stretch - 1);
}

/**
 * A recorded position, moved with its target. A canvas of another size stretches it too.
 * @param {{type?: string} & Pick<MouseEntry, "buttons" | "x" | "y" | "box">} point @param {any} target
 */
export function follows({ type, buttons, x = 0, y = 0, box }, target) {
  const now = box && target.isConnected && boxNow(target, box);
  const isFresh = type === "pointerdown" || (type === "pointermove" && !buttons);
  if (isFresh && !wasCanvas) shift = [0, 0];
  if (box && now) {
    wasCanvas = now.length > 2;
    shift = [shiftAlong(0, x, box, now), shiftAlong(1, y, box, now)];
  }
  return [x + shift[0], y + shift[1]];
}
