// What stands beside the game: its state, its errors, the latest input, and how it compares with the golden.
import { byId, element } from "../../static/connection.js";
import { createTree } from "./tree.js";

/** @type {ReturnType<typeof createTree> | null} */
let showState = null;
/** What was last shown, against which changes are marked. @type {any} */
let last = null;
/** @type {any} */
let previousState;

/** @param {any} timeline */
export function resetPanels(timeline) {
  last = null;
  showState = timeline.hasState ? createTree(byId("state")) : null;
  if (!showState)
    byId("state").replaceChildren(element("p", "dim", "Set `state` in playwright.config to see it here."));
}

/** @param {any} error  One that was thrown, or an invariant that was broken. */
function errorPart({ frame, name, message, stack }) {
  const words = `Frame ${frame}: ${name}: ${message}`;
  if (!stack) return element("p", "bad", words);
  return element("details", "", element("summary", "", words), element("pre", "", stack));
}

/** @param {any} now */
export function showPanels(now) {
  if (now.frame !== last?.frame) previousState = now.before ?? (last ?? now).state;
  showState?.(now.state, previousState);
  byId("counts").textContent = `random numbers: ${now.randomCalls} · drawing calls: ${now.calls}`;
  if (JSON.stringify(now.errors) !== JSON.stringify(last?.errors)) {
    byId("errors-panel").hidden = !now.errors.length;
    byId("errors").replaceChildren(...now.errors.map(errorPart));
  }
  const lines = now.inputs.events.map((/** @type {any[]} */ event) =>
    element("li", event[0] === now.frame ? "fresh" : "", ...event.map((text) => element("span", "", String(text)))),
  );
  byId("events").replaceChildren(...lines);
  const { text: textContent, colour, detail: title, frame } = now.verdict;
  Object.assign(byId("verdict"), { textContent, className: `chip ${colour}`, title, disabled: !frame });
  last = now;
}
