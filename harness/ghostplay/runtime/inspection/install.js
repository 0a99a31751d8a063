// Starts what looks into the game's own code, as far as the run's `inspection` asks for it.
import { options } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { installSteps } from "./steps.js";
import { installTallies, listeners, tallies } from "./tallies.js";
import { installWeights } from "./weights.js";
import { installWrites } from "./writes.js";

/** The time until the next probe is a site's own, with all that it calls in libraries and in the browser. */
function installTiming() {
  /** @type {import("./tallies.js").Tally | undefined} */
  let running;
  let since = 0;
  /** @param {typeof running} [next] */
  function turnTo(next) {
    const now = real.now();
    if (running) running.ms += now - since;
    running = next;
    since = now;
  }
  listeners.push(turnTo);
  addStep("freeze", "inspection", () => turnTo());
}

/** For the page and each iframe. @param {import("../kernel/boot.js").Realm} realm */
export function installInspection(realm) {
  const { inspection } = options;
  if (!inspection) return;
  installTallies(realm);
  if (realm !== self) return;
  if (inspection.compared.length) installSteps(inspection);
  if (inspection.write_frame) installWrites(inspection.write_frame);
  if (inspection.weigh_frames.length) installWeights(inspection.weigh_frames);
  if (inspection.timed) installTiming();
  addStep("observe", "inspection", () => {
    if (clock.frame === inspection.tally_frame) for (const tally of tallies) report("tallies", { ...tally });
  });
}
