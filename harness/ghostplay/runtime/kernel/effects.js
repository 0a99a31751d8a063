// In a frame that is inspected, tells the server from where in the game's code each effect came.
import { options } from "./boot.js";
import { clock, observer } from "./clock.js";
import { report } from "./link.js";

const MOST_EFFECTS = 5000;
// The game's own call may lie below many of an engine's.
const DEPTH = 60;

const frames = new Set(options.inspection?.effect_frames);
let noted = 0;
if (frames.size) Object.assign(Error, { stackTraceLimit: DEPTH });

/** For an effect that will be known only at the end of a frame. Any other run gets nothing, at no cost. */
export const stackNow = () => (frames.size ? String(new Error().stack).replaceAll(self.origin, "").toWellFormed() : "");

/** @param {string} oracle @param {string} subject @param {string} [stack] */
export function noteEffect(oracle, subject, stack) {
  const frame = observer.reading ? clock.frame : clock.frame + 1;
  if (frames.has(frame) && ++noted <= MOST_EFFECTS)
    report("effects", { frame, oracle, subject: subject.toWellFormed(), stack: stack ?? stackNow() });
}
