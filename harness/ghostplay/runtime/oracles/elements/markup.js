// A hash of the tree, its attributes and its text. Each node keeps its own, so a change costs only the path above it.
import { shadowRoots } from "../../input/targets.js";
import { hashText, mix } from "../../kernel/hash.js";
import { afterCall } from "../../kernel/patch.js";
import { hashSteady } from "./addresses.js";
import { changes, holderOf } from "./changes.js";

const UNSEEN =
  "script,title,noscript,input[type=hidden],link:not([rel~=stylesheet i]),meta:not([name=viewport],[name=color-scheme])";
const MAYBE_UNSEEN = new Set(["script", "title", "noscript", "input", "link", "meta"]);
// The runtime itself sets `loading`, at a moment of real time.
const UNSTEADY = /^(nonce|integrity|loading|srcdoc|data-ghostplay.*)$/;

/** @type {WeakMap<Node, number>} */
const trees = new WeakMap();
/** @type {WeakMap<Element, number>} */
const tags = new WeakMap();

/** The size attributes of each canvas when it was handed over. @type {WeakMap<Element, Map<string, string | null>>} */
const handedOver = new WeakMap();

/** The browser writes an offscreen canvas's size into its element, in real time. @param {import("../../kernel/boot.js").Realm} realm */
export function watchHandOvers(realm) {
  afterCall(realm.HTMLCanvasElement.prototype, "transferControlToOffscreen", (/** @type {Element} */ canvas) =>
    handedOver.set(canvas, new Map(["width", "height"].map((name) => [name, canvas.getAttribute(name)]))),
  );
}

/** @param {Element} element */
function tagHash(element) {
  let hash = hashText(element.localName);
  const sizes = handedOver.get(element);
  for (const [name, value] of sizes ?? []) {
    if (value !== null) hash = (hash + mix(hashText(name), hashSteady(value))) | 0;
  }
  for (const name of element.getAttributeNames()) {
    if (sizes?.has(name)) continue;
    // A handler's code does not show, any more than a script's.
    const value = name.startsWith("on") && name in element ? "" : (element.getAttribute(name) ?? "");
    if (!UNSTEADY.test(name)) hash = (hash + mix(hashText(name), hashSteady(value))) | 0;
  }
  tags.set(element, hash);
  return hash;
}

/** @param {Node} node @param {boolean} anew @returns {number} Zero for what cannot show. */
function hashOf(node, anew) {
  const isNew = anew || changes.entered.has(node);
  let hash = isNew ? undefined : trees.get(node);
  if (hash !== undefined) return hash;
  hash = node.nodeType === 3 ? hashSteady(node.nodeValue ?? "") : 0;
  if (node.nodeType === 1) {
    const element = /** @type {HTMLIFrameElement} */ (node);
    if (MAYBE_UNSEEN.has(element.localName) && element.matches(UNSEEN)) return 0;
    const inner = element.localName === "iframe" ? element.contentDocument : shadowRoots.get(element);
    hash = (isNew ? undefined : tags.get(element)) ?? tagHash(element);
    if (inner) hash = mix(hash, ~hashOf(inner, isNew));
  }
  for (let child = node.firstChild; child; child = child.nextSibling) {
    const part = hashOf(child, isNew);
    if (part) hash = mix(mix(hash, 1), part);
  }
  trees.set(node, hash);
  return hash;
}

/** @param {Node | null | undefined} node */
function forget(node) {
  if (node) trees.delete(node);
  // An ancestor without a hash has had its own ancestors' taken already.
  for (let above = node && holderOf(node); above && trees.delete(above); ) above = holderOf(above);
}

/** @param {Element} element */
function forgetTag(element) {
  tags.delete(element);
  forget(element);
}

let whole = 0;

export function treeHash() {
  if (!(changes.styled.size || changes.altered.size || changes.edited.size)) return whole;
  changes.styled.forEach(forgetTag);
  changes.altered.forEach(forgetTag);
  changes.edited.forEach(forget);
  whole = hashOf(document, false);
  return whole;
}
