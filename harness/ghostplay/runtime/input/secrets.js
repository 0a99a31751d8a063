// Tells the server what may be a secret. `trace/secrets/` decides, and masks it wherever it stands in the trace.
import { boot, recording } from "../kernel/boot.js";
import { report, reportOnce } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";

export const MASK = "*";
/** Password fields that have changed since the server was last told, and their values. @type {Map<Element, string>} */
const edited = new Map();

/** @param {string} name @param {string} value */
export function noteNamed(name, value) {
  if (recording && !boot.keep_secrets) report("named_values", [name.toWellFormed(), value.toWellFormed()]);
}

/** A game may empty the field before its server answers, so the value is kept here. @param {HTMLInputElement} field */
export function noteEdit(field) {
  if (!field.value) return;
  edited.set(field, field.value);
  noteNamed(":unfinished", field.value);
}

/** Call before logging what may repeat a password. Telling each keystroke would make secrets of its first letters. */
export function reportSecrets() {
  for (const value of edited.values()) reportOnce("secrets", value.toWellFormed());
  edited.clear();
}

// A password is also whole once its field has been left or emptied.
addStep("poll", "passwords", () => {
  /** @param {any} field */
  const isLeft = (field) => !field.value || field.getRootNode().activeElement !== field;
  if (edited.size && [...edited.keys()].every(isLeft)) reportSecrets();
});

/** @param {Request} request */
export function noteCredentials(request) {
  for (const [name, value] of [...request.headers, ...new URL(request.url).searchParams]) noteNamed(name, value);
}
