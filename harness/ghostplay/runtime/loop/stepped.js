// A recording that a script steps through. Real input comes while the page is paused, so real time has no part in it.
import { capture } from "../input/capture.js";
import { deliver } from "../input/deliver.js";
import { gate, log } from "../input/gate.js";
import { delivered } from "../kernel/delivery.js";
import { report } from "../kernel/link.js";
import { isHeld, released } from "../kernel/loads.js";
import { pin } from "../kernel/patch.js";
import { phases } from "../kernel/phases.js";
import { finish, ignoreLeaving, leaveIfAsked } from "../sources/pages/navigation.js";
import { obey } from "./commands.js";
import { presented } from "./repaint.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Entry } from "../protocol.js"
 */

/** @returns {Steps} */
function* takeInput() {
  do {
    while (gate.waiting.length) yield* deliver(log(/** @type {Entry} */ (gate.waiting.shift())));
    if (isHeld()) yield* released();
    for (const poll of phases.poll) poll();
  } while (gate.waiting.length);
}

/** @returns {Steps} */
export function* stepped() {
  // When the page changes under a mouse that rests, the browser says so at a time of its own choosing.
  capture.intercept = ({ type }) => !gate.open && /^(pointer|mouse)(move|over|out|enter|leave)$/.test(type);
  pin(self, "__ghostplayPresented", presented);
  report("traits", "started");
  yield* leaveIfAsked() ?? [];
  yield* obey(takeInput);
  ignoreLeaving();
  yield delivered({ ended: true });
  finish();
}
