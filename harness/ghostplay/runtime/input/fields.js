// Text fields, selects, forms and the clipboard. Replayed keys type nothing, so the trace keeps each new value.
import { recording } from "../kernel/boot.js";
import { reportOnce } from "../kernel/link.js";
import { fire, listen, pin } from "../kernel/patch.js";
import { installKind } from "./capture.js";
import { isNested } from "./cause.js";
import { installPasswords, isSecretField } from "./passwords.js";
import { MASK, noteEdit } from "./secrets.js";
import { noteSelection, selectionOf } from "./selection.js";

/**
 * @import { Realm } from "../kernel/boot.js"
 * @import { FieldEntry } from "../protocol.js"
 */

/** Text fields that have been typed in since their last `change`, and what was left in them. @type {WeakMap<object, string>} */
const uncommitted = new WeakMap();

/** @param {HTMLInputElement} target */
const isTyped = (target) => /^(text|textarea|search|url|tel|email|password)$/.test(target.type);

/** @param {HTMLInputElement} target */
const isTicked = (target) => /^(checkbox|radio)$/.test(target.type);

/** @param {string} type @param {HTMLInputElement} target */
function noteChange(type, target) {
  if (type === "input" && (isTyped(target) || target.type === "number")) uncommitted.set(target, target.value);
  if (type === "change") uncommitted.delete(target);
}

/** The game has taken the focus from a field. A browser sends `change` then only for text that was really typed. @param {HTMLInputElement} field */
export function commit(field) {
  const typed = uncommitted.get(field);
  if (uncommitted.delete(field) && typed === field.value) fire(field, "change", { bubbles: true });
}

/** @param {any} event @param {any} target @returns {Partial<FieldEntry>} */
function read(event, target) {
  const secret = isSecretField(target);
  /** @param {string | null | undefined} text */
  const kept = (text) => (text && secret ? MASK.repeat(text.length) : (text?.toWellFormed() ?? undefined));
  if (event.type === "submit") return {};
  if (target.type === "file") reportOnce("untamed", "chosen files");
  const fields = { data: kept(event.data ?? event.clipboardData?.getData("text/plain")), input_type: event.inputType };
  if (event.type !== "input" && event.type !== "change") return fields;
  if (secret) noteEdit(target);
  if (target.isContentEditable) return { ...fields, value: kept(target.innerText) };
  if (target.multiple && target.options)
    return { values: Array.from(target.selectedOptions, (/** @type {any} */ option) => option.index) };
  noteSelection(target);
  return { ...fields, value: kept(target.value), values: selectionOf(target) };
}

/** @param {FieldEntry} entry @param {any} target */
function fill({ value = "", values }, target) {
  if (target.isContentEditable) target.innerText = value;
  else if (target.multiple && target.options)
    for (const option of target.options) option.selected = values?.includes(option.index);
  else if (target.type !== "file") {
    // Frameworks such as React replace the element's own setter, to tell their changes from the user's.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), "value")?.set?.call(target, value);
    if (values && selectionOf(target)) target.setSelectionRange(values[0], values[1]);
  }
}

/** @param {FieldEntry} entry @param {any} target @param {Realm} realm */
function make(entry, target, realm) {
  const { type, data = null, input_type: inputType } = entry;
  if (type === "submit") return target.requestSubmit?.();
  const init = { bubbles: true, composed: true, cancelable: type !== "input" && type !== "change", data, inputType };
  // An event that had to wait its turn while recording finds the field filled already, perhaps with a real password.
  const fills = type === "input" || (type === "change" && !isTyped(target));
  if (fills && !(recording && isSecretField(target))) fill(entry, target);
  noteChange(type, target);
  if (type.startsWith("composition"))
    return new realm.CompositionEvent(type, /** @type {CompositionEventInit} */ (init));
  if (inputType) return new realm.InputEvent(type, init);
  const event = new realm.Event(type, init);
  if (/^(paste|copy|cut)$/.test(type)) {
    const clipboard = new realm.DataTransfer();
    clipboard.setData("text/plain", data ?? "");
    pin(event, "clipboardData", clipboard);
  }
  return event;
}

/** @param {Realm} realm */
export function installFields(realm) {
  installPasswords(realm);
  listen(realm, ["change"], (event) => {
    if (event.isTrusted && isNested() && !isTicked(event.composedPath()[0])) event.stopImmediatePropagation();
  });
  installKind(realm, {
    types: [
      "beforeinput",
      "input",
      "change",
      "submit",
      "paste",
      "copy",
      "cut",
      "compositionstart",
      "compositionupdate",
      "compositionend",
    ],
    read,
    make,
    prepare: (entry, target) => noteChange(entry.type, target),
    // A replayed click ticks a box or submits a form by itself.
    follows: (event, target) => (event.type === "submit" ? Boolean(event.submitter) || !recording : isTicked(target)),
  });
}
