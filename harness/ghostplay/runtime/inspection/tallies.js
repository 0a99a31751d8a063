// Hears the probes that the server has put at each site of the game's own code, and counts them.
import { clock, observer } from "../kernel/clock.js";
import { pin } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";

/**
 * @typedef {{-readonly [Name in keyof import("../protocol.js").Tally]: number}} Tally
 * @typedef {(tally: Tally, hasValue: boolean, value: unknown) => void} Listener
 */

const kept = persistent("tallies", { all: /** @type {Tally[]} */ ([]) });
const bySite = new Map(kept.all.map((tally) => [tally.site, tally]));
/** In the order in which the sites first ran. */
export const tallies = kept.all;
/** Called at each probe. @type {Listener[]} */
export const listeners = [];

/** @param {number} site @param {boolean} hasValue @param {unknown} [value] */
function hear(site, hasValue, value) {
  if (observer.reading) return;
  const frame = clock.frame + 1;
  let tally = bySite.get(site);
  if (!tally) {
    tally = { site, count: 0, frames: 0, first: frame, last: 0, ms: 0 };
    bySite.set(site, tally);
    tallies.push(tally);
  }
  tally.count++;
  if (tally.last !== frame) tally.frames++;
  tally.last = frame;
  for (let at = 0; at < listeners.length; at++) listeners[at](tally, hasValue, value);
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installTallies(realm) {
  pin(realm.Number.prototype, "__gs", (/** @type {number} */ site) => hear(site, false));
  pin(realm.Number.prototype, "__gv", (/** @type {number} */ site, /** @type {unknown} */ value) => {
    hear(site, true, value);
    return value;
  });
}
