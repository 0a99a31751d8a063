// While recording, input reaches the game only between frames. What comes at another moment waits its turn.

import { clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";

/** @import { Entry, TraceEvent } from "../protocol.js" */

export const gate = {
  open: false,
  /** @type {Entry[]} */
  waiting: [],
  /** Called when the page may be about to go. */
  onUnload() {},
};

/** Put an entry in the trace, on the frame that is about to run. @param {Entry} entry */
export function log(entry) {
  entry.frame = clock.frame + 1;
  report("events", /** @type {TraceEvent} */ (entry));
  return entry;
}

/** Something that the browser announces in its own time. It is logged and delivered before the next frame. @param {Entry} entry */
export function arrive(entry) {
  gate.waiting.push(entry);
}
