// Runs frames at full speed, as far as the server's commands say. Where their input comes from is up to the caller.
import { gate } from "../input/gate.js";
import { boot, options } from "../kernel/boot.js";
import { clock, pace } from "../kernel/clock.js";
import { flush, flushEarly, post, wasReported } from "../kernel/link.js";
import { waitFor } from "../kernel/loads.js";
import { persistent } from "../kernel/persistence.js";
import { phases } from "../kernel/phases.js";
import { NEXT_TASK, pump } from "../kernel/pump.js";
import { real } from "../kernel/real.js";
import { leaveIfAsked } from "../sources/pages/navigation.js";
import { canonical } from "../state/canonical.js";
import { withState } from "../state/expression.js";
import { quietly } from "../state/rules.js";
import { snapshot } from "./digests.js";
import { runFrame } from "./frame.js";
import { presented, repaintAll } from "./repaint.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Command, Entry, Evaluated, Run } from "../protocol.js"
 * @typedef {() => Steps | undefined} Input  Gives the game the next frame's input, if it has any.
 */

/** The command to run that has yet to be answered. @type {{run: Run | null}} */
const pending = persistent("commands", { run: null });
const REPORT_MS = 500;
// A task ends between frames, while enough steps are left for a busy one.
const SPARE_STEPS = 128;
const TASK_MS = 200;
// biome-ignore lint/security/noGlobalEval: runs the user's own expressions, never a trace's content
const globalEval = eval;

/** The browser reports unhandled rejections in a task of its own. @returns {Steps} */
function* hearRejections() {
  yield NEXT_TASK;
  yield NEXT_TASK;
}

/** While it throws, it is not true yet. @param {string} expression @returns {() => boolean} */
function conditionOf(expression) {
  /** @type {Function | undefined} */
  let holds;
  return () =>
    quietly(() => {
      try {
        holds ??= globalEval(`(${boot.state ? "state" : ""}) => (${expression}\n)`);
        return Boolean(holds?.(withState((state) => state)));
      } catch {
        return false;
      }
    });
}

/** @param {Run} run @param {Input} input @returns {Steps} */
function* runFrames({ to, until, screenshot, present }, input) {
  const isThere = until ? conditionOf(until) : undefined;
  let reported = real.now();
  let rested = reported;
  while (clock.frame < to && !isThere?.()) {
    // A page is left before a frame's input. In a stepped recording that input comes first, during the pause.
    const leaving = !options.stepped && leaveIfAsked();
    if (leaving) yield* leaving;
    const delivering = input();
    if (delivering) yield* delivering;
    yield* runFrame();
    if (options.stepped) yield* leaveIfAsked() ?? [];
    if (options.exact) yield* hearRejections();
    const now = pace.ended;
    if (pump.left < SPARE_STEPS || now - rested > TASK_MS) {
      if (now - reported > REPORT_MS) {
        reported = now;
        post();
      }
      yield NEXT_TASK;
      rested = now;
    }
  }
  yield* hearRejections();
  if (screenshot) {
    yield* waitFor("images for the screenshot", real.Promise.all(phases.screenshot.map((ready) => ready())));
  }
  if (present === "everything") repaintAll();
  if (present === "everything" || (present === "webgl" && wasReported("traits", "webgl"))) {
    yield* waitFor("the window to show the page", presented());
  }
}

/** @param {string} expression @returns {Promise<Evaluated>} */
async function evaluate(expression) {
  try {
    return { value: canonical(await globalEval(expression)) };
  } catch (error) {
    return { thrown: String(error) };
  }
}

/** @param {Input} input @returns {Generator<Promise<unknown> | undefined, Command, unknown>} Gives the command that ends it. */
export function* obey(input) {
  /** @type {import("../kernel/link.js").Fields} */
  let answer = {};
  for (;;) {
    const { run } = pending;
    if (run) {
      yield* runFrames(run, input);
      pending.run = null;
      answer = { reached: snapshot() };
    }
    let command = /** @type {Command} */ ({ do: "wait" });
    gate.open = Boolean(options.stepped);
    yield (run?.early ? flushEarly : flush)({ ...answer, paused: true }).then((next) => {
      command = next;
    });
    gate.open &&= command.do === "evaluate" || command.do === "wait";
    answer = {};
    if (command.do === "stop" || command.do === "take over") return command;
    if (command.do === "run") {
      pending.run = command;
      gate.waiting.push(.../** @type {Entry[]} */ (command.events ?? []));
    }
    if (command.do === "evaluate") {
      yield evaluate(command.expression).then((result) => {
        answer = { evaluated: result };
      });
    }
  }
}
