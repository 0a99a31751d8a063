// The caret and the selection in a text field. Replayed keys and presses move neither, so the trace keeps them.
import { recording } from "../kernel/boot.js";
import { fire, withhold } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";
import { receivers } from "./deliver.js";
import { arrive, log } from "./gate.js";
import { nodeAt, pathOf } from "./targets.js";

/** For each field, the selection that was last logged. @type {WeakMap<object, string>} */
const known = new WeakMap();

/** @param {any} field @returns {number[] | undefined} */
export const selectionOf = (field) =>
  typeof field?.selectionStart === "number" ? [field.selectionStart, field.selectionEnd] : undefined;

/** Log it, as a `hidden` select, if the person has moved it. @param {any} field */
export function logSelection(field) {
  const values = selectionOf(field);
  if (!values || field.getRootNode().activeElement !== field || String(values) === known.get(field)) return;
  known.set(field, String(values));
  log({ type: "select", target: pathOf(field), values, hidden: true });
}
addStep("poll", "selection", () => logSelection(document.activeElement));

/** An `input` line brings its own. @param {HTMLInputElement} field */
export const noteSelection = (field) => known.set(field, String(selectionOf(field)));

receivers.set("select", ({ target, values, hidden }) => {
  const field = nodeAt(target);
  if (!selectionOf(field)) return;
  if (values && !recording) field.setSelectionRange(values[0], values[1]);
  if (!hidden) fire(field, "select", { bubbles: true });
});

/** @param {import("../kernel/boot.js").Realm} realm */
export function installSelection(realm) {
  withhold(realm, ["selectionchange"]);
  withhold(realm, ["select"], ({ target }) => recording && arrive({ type: "select", target: pathOf(target) }));
}
