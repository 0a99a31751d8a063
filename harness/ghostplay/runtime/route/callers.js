// Reports who draws each random number. With `steering`, each caller gets the numbers that it had in another build.
import { options } from "../kernel/boot.js";
import { report } from "../kernel/link.js";
import { persistent } from "../kernel/persistence.js";
import { draws, position, seek, stream } from "../sources/environment/random.js";

// Stacks are slow.
const MOST_DRAWS = 100_000;
const MOST_CALLERS = 400;
const DEPTH = 6;
const CALL = /\/[^\s()]*:\d+:\d+/g;

const kept = persistent("callers", {
  stacks: /** @type {string[]} */ ([]),
  /** How much of each queue has been used. @type {Record<number, number>} */
  used: {},
  spare: options.steering?.spare ?? 0,
});
/** Callers by the engine's own text of their stacks. @type {Map<string, number>} */
const known = new Map();

function callerNow() {
  const text = String(new Error().stack);
  let caller = known.get(text);
  if (caller !== undefined) return caller;
  const calls = (text.replaceAll(self.origin, "").match(CALL) ?? []).filter((call) => !call.includes("/__ghostplay/"));
  const own = calls.slice(0, DEPTH).join(" ");
  const stack = kept.stacks.length < MOST_CALLERS || kept.stacks.includes(own) ? own : "";
  caller = kept.stacks.indexOf(stack);
  if (caller < 0) {
    caller = kept.stacks.push(stack) - 1;
    report("stacks", stack);
  }
  known.set(text, caller);
  return caller;
}

/** @param {import("../protocol.js").Steering} steering @param {string} stack @param {number} size */
function steer({ callers, queues }, stack, size) {
  const queue = callers[stack];
  const used = kept.used[queue] ?? 0;
  if (used < queues[queue]?.length) {
    kept.used[queue] = used + 1;
    return seek(queues[queue][used]);
  }
  seek(kept.spare);
  kept.spare += size;
}

export function installCallers() {
  draws.before = (size) => {
    if (stream.calls >= MOST_DRAWS) return;
    const caller = callerNow();
    if (options.steering) steer(options.steering, kept.stacks[caller], size);
    report("draws", [caller, position(), size]);
  };
}
