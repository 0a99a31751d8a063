// Finds each replayed press that no player could have made. The game hears it all the same.
import { options, recording } from "../kernel/boot.js";
import { persistent } from "../kernel/persistence.js";
import { isDisabled, obstacleTo } from "./reach.js";

/** @import { MouseEntry } from "../protocol.js" */

/** The events of one press, in the order in which they come. A trace that was written by hand may have only some. */
export const PRESSES = ["pointerdown", "touchstart", "mousedown", "click"];
/** Called for each such press. The reason completes a sentence about the target. @type {((target: string, reason: string) => void)[]} */
export const onBlocked = [];
/** Which of those events began the press that is under way, and whether it has been reported. */
const press = persistent("press", { first: PRESSES.length, isBlocked: false });

/**
 * @param {{type: string, detail?: number}} entry @param {Element} target
 * @param {Pick<MouseEntry, "target" | "x" | "y">} point  The entry or one of its touches, as recorded. @param {number[]} place  Where that is today.
 */
export function checkPress({ type, detail }, target, point, place) {
  const step = PRESSES.indexOf(type);
  // A click that counts no presses came from a key or a script.
  if (step < 0 || recording || options.trusted || !onBlocked.length || (type === "click" && !detail)) return;
  const begins = step <= press.first;
  if (begins) Object.assign(press, { first: step, isBlocked: false });
  if (type === "click") press.first = PRESSES.length;
  if (press.isBlocked || !(point.x || point.y)) return;
  const isCaptured = type === "mousedown" && target.hasPointerCapture?.(1);
  let reason = begins && !isCaptured ? obstacleTo(target, place, [point.x ?? 0, point.y ?? 0]) : undefined;
  // A disabled control does hear pointers and touches.
  if (!reason && (type === "mousedown" || type === "click") && isDisabled(target)) reason = "is disabled";
  if (!reason) return;
  press.isBlocked = true;
  for (const listener of onBlocked) listener(point.target ?? "body", reason);
}
