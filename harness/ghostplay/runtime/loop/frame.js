// Runs one frame, after its input. `kernel/phases.js` lists the phases and their steps.
import { boot, options } from "../kernel/boot.js";
import { advanceTo, clock, enter, nextDue, observer, pace } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { hasPending, isHeld, released, settle } from "../kernel/loads.js";
import { persistent } from "../kernel/persistence.js";
import { freeze, phases } from "../kernel/phases.js";
import { real } from "../kernel/real.js";

/** @import { Steps } from "../kernel/boot.js" */

const { fps } = boot.header;
const rateFault = boot.hunt.faults.filter((line) => line.type === "fault").find(({ key }) => key === "display-rate");
/** The display may be faster or slower than the trace, whose frames still number input and digests. */
const rate = rateFault?.values[0] ?? options.display_rate ?? fps;
const display = persistent("display", { paints: 0 });

/** @returns {Steps} */
export function* runFrame() {
  const frame = clock.frame + 1;
  freeze();
  if (isHeld()) yield* released();
  const began = real.now();
  while ((display.paints + 1) * fps <= frame * rate) {
    const time = (++display.paints * 1000) / rate + clock.lag;
    // Most frames have no timer, and are spared the generator.
    if (nextDue() <= time) yield* advanceTo(time);
    else enter(time);
    if (clock.hidden) continue;
    for (let at = 0; at < phases.paint.length; at++) {
      const steps = phases.paint[at]();
      if (steps) yield* steps;
    }
  }
  if (rate !== fps) yield* advanceTo((frame * 1000) / fps + clock.lag);
  pace.ended = real.now();
  pace.spent += pace.ended - began;
  freeze();
  if (hasPending()) {
    yield* settle();
    freeze();
  }
  clock.frame = frame;
  observer.reading = true;
  for (const observe of phases.observe) observe();
  observer.reading = false;
  if (frame % options.timed_frames === 0) {
    report("frame_ms", Math.round((pace.spent / options.timed_frames) * 1000) / 1000);
    pace.spent = 0;
  }
}
