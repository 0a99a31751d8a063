// Runs steps with promise callbacks drained after each, without paying for a task each time.
// A browser drains them after every listener of a real event, so one message with many listeners gives many steps.
import { real } from "./real.js";

const STEPS_PER_TASK = 512;
const { port1, port2 } = new MessageChannel();
const postMessage = port2.postMessage.bind(port2);
const sendTask = () => postMessage(0);

/** Yield this to let the browser's other tasks run. */
export const NEXT_TASK = real.Promise.resolve();

export const pump = {
  /** Steps left in this task. */
  left: STEPS_PER_TASK,
  /** True while the game's code may be running under a step. */
  running: false,
};

let blocked = false;
let missed = false;

/**
 * Make a call in which the game waits, such as for a dialog. Firefox delivers messages meanwhile, but no step may run.
 * @template T @param {() => T} call
 */
export function blocking(call) {
  if (blocked) return call();
  blocked = true;
  try {
    return call();
  } finally {
    if (missed) sendTask();
    blocked = missed = false;
  }
}

/** @param {import("./boot.js").Steps} steps @param {(error: unknown) => void} failed */
export function drive(steps, failed) {
  /** @param {Event} event */
  function step(event) {
    if (blocked) {
      missed = true;
      return event.stopImmediatePropagation();
    }
    let wait;
    pump.running = true;
    try {
      const next = steps.next();
      if (!next.done && !next.value && --pump.left > 0) return;
      wait = next.done ? undefined : (next.value ?? NEXT_TASK);
    } catch (error) {
      failed(error);
    }
    pump.running = false;
    pump.left = STEPS_PER_TASK;
    event.stopImmediatePropagation();
    wait?.then(sendTask, failed);
  }
  for (let count = 0; count < STEPS_PER_TASK; count++) real.listen.call(port1, "message", (event) => step(event));
  startPort();
  sendTask();
}

const startPort = port1.start.bind(port1);
