// Timeouts, intervals, animation frames and idle callbacks, on the virtual clock.

import { after, callback, clock, countScheduled, enter, origin } from "../../kernel/clock.js";
import { loads } from "../../kernel/loads.js";
import { invoke, pin, wrap } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";

/**
 * @import { OpenRealm, Realm, Steps } from "../../kernel/boot.js"
 * @typedef {Map<number, (argument: any) => void>} Requests
 */

// HTML's rule for nested timers. It is also what lets time pass under a zero interval.
const FREE_NESTING = 5;
const NESTED_MS = 4;
const IDLE_MS = 10;
// A virtual deadline would never come, so each look at it costs this much.
const IDLE_LOOK_MS = 1 / 16;
const PRIORITIES = ["user-blocking", "user-visible", "background"];

let lastTimer = 0;
let lastRequest = 0;
/** @type {Map<number, import("../../kernel/clock.js").Timer>} */
const timers = new Map();
/** @type {Requests} */
const frameRequests = new Map();
/** @type {Requests} */
const idleRequests = new Map();

/** @param {Realm} realm @param {() => boolean} isGone @param {boolean} repeats @returns {import("../../kernel/patch.js").Method} */
function timerSetter(realm, isGone, repeats) {
  return (handler, timeout, ...args) => {
    const id = ++lastTimer;
    const act = typeof handler === "function" ? handler : () => realm.eval(String(handler));
    const delay = Math.max(0, timeout | 0);
    let level = callback.timers;
    const arm = () => timers.set(id, after(level++ > FREE_NESTING ? Math.max(delay, NESTED_MS) : delay, run));
    const run = () => {
      callback.timers = level;
      if (isGone()) return void timers.delete(id);
      if (!repeats) timers.delete(id);
      invoke(act, realm, ...args);
      if (repeats && timers.has(id)) arm();
    };
    arm();
    loads.onActivity?.();
    return id;
  };
}

/** @param {any} id */
function clearTimer(id) {
  const timer = timers.get(id | 0);
  if (timer) timer.run = null;
  timers.delete(id | 0);
}

/** Run the requests made so far; later ones wait. @param {Requests} requests @param {() => unknown} argument @returns {Steps} */
function* runRequests(requests, argument) {
  const last = lastRequest;
  for (const [id, run] of requests) {
    if (id > last) break;
    requests.delete(id);
    enter();
    run(argument());
    yield;
  }
}

export function paint() {
  const time = clock.now - origin;
  return runRequests(frameRequests, () => time);
}

export const wantsPaint = () => frameRequests.size > 0;

function deadline(didTimeout = false) {
  let left = didTimeout ? 0 : IDLE_MS;
  const timeRemaining = () => {
    left = Math.max(0, left - IDLE_LOOK_MS);
    return left;
  };
  return { didTimeout, timeRemaining };
}

addStep("paint", "animation frames", paint);
addStep("paint", "idle callbacks", () => (idleRequests.size ? runRequests(idleRequests, deadline) : undefined));

/** @param {OpenRealm} realm @param {() => boolean} isGone @param {string} name @param {Requests} requests */
function offerRequests(realm, isGone, name, requests) {
  realm[`request${name}`] = (/** @type {unknown} */ act, /** @type {any} */ settings = undefined) => {
    if (typeof act !== "function") throw new realm.TypeError(`request${name} needs a function`);
    countScheduled();
    const id = ++lastRequest;
    const run = (/** @type {unknown} */ argument) => isGone() || invoke(act, undefined, argument);
    requests.set(id, run);
    // A hidden page has no frames, and so is never idle between them.
    if (requests === idleRequests && clock.hidden && settings?.timeout > 0)
      after(settings.timeout, () => requests.delete(id) && run(deadline(true)));
    loads.onActivity?.();
    return id;
  };
  realm[`cancel${name}`] = (/** @type {number} */ id) => void requests.delete(id | 0);
  for (const verb of ["Request", "Cancel"]) {
    if (`webkit${verb}${name}` in realm) realm[`webkit${verb}${name}`] = realm[verb.toLowerCase() + name];
  }
}

/** Each task's timer runs the most urgent of those that are due. @param {Realm} realm */
function offerScheduler(realm) {
  const { setTimeout } = realm;
  /** @type {Function[][]} */
  const due = PRIORITIES.map(() => []);
  /** @param {() => unknown} task @param {any} [settings] */
  const postTask = (task, { delay, signal, priority = signal?.priority ?? PRIORITIES[1] } = {}) =>
    new realm.Promise((/** @type {Function} */ resolve, /** @type {Function} */ reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => reject(signal.reason));
      const queue = due[PRIORITIES.indexOf(priority)];
      const enqueue = () => {
        queue.push(() => signal?.aborted || resolve((async () => task())()));
        setTimeout(() => due.find((tasks) => tasks.length)?.shift()?.());
      };
      if (delay > 0) setTimeout(enqueue, delay);
      else enqueue();
    });
  pin(realm, "scheduler", { postTask, yield: () => postTask(() => {}) });
}

/** @param {Realm} realm */
export function installTimers(realm) {
  const kind = Object.getPrototypeOf(realm);
  // An iframe that is removed, or shows another page, takes its callbacks with it.
  const isGone = realm === self ? () => false : () => realm.closed || Object.getPrototypeOf(realm) !== kind;
  wrap(realm, "setTimeout", () => timerSetter(realm, isGone, false));
  wrap(realm, "setInterval", () => timerSetter(realm, isGone, true));
  for (const name of ["clearTimeout", "clearInterval"]) wrap(realm, name, () => (id) => clearTimer(id));
  offerRequests(realm, isGone, "AnimationFrame", frameRequests);
  if (realm.document) offerRequests(realm, isGone, "IdleCallback", idleRequests);
  offerScheduler(realm);
  const { setTimeout } = realm;
  wrap(realm.AbortSignal, "timeout", () => (delay) => {
    const controller = new realm.AbortController();
    setTimeout(() => controller.abort(new realm.DOMException("signal timed out", "TimeoutError")), delay);
    return controller.signal;
  });
}
