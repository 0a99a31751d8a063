// Reports the steps that the game's code takes, so that two runs can be laid side by side.
import { hashText, mix } from "../kernel/hash.js";
import { report, reportDigest } from "../kernel/link.js";
import { addStep } from "../kernel/phases.js";
import { listeners } from "./tallies.js";

const MOST_STEPS = 200_000;
const LONGEST_TEXT = 60;
const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** Each run has a port and blob URLs of its own. @param {string} text */
const portable = (text) => (text.startsWith("blob:") ? "blob:" : text.replaceAll(location.host, "localhost"));

/** An object tells nothing here: what it holds was a value of its own when it was made. @param {unknown} value */
function hashOf(value) {
  if (typeof value === "string") return hashText(portable(value));
  if (typeof value !== "number") return value ? 2 : 1;
  double[0] = value + 0;
  return Number.isNaN(value) ? 3 : mix(halves[0], halves[1]);
}

/** @param {unknown} value */
function describe(value) {
  if (typeof value !== "string") return Object(value) === value ? "an object" : String(value);
  const text = portable(value);
  // Half a secret would not be known for one, so a long text is not quoted.
  return text.length > LONGEST_TEXT ? `a long text (${(hashText(text) >>> 0).toString(36)})` : JSON.stringify(text);
}

/** @param {import("../protocol.js").Inspection} inspection */
export function installSteps({ compared, step_frames }) {
  const [sites, frames] = [new Set(compared), new Set(step_frames)];
  // A sum, so that the order within a frame does not count.
  let digest = 0;
  let reported = 0;
  listeners.push(({ site, last }, hasValue, value) => {
    if (!sites.has(site)) return;
    digest = (digest + mix(site | 0, hasValue ? hashOf(value) : 0)) | 0;
    if (frames.has(last) && ++reported <= MOST_STEPS) report("steps", [last, site, hasValue ? describe(value) : null]);
  });
  addStep("observe", "inspection", () => {
    reportDigest("steps", digest);
    digest = reported = 0;
  });
}
