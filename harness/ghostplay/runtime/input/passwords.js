// Which fields hold a password. A "show password" switch changes the type, or brings a twin, but not the secret.
import { boot, recording } from "../kernel/boot.js";
import { dom } from "../kernel/dom.js";
import { override, wrap } from "../kernel/patch.js";
import { noteEdit } from "./secrets.js";

/** @import { Realm } from "../kernel/boot.js" */

// A replay types only masks, so it has nothing to watch for.
const isWatching = recording && !boot.keep_secrets;
const SECRET_KIND = /password|one-time-code|cc-/i;
const FIELDS = "input,textarea";
const ATTRIBUTE_METHODS = ["set", "remove"].flatMap((verb) =>
  ["", "NS", "Node"].map((form) => `${verb}Attribute${form}`),
);

/** @type {Set<any>} */
const secretFields = new Set();
/** Their ids and names, by which a twin is known. @type {Set<string>} */
const names = new Set();

/** @param {HTMLInputElement} field @returns {string[]} */
const namesOf = (field) => [field.id, field.name].filter(Boolean);

/** @param {any} node @returns {any[]} */
const fieldsIn = (node) => (node.matches?.(FIELDS) ? [node] : [...(node.querySelectorAll?.(FIELDS) ?? [])]);

/** @param {string} text */
const isPassword = (text) => Boolean(text) && [...secretFields].some((field) => field.value === text);

/** @param {any} field */
function keepSecret(field) {
  for (const name of namesOf(field)) names.add(name);
  if (secretFields.has(field)) return;
  secretFields.add(field);
  // What has been typed into it so far is in the trace already. A value from the markup is the game's own.
  if (field.value !== field.defaultValue) noteEdit(field);
}

/** @param {any} target */
export function isSecretField(target) {
  if (!isWatching || !/^(input|textarea|select)$/.test(target.localName)) return false;
  if (
    secretFields.has(target) ||
    SECRET_KIND.test(`${target.type} ${target.getAttribute("autocomplete")}`) ||
    (/^(text|textarea|search|tel|number)$/.test(target.type) &&
      (namesOf(target).some((name) => names.has(name)) || isPassword(target.defaultValue)))
  )
    keepSecret(target);
  return secretFields.has(target);
}

/** @param {MutationRecord} record */
function noteSwap({ addedNodes, removedNodes }) {
  for (const node of [...removedNodes, ...addedNodes]) fieldsIn(node).forEach(isSecretField);
  const [added] = /** @type {NodeListOf<Element>} */ (addedNodes);
  if (addedNodes.length === 1 && secretFields.has(removedNodes[0]) && added.matches?.(FIELDS)) keepSecret(added);
}

/** @param {MutationRecord[]} records */
function noteRetyped(records) {
  for (const { target, oldValue } of records) {
    if (SECRET_KIND.test(oldValue ?? "") && target.nodeName === "INPUT") keepSecret(target);
    else isSecretField(target);
  }
}

if (isWatching) {
  dom.edits.push(noteSwap);
  dom.newRoots.push((root) => {
    const realm = (root.ownerDocument ?? root).defaultView ?? self;
    const settings = { subtree: true, attributeFilter: ["type", "autocomplete"], attributeOldValue: true };
    // As in `kernel/dom.js`, the observer and its callback are the root's own.
    new realm.MutationObserver(realm.Function.prototype.call.bind(noteRetyped, null)).observe(root, settings);
  });
}

/** No observer sees a field that is outside the page. @param {Function} native @returns {import("../kernel/patch.js").Method} */
const lookingFirst = (native) =>
  function (...args) {
    isSecretField(this);
    return native.apply(this, args);
  };

/** A copied value makes twins of two fields, whichever way it goes. @param {Function} native @returns {import("../kernel/patch.js").Method} */
const followingValue = (native) =>
  function (value) {
    native.call(this, value);
    if (!this.value) return;
    const focused = this.getRootNode().activeElement;
    if (!isSecretField(this)) {
      if (isPassword(this.value)) keepSecret(this);
    } else if (focused?.matches(FIELDS) && focused.value === this.value) keepSecret(focused);
  };

/** @param {any} original @param {any} copy */
function noteCopy(original, copy) {
  const copies = fieldsIn(copy);
  for (const [at, field] of fieldsIn(original).entries())
    if (isSecretField(field) && copies[at]) keepSecret(copies[at]);
  return copy;
}

/** @param {Realm} realm */
export function installPasswords(realm) {
  if (!isWatching) return;
  override(realm.HTMLInputElement.prototype, "type", null, lookingFirst);
  for (const name of ATTRIBUTE_METHODS) wrap(realm.Element.prototype, name, lookingFirst);
  for (const Field of [realm.HTMLInputElement, realm.HTMLTextAreaElement])
    override(Field.prototype, "value", null, followingValue);
  wrap(
    realm.Node.prototype,
    "cloneNode",
    (native) =>
      function (deep) {
        return noteCopy(this, native.call(this, deep));
      },
  );
  wrap(
    realm.Document.prototype,
    "importNode",
    (native) =>
      function (node, deep) {
        return noteCopy(node, native.call(this, node, deep));
      },
  );
}
