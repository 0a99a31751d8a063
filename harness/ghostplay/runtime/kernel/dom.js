// Notices changes to the page, so that a frame without any costs nothing.
import { override, wrap } from "./patch.js";

/** @import { Realm } from "./boot.js" */

const [documentSheets, shadowSheets] = [self.Document, self.ShadowRoot].map(
  (kind) => kind && Object.getOwnPropertyDescriptor(kind.prototype, "adoptedStyleSheets")?.get,
);

/** A list that the game has read must be checked in every frame. This read does not count as one. @param {Document | ShadowRoot} root @returns {CSSStyleSheet[]} */
export const adoptedSheets = (root) => [...((root.nodeType === 9 ? documentSheets : shadowSheets)?.call(root) ?? [])];

export const dom = {
  /** Grows whenever style or layout may have changed. */
  version: 1,
  /** How much of `version` came from one text replacing another, which changes no style. */
  rewordings: 0,
  /** How much of it came from replayed input, which itself changes no node and no rule. */
  inputs: 0,
  /** Called for each change of children or of text. @type {((record: MutationRecord) => void)[]} */
  edits: [],
  /** The game's documents and shadow roots. @type {(Document | ShadowRoot)[]} */
  roots: [],
  /** Called for each element that enters a root, or whose source changes. @type {((element: any) => void)[]} */
  arrivals: [],
  /** Called for each new root. @type {((root: Document | ShadowRoot) => void)[]} */
  newRoots: [],
};

const LOADERS =
  "img,script,link,style,iframe,audio,video,source,animate,animateMotion,animateTransform,set,marquee,object,embed";
const SOURCES = new Set(["src", "srcset", "href", "rel"]);

/** @param {Node} element */
function announce(element) {
  for (const arrival of dom.arrivals) arrival(element);
}

/** @param {Element} element */
function announceWithin(element) {
  if (element.matches(LOADERS)) announce(element);
  if (element.firstElementChild) element.querySelectorAll(LOADERS).forEach(announce);
}

/** @param {MutationRecord} record */
function isRewording({ type, target, addedNodes, removedNodes, oldValue }) {
  if (type === "attributes") return false;
  if (type === "characterData") return Boolean(oldValue && target.nodeValue) && target.parentNode?.nodeName !== "STYLE";
  /** @param {NodeList} nodes */
  const isText = (nodes) => nodes.length === 1 && nodes[0].nodeType === 3;
  return target.nodeName !== "STYLE" && isText(addedNodes) && isText(removedNodes);
}

/** @param {MutationRecord[]} records */
function changed(records) {
  dom.version++;
  if (records.every(isRewording)) dom.rewordings++;
  for (const record of records) {
    if (record.type === "attributes") {
      if (SOURCES.has(record.attributeName ?? "")) announce(record.target);
      continue;
    }
    for (const edit of dom.edits) edit(record);
    for (const node of /** @type {NodeListOf<Element>} */ (record.addedNodes)) {
      if (node.nodeType === 1) announceWithin(node);
    }
  }
}

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  dom.roots.push(root);
  for (const heard of dom.newRoots) heard(root);
  const realm = (root.ownerDocument ?? root).defaultView ?? self;
  // A node gets its prototype from the realm that first asks for it, so the observer and its callback are the root's.
  new realm.MutationObserver(realm.Function.prototype.call.bind(changed, null)).observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterDataOldValue: true,
  });
}

/** An image or a sound that is copied, or parsed from markup, loads without ever entering the page. @param {Realm} realm */
export function watchDetached(realm) {
  wrap(
    realm.Node.prototype,
    "cloneNode",
    (native) =>
      function (deep) {
        const copy = native.call(this, deep);
        if (copy.nodeType === 1) announceWithin(copy);
        return copy;
      },
  );
  override(
    realm.Element.prototype,
    "innerHTML",
    null,
    (native) =>
      function (markup) {
        native.call(this, markup);
        if (!this.isConnected) announceWithin(this);
      },
  );
}
