// Gives one entry of a trace to the game. Each kind of input registers how.

import { enter, pace } from "../kernel/clock.js";
import { isHeld, released } from "../kernel/loads.js";
import { freeze, phases } from "../kernel/phases.js";
import { real } from "../kernel/real.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Entries, Entry } from "../protocol.js"
 */

/** @template [One=Entry] @typedef {(entry: One) => Steps | void} Receiver */

/**
 * @typedef {object} Receivers  A map in which each type's receiver is given that type's kind of entry.
 * @property {<Type extends keyof Entries>(type: Type, receive: Receiver<Entries[Type]>) => Receivers} set
 * @property {(type: keyof Entries) => Receiver | undefined} get
 * @property {(type: keyof Entries) => boolean} delete
 * @property {() => Iterable<keyof Entries>} keys
 */

/** @type {Receivers} */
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
  const began = real.now();
  const steps = receive(entry);
  pace.spent += real.now() - began;
  if (steps) yield* steps;
  yield;
}
