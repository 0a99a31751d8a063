// A hash of the style sheets as they now stand, whatever scripts have done to their rules.
import { observer } from "../../kernel/clock.js";
import { adoptedSheets, dom } from "../../kernel/dom.js";
import { hashText, mix } from "../../kernel/hash.js";
import { afterCall, override } from "../../kernel/patch.js";
import { hashSteady } from "./addresses.js";
import { changes, isInPage, prototypeIn } from "./changes.js";

/** @typedef {CSSRule | CSSStyleSheet} Part */

const EDITS = "insertRule deleteRule addRule removeRule appendRule replace replaceSync selectorText keyText name style";
const RULES = ["CSSStyleRule", "CSSKeyframeRule", "CSSNestedDeclarations", "CSSFontFaceRule"];
const GROUPS = ["CSSStyleSheet", "CSSGroupingRule", "CSSKeyframesRule"];

/** @type {WeakMap<Part, number>} */
const known = new WeakMap();
/** Writing to a rule's `style` or to a list of adopted sheets cannot be heard, so those that were handed out are asked. @type {Map<object, () => void>} */
const handedOut = new Map();
let [hash, version, isStale] = [0, 0, true];

/** @param {Part} part @returns {CSSRule[] | undefined} Nothing for a sheet of another origin. */
export function rulesWithin(part) {
  try {
    const holder = /** @type {CSSImportRule} */ (part).styleSheet ?? /** @type {CSSStyleSheet} */ (part);
    return Array.from(holder.cssRules ?? []);
  } catch {
    return undefined;
  }
}

/** @param {Document | ShadowRoot} root */
export const sheetsIn = (root) => [...root.styleSheets, ...adoptedSheets(root)].filter((sheet) => !sheet.disabled);

/** @param {Part} part @returns {number} */
function hashOf(part) {
  let found = known.get(part);
  if (found === undefined) {
    found = hashSteady("cssText" in part ? part.cssText : (part.href ?? ""));
    if (!("cssText" in part) || "styleSheet" in part) found = (rulesWithin(part) ?? []).map(hashOf).reduce(mix, found);
    known.set(part, found);
  }
  return found;
}

/** @param {Part | null} part */
function forget(part) {
  isStale = true;
  for (; part; part = "cssText" in part ? (part.parentRule ?? part.parentStyleSheet) : part.ownerRule)
    known.delete(part);
}

/** @param {Document | ShadowRoot} root */
const rootHash = (root) =>
  sheetsIn(root).reduce((all, sheet) => mix(mix(all, hashOf(sheet)), hashText(sheet.media.mediaText)), 0);

/** @param {object} key @param {() => unknown} read @param {() => void} changed */
function askEachFrame(key, read, changed) {
  if (observer.reading || handedOut.has(key)) return;
  /** @type {unknown} */
  let last;
  handedOut.set(key, () => {
    const now = read();
    if (now !== last) changed();
    last = now;
  });
}

/** @template Target @param {object | undefined} owner @param {string} name @param {(target: Target) => void} heard */
function afterReading(owner, name, heard) {
  if (!owner || !Object.hasOwn(owner, name)) return;
  override(
    owner,
    name,
    (native) =>
      function () {
        const value = native.call(this);
        heard(this);
        return value;
      },
  );
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function watchSheets(realm) {
  const relist = () => forget(null);
  /** @param {CSSRule} rule */
  const followRule = (rule) =>
    askEachFrame(
      rule,
      () => rule.cssText,
      () => forget(rule),
    );
  /** @param {Document | ShadowRoot} root */
  const followRoot = (root) => askEachFrame(root, () => root.adoptedStyleSheets.map(hashOf).reduce(mix, 0), relist);
  for (const kind of [...RULES, ...GROUPS]) afterCall(prototypeIn(realm, kind), EDITS, forget);
  for (const kind of RULES)
    for (const name of ["style", "styleMap"]) afterReading(prototypeIn(realm, kind), name, followRule);
  afterReading(prototypeIn(realm, "CSSMediaRule"), "media", followRule);
  for (const kind of ["StyleSheet", "HTMLStyleElement", "HTMLLinkElement", "MediaList"])
    afterCall(prototypeIn(realm, kind), "disabled mediaText appendMedium deleteMedium", relist);
  for (const { prototype } of [realm.Document, realm.ShadowRoot]) {
    afterCall(prototype, "adoptedStyleSheets", relist);
    afterReading(prototype, "adoptedStyleSheets", followRoot);
  }
}

export function sheetsHash() {
  if (handedOut.size) for (const ask of handedOut.values()) ask();
  const now = dom.version - dom.rewordings - dom.inputs;
  if (!isStale && version === now) return hash;
  const before = hash;
  // Iframes load in any order, so their hashes are added.
  hash = dom.roots.reduce((sum, root) => (isInPage(root) ? (sum + rootHash(root)) | 0 : sum), 0);
  [version, isStale] = [now, false];
  if (hash !== before) changes.everything = true;
  return hash;
}
