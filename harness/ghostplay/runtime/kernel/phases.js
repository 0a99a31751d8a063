// The phases of a frame, and the order of the steps within each. `loop/frame.js` runs them:
//
//   input -> timers -> paint -> finished loads -> observe
//
// Goldens depend on this order. A module names its step here, so the order of imports has no effect on it.

/**
 * @import { Steps } from "./boot.js"
 * @import { Entry } from "../protocol.js"
 */

const ORDER = /** @type {const} */ ({
  // Before real time may pass, and before each input: catch whatever would run on by itself.
  freeze: ["inspection", "fonts", "images", "animations", "backgrounds"],
  // While recording, before each frame's input: look for input that has no event.
  poll: ["passwords", "scrolling", "selection", "gamepads", "visibility", "window size", "recorder's bar"],
  // An entry of the trace is about to reach the game. A step may refuse it.
  input: ["aim"],
  // Browsers run idle callbacks after observers, but existing goldens have them before.
  paint: [
    "iframe sizes",
    "animations",
    "recovery",
    "animation frames",
    "navigation",
    "idle callbacks",
    "history",
    "observers",
  ],
  // The frame is over. Time and the random stream stand still while these read the page.
  observe: ["gamepads", "digests", "oracles", "invariants", "route", "inspection", "faults", "recovery", "features"],
  // Each resolves once a screenshot would show all that the page asked for.
  screenshot: ["markers", "images", "videos", "workers", "layers", "compat"],
});

/**
 * @typedef {object} Actions  What a step of each phase is.
 * @property {() => void} freeze
 * @property {() => void} poll
 * @property {(entry: Entry) => boolean} input
 * @property {() => Steps | undefined} paint
 * @property {() => void} observe
 * @property {() => Promise<unknown>} screenshot
 */

/** Each phase's actions, in their order. @type {{[Phase in keyof Actions]: Actions[Phase][]}} */
export const phases = { freeze: [], poll: [], input: [], paint: [], observe: [], screenshot: [] };
/** @type {Map<unknown, number>} */
const ranks = new Map();

/**
 * Actions of one step, such as one for each iframe, run in the order in which they were added.
 * @template {keyof Actions} Phase
 * @param {Phase} phase @param {(typeof ORDER)[Phase][number]} step @param {Actions[Phase]} action
 */
export function addStep(phase, step, action) {
  const rank = /** @type {readonly string[]} */ (ORDER[phase]).indexOf(step);
  const actions = phases[phase];
  ranks.set(action, rank);
  actions.splice(actions.findLastIndex((other) => Number(ranks.get(other)) <= rank) + 1, 0, action);
}

export function freeze() {
  for (const action of phases.freeze) action();
}
