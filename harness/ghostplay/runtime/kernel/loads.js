// Work that the browser does in real time. The clock waits for it, and results reach the game in the order asked for.

import { after, callback, clock, countScheduled, enter } from "./clock.js";
import { invoke } from "./patch.js";
import { freeze } from "./phases.js";
import { real } from "./real.js";

/**
 * @import { Steps } from "./boot.js"
 * @typedef {object} Load
 * @property {string} label  Says what is awaited, should it never end.
 * @property {Promise<unknown> | null} work  Null once it has ended.
 * @property {() => Steps | void} deliver
 * @property {number} frame  The first frame at whose end it may be delivered.
 */

// Results that lead to more work are delivered in the same frame, up to this depth.
const ROUNDS = 16;
// A chain of messages takes no time up to this length.
const FREE_MESSAGES = 64;
const MESSAGE_MS = 1;

/** @type {Load[]} */
let queue = [];
/** Work whose events the browser must deliver itself. Nothing else runs until it ends. @type {Set<Load>} */
const holds = new Set();
let settling = false;

export const loads = {
  /** What the clock is now waiting for. */
  awaited: "",
  /** Called when the game starts any work. @type {(() => void) | null} */
  onActivity: null,
};

/**
 * Run `deliver` at the end of this frame, once `work` has ended.
 * @param {string} label @param {Promise<unknown> | null} work @param {Load["deliver"]} deliver
 * @param {boolean} [remote]  A round trip, of which a chain makes one each frame.
 */
export function whenDone(label, work, deliver, remote = false) {
  countScheduled();
  /** @type {Load} */
  const load = { label, work: null, deliver, frame: clock.frame + (remote && settling ? 1 : 0) };
  const ended = () => {
    load.work = null;
  };
  load.work = work?.then(ended, ended) ?? null;
  queue.push(load);
  loads.onActivity?.();
}

/** Run `deliver` as a task of its own, in this frame. @param {Load["deliver"]} deliver */
export const soon = (deliver) => whenDone("", null, deliver);

/** @type {(() => void)[]} */
const tasks = [];

/** Run `act` as a browser runs a message: before later timers, and after earlier messages. @param {() => void} act */
export function nextTask(act) {
  const { timers, messages } = callback;
  tasks.push(() => {
    Object.assign(callback, { timers, messages: messages + 1 });
    act();
  });
  const isFree = messages < FREE_MESSAGES;
  const run = () => {
    timer.run = null;
    tasks.shift()?.();
  };
  const timer = after(isFree ? 0 : MESSAGE_MS, run);
  // This frame's timers may be over.
  if (isFree) soon(() => timer.run?.());
}

/**
 * A promise that ends as `work` does, but in its turn.
 * @template T @param {string} label @param {Promise<T>} work @param {boolean} [remote] @returns {Promise<T>}
 */
export function inTurn(label, work, remote = false) {
  return new real.Promise((resolve, reject) => whenDone(label, work, () => void work.then(resolve, reject), remote));
}

/** Stop the clock, and input, until `work` ends. @param {string} label @param {Promise<unknown>} work */
export function hold(label, work) {
  /** @type {Load} */
  const load = { label, work: work.then(() => holds.delete(load)), deliver() {}, frame: 0 };
  holds.add(load);
}

export const isHeld = () => holds.size > 0;

/** @param {string} label @param {Promise<unknown>} work @returns {Steps} */
export function* waitFor(label, work) {
  freeze();
  loads.awaited = label;
  yield work;
  loads.awaited = "";
}

/** @returns {Steps} */
export function* released() {
  for (const { label, work } of holds) if (work) yield* waitFor(label, work);
}

/** @param {Load} load */
const isDue = (load) => load.frame <= clock.frame;

export const hasPending = () => queue.length > 0 || holds.size > 0;

/** Wait for all pending work, and deliver it. @returns {Steps} */
export function* settle() {
  settling = true;
  for (let round = 0; round < ROUNDS; round++) {
    freeze();
    yield* released();
    const due = queue.filter(isDue);
    if (!due.length) break;
    queue = queue.filter((load) => !isDue(load));
    // All end before any is delivered, so that no callback can see how far the others have come.
    for (const load of due) if (load.work) yield* waitFor(load.label, load.work);
    for (const load of due) {
      enter();
      /** @type {Steps | void} */
      let steps;
      invoke(() => {
        steps = load.deliver();
      }, null);
      // @ts-expect-error: assigned by the call above
      if (steps) yield* steps;
      yield;
      yield* released();
    }
  }
  settling = false;
}
