// Gives one entry of a trace to the game. Each kind of input registers how.

import { enter } from "../kernel/clock.js";
import { isHeld, released } from "../kernel/loads.js";
import { freeze, phases } from "../kernel/phases.js";

/** @import { Entry, Steps } from "../kernel/boot.js" */

/** @type {Map<string, (entry: Entry) => Steps | void>} */
export const receivers = new Map();

/** What happens before each input, live or replayed. */
export function beforeInput() {
  freeze();
  enter();
}

/** @param {Entry} entry @returns {Steps} */
export function* deliver(entry) {
  const receive = receivers.get(entry.type);
  if (!receive) return;
  if (isHeld()) yield* released();
  beforeInput();
  for (const allows of phases.input) if (!allows(entry)) return;
  const steps = receive(entry);
  if (steps) yield* steps;
  yield;
}
