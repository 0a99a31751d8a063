// Lays each change of the state in one frame to the site that made it, by looking at the state at every probe.
import { clock, observer } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { canonical, digestOf } from "../state/canonical.js";
import { withState } from "../state/expression.js";
import { listeners } from "./tallies.js";

// A large state in a busy frame would take minutes.
const LONGEST_MS = 2000;

/** @param {number} frame */
export function installWrites(frame) {
  /** @type {number | undefined} */
  let digest;
  let [previous, spent] = [0, 0];
  /** @param {number} site  Zero for what came before the frame. */
  function look(site) {
    const [began, wasReading] = [real.now(), observer.reading];
    observer.reading = true;
    const now = withState(digestOf);
    if (now !== digest) report("writes", [site, withState(canonical) ?? null]);
    digest = now;
    observer.reading = wasReading;
    spent += real.now() - began;
  }
  listeners.push(({ site, last }, hasValue) => {
    if (last !== frame || spent > LONGEST_MS) return;
    // A value's probe comes after its write. Any other change is that of a call in the statement before.
    look(hasValue && previous ? site : previous);
    previous = site;
  });
  addStep("observe", "inspection", () => clock.frame === frame && spent <= LONGEST_MS && look(previous));
}
