// Gathers what has changed in the frame that is running.
import { dom } from "../../kernel/dom.js";

export const changes = {
  /** Elements whose `style` attribute changed. @type {Set<Element>} */
  styled: new Set(),
  /** Those with any other change of an attribute or of state. @type {Set<Element>} */
  altered: new Set(),
  /** Nodes whose children or text changed. @type {Set<Node>} */
  edited: new Set(),
  /** Nobody saw what happened within these while they were out of the page. @type {Set<Node>} */
  entered: new Set(),
  /** Those that a script has controlled. @type {Set<Animation>} */
  animations: new Set(),
  /** Any element's style may have changed. */
  everything: true,
  scrolled: false,

  clear() {
    for (const set of SETS) if (set.size) set.clear();
    this.everything = this.scrolled = false;
  },
};
const SETS = [changes.styled, changes.altered, changes.edited, changes.entered, changes.animations];

/** @param {Node} node @returns {Node | null | undefined} Its parent, or the element that holds its root. */
export const holderOf = (node) =>
  node.parentNode ??
  (node.nodeType === 11
    ? /** @type {ShadowRoot} */ (node).host
    : node !== document && node.nodeType === 9
      ? /** @type {Document} */ (node).defaultView?.frameElement
      : null);

/** @param {Node} node */
export const isInPage = (node) =>
  node.isConnected && Boolean(/** @type {Document} */ (node.ownerDocument ?? node).defaultView);

/** @param {MutationRecord[]} records */
function noteAttributes(records) {
  for (const { target, attributeName } of records)
    (attributeName === "style" ? changes.styled : changes.altered).add(/** @type {Element} */ (target));
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  const realm = (root.ownerDocument ?? root).defaultView ?? self;
  // As in `kernel/dom.js`, the observer and its callback are the root's own.
  const observer = new realm.MutationObserver(realm.Function.prototype.call.bind(noteAttributes, null));
  observer.observe(root, { subtree: true, attributes: true });
  changes.entered.add(root);
  changes.edited.add(root);
}

export function watchChanges() {
  dom.roots.forEach(watchRoot);
  dom.newRoots.push(watchRoot);
  dom.edits.push(({ target, addedNodes }) => {
    changes.edited.add(target);
    for (let at = 0; at < addedNodes.length; at++) changes.entered.add(addedNodes[at]);
  });
}

/** @param {object} realm @param {string} kind @returns {object | undefined} */
export const prototypeIn = (realm, kind) => Reflect.get(realm, kind)?.prototype;
