// Finds the canvases that are in the page, and tells which of them a player can see.
import { dom } from "../../kernel/dom.js";

/** The canvases that can be painted, each with the one that holds its pixels. @type {WeakMap<object, object>} */
export const buffers = new WeakMap();
/** @type {Element[]} */
let inPage = [];
let hasCanvases = false;
let isOutdated = false;

/** @param {object} canvas @param {object} buffer  Itself, or the offscreen canvas that controls it. */
export function noteCanvas(canvas, buffer) {
  buffers.set(canvas, buffer);
  hasCanvases = true;
  isOutdated ||= /** @type {Node} */ (canvas).isConnected;
}

/** @param {NodeList} nodes */
function hasElements(nodes) {
  for (let at = 0; at < nodes.length; at++) if (nodes[at].nodeType === 1) return true;
  return false;
}

export function watchPage() {
  dom.edits.push((record) => {
    if (hasCanvases) isOutdated ||= hasElements(record.addedNodes) || hasElements(record.removedNodes);
  });
  dom.newRoots.push(() => {
    isOutdated = hasCanvases;
  });
}

/** The iframes and shadow hosts around an element, and then itself. Empty outside the page. @param {Element} element @returns {Element[]} */
function pathTo(element) {
  if (element.getRootNode() === document) return [element];
  const root = /** @type {Node & {host?: Element, defaultView?: Window}} */ (element.getRootNode());
  const host = root.nodeType === 11 ? root.host : root.defaultView?.frameElement;
  const outer = host ? pathTo(host) : [];
  return outer.length ? [...outer, element] : [];
}

/** @param {Element[]} a @param {Element[]} b */
function byDocumentOrder(a, b) {
  const at = a.findIndex((element, depth) => element !== b[depth]);
  return a[at].compareDocumentPosition(b[at]) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** In document order. */
export function canvasesInPage() {
  if (!isOutdated) return inPage;
  isOutdated = false;
  const canvases = new Set(dom.roots.flatMap((root) => [...root.querySelectorAll("canvas")]));
  const paths = [...canvases].filter((canvas) => buffers.has(canvas)).map(pathTo);
  inPage = paths
    .filter((path) => path.length)
    .sort(byDocumentOrder)
    .map((path) => path[path.length - 1]);
  return inPage;
}

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  const view = element.ownerDocument.defaultView;
  if (!view || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  if (Math.max(left, 0) >= Math.min(right, view.innerWidth)) return false;
  if (Math.max(top, 0) >= Math.min(bottom, view.innerHeight)) return false;
  return view === self || Boolean(view.frameElement && isVisible(view.frameElement));
}
