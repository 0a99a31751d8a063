// Virtual time and its timers. Timers run by due time, then in the order in which they were set.
import { boot } from "./boot.js";
import { post } from "./link.js";
import { persistent } from "./persistence.js";

/** @typedef {{due: number, order: number, run: (() => void) | null}} Timer */

export const clock = persistent("clock", {
  /** Frames finished. */
  frame: 0,
  /** Milliseconds since the recording's start time. */
  now: boot.worker?.now ?? 0,
  /** Time lost to stalls, by which later frames are late. */
  lag: 0,
  hidden: false,
});

/** The moment at which this page's `performance.now()` was zero. */
export const origin = boot.worker?.origin ?? clock.now;

/** While an oracle reads the page, time and the random stream stand still. */
export const observer = { reading: false };

/** Real milliseconds that the game's frames and input have taken since they were last reported, and when the last frame's callbacks ended. */
export const pace = { spent: 0, ended: 0 };

/** The running callback: how often it has read the clock, and how long a chain of timers and of messages led to it. */
export const callback = { reads: 0, timers: 0, messages: 0 };

// A loop that waits for the clock would never end, so in one callback later reads take time. At first they take very
// little, as they may be a crowd of sprites that each ask once.
const FREE_READS = 2000;
const CHEAP_READS = 10_000;
const CHEAP_READ_MS = 1 / 1024;
const READ_MS = 1 / 64;
/** Work that fits into a frame does not make the next one late. */
const SLACK_MS = 500 / boot.header.fps;
const MAX_SCHEDULED = 250_000;

let thisFrame = { number: -1, spun: 0, scheduled: 0 };

function usage() {
  if (thisFrame.number !== clock.frame) thisFrame = { number: clock.frame, spun: 0, scheduled: 0 };
  return thisFrame;
}

export function readClock() {
  if (observer.reading || ++callback.reads <= FREE_READS) return clock.now;
  const ms = callback.reads <= CHEAP_READS ? CHEAP_READ_MS : READ_MS;
  usage().spun += ms;
  if (thisFrame.spun > SLACK_MS) stall(ms);
  else clock.now += ms;
  return clock.now;
}

/** @param {number} ms */
export function stall(ms) {
  clock.now += ms;
  clock.lag += ms;
}

/** Begin a callback, no earlier than `time`. @param {number} [time] */
export function enter(time = 0) {
  callback.reads = callback.timers = callback.messages = 0;
  if (time > clock.now) clock.now = time;
}

/** Callbacks that multiply would take all memory, and the frame would never end. */
export function countScheduled() {
  if (++usage().scheduled <= MAX_SCHEDULED) return;
  const error = new RangeError(`A runaway loop scheduled over ${MAX_SCHEDULED} callbacks in frame ${clock.frame + 1}.`);
  if (thisFrame.scheduled === MAX_SCHEDULED + 1) {
    const calls = String(error.stack).replaceAll(self.origin, "").split("\n");
    const own = calls.filter((call) => /:\d+:\d+/.test(call) && !call.includes("/__ghostplay/"));
    post({ failure: `${error.message} The last came from:\n${own.map((call) => `  ${call.trim()}`).join("\n")}` });
  }
  throw error;
}

/** A binary heap. @type {Timer[]} */
const timers = [];
let order = 0;

/** @param {Timer} a @param {Timer} b */
const before = (a, b) => a.due < b.due || (a.due === b.due && a.order < b.order);

/** Set `run` to null to cancel. @param {number} delay @param {() => void} run @returns {Timer} */
export function after(delay, run) {
  countScheduled();
  const timer = { due: clock.now + delay, order: order++, run };
  let at = timers.length;
  for (; at > 0 && before(timer, timers[(at - 1) >> 1]); at = (at - 1) >> 1) timers[at] = timers[(at - 1) >> 1];
  timers[at] = timer;
  return timer;
}

function takeFirst() {
  const first = timers[0];
  const last = /** @type {Timer} */ (timers.pop());
  let at = 0;
  for (let child = 1; child < timers.length; at = child, child = 2 * child + 1) {
    if (child + 1 < timers.length && before(timers[child + 1], timers[child])) child++;
    if (!before(timers[child], last)) break;
    timers[at] = timers[child];
  }
  if (timers.length) timers[at] = last;
  return first;
}

export const nextDue = () => (timers.length ? timers[0].due : Infinity);

/** Run the timers up to `time`, and move the clock there. @param {number} time @returns {import("./boot.js").Steps} */
export function* advanceTo(time) {
  while (nextDue() <= time) {
    const { due, run } = takeFirst();
    if (!run) continue;
    enter(due);
    run();
    yield;
  }
  enter(time);
}
