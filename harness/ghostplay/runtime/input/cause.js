// Tells input from the events that the game's own code causes, which a replay will cause again.
import { recording } from "../kernel/boot.js";
import { pump } from "../kernel/pump.js";
import { gate } from "./gate.js";

export const cause = {
  /** The last real event that was let through to the game. @type {Event | null} */
  latest: null,
};

// From one of our listeners to `callers`, with room to spare.
const LISTENER_DEPTH = 6;

const callers = () =>
  String(new Error().stack)
    .split("\n")
    .filter((frame) => /:\d/.test(frame));
/** @param {string} frame */
const isOurs = (frame) => frame.includes("/__ghostplay/");

/** Whether the game's own code is what causes events now. */
export function isNested() {
  if (pump.running) return true;
  if (!cause.latest?.eventPhase) return false;
  // Firefox types a key's text while that key's event still counts as being dispatched.
  const frames = callers();
  return frames.length > LISTENER_DEPTH || !frames.every(isOurs);
}

/** Whether an event that is not trusted comes from the script that plays. */
export function isFromPlayer() {
  if (!recording || pump.running || cause.latest?.eventPhase) return false;
  if (gate.open) return true;
  // While a load is awaited, either may be running. Playwright's frames have these names, or are hidden from the page.
  const frames = callers();
  return frames.every(isOurs) || frames.some((frame) => /UtilityScript|InjectedScript/.test(frame));
}
