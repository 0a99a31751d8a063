// Starts what follows a recording's route, as far as the run's options ask for it.
import { options, recording } from "../kernel/boot.js";
import { installCallers } from "./callers.js";
import { installGoals } from "./goals.js";
import { installLandmarks } from "./landmarks.js";
import { installProbes } from "./probes.js";
import { installLastTexts, watchCanvasText } from "./texts.js";

/** For the page and each iframe. @param {import("../kernel/boot.js").Realm} realm */
export function installRoute(realm) {
  if (recording) return;
  if (options.probes) installProbes(realm);
  if (options.route || options.compat || options.goals.some((goal) => typeof goal !== "string")) watchCanvasText(realm);
  if (realm !== self) return;
  if (options.probes && !options.hunting) installCallers();
  if (options.route) installLastTexts();
  if (options.goals.length) installGoals();
  if (options.spots.length) installLandmarks();
}
