// Hears the probes that the server has put into the game's code, and reports when each block begins to run.
import { clock, observer } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { pin } from "../kernel/patch.js";

/** A block that runs again within this many frames has not paused. `compare/route/marks.py` has the same. */
const PAUSE = 2;
/** A block that flickers tells nothing, so its reports are rationed. */
const FIRST_REPORTS = 50;
const FRAMES_PER_REPORT = 10;

/** @type {Map<number, {last: number, reports: number}>} */
const blocks = new Map();

/** @param {number} key */
function hear(key) {
  let block = blocks.get(key);
  const frame = clock.frame + 1;
  if (block?.last === frame || observer.reading) return;
  if (!block) {
    block = { last: -PAUSE, reports: 0 };
    blocks.set(key, block);
  }
  if (frame - block.last > PAUSE && block.reports < FIRST_REPORTS + frame / FRAMES_PER_REPORT) {
    block.reports++;
    report("onsets", [key, frame]);
  }
  block.last = frame;
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installProbes(realm) {
  pin(realm.Number.prototype, "__gp", hear);
}
