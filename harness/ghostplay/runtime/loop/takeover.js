// The moment at which a replay becomes a recording.

import { arrive } from "../input/gate.js";
import { options, setRecording } from "../kernel/boot.js";
import { persistent } from "../kernel/persistence.js";

/** @import { Entry } from "../protocol.js" */

export const takeover = persistent("takeover", { ahead: Boolean(options.takeover) });

/** @param {Entry[]} first  Input that comes before any of the person's. */
export function takeOver(first) {
  takeover.ahead = false;
  setRecording(true);
  first.forEach(arrive);
}
