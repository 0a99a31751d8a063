// Keys. What is typed into a password field is replaced before it leaves the page.
import { answerFromEntry, commonInit, installKind, modifiersOf } from "./capture.js";
import { isSecretField } from "./passwords.js";
import { MASK } from "./secrets.js";

/** @import { KeyEntry } from "../protocol.js" */

// Keys that say nothing about a password, and that a form needs.
const HARMLESS = /^(Enter|Tab|Escape|Backspace|Delete|Arrow.*|Home|End)$/;
/** The codes of those that are down. @type {Set<string>} */
const secretKeys = new Set();

/** @param {KeyboardEvent} event @param {EventTarget} target @returns {Partial<KeyEntry>} */
function read(event, target) {
  // A password's last key may come up after the focus has moved on.
  const wasSecret = event.type === "keyup" && secretKeys.delete(event.code);
  if (wasSecret || (isSecretField(target) && !HARMLESS.test(event.key))) {
    if (event.type === "keydown") secretKeys.add(event.code);
    return { key: MASK, code: "" };
  }
  return {
    key: event.key?.toWellFormed(),
    code: event.code,
    key_code: event.keyCode || undefined,
    location: event.location || undefined,
    repeat: event.repeat || undefined,
    modifiers: modifiersOf(event),
    input_type: event.isComposing ? "composing" : undefined,
  };
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installKeyboard(realm) {
  installKind(realm, {
    types: ["keydown", "keypress", "keyup"],
    read,
    make(entry, _target, view) {
      const { type, key, code, location, repeat } = entry;
      return new view.KeyboardEvent(type, {
        ...commonInit(entry, view),
        key,
        code,
        location,
        repeat,
        isComposing: Boolean(entry.input_type),
      });
    },
  });
  /** @param {KeyEntry} entry */
  const keyCode = (entry) => entry.key_code ?? 0;
  answerFromEntry(realm.KeyboardEvent, {
    keyCode,
    which: keyCode,
    charCode: (entry) => (entry.type === "keypress" ? keyCode(entry) : 0),
  });
}
