// Names an event's target so that another run can find it: `#board/div[2]/canvas`.
// A path starts at an id or a root. `frame` enters an iframe's document, and `shadow` a shadow root.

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
