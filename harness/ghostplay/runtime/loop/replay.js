// Replays the trace at full speed, as far as the server's commands say.

import { deliver } from "../input/deliver.js";
import { options } from "../kernel/boot.js";
import { clock, pace } from "../kernel/clock.js";
import { adoptedSheets } from "../kernel/dom.js";
import { ask, flush, flushEarly, post, wasReported } from "../kernel/link.js";
import { waitFor } from "../kernel/loads.js";
import { persistent } from "../kernel/persistence.js";
import { phases } from "../kernel/phases.js";
import { NEXT_TASK, pump } from "../kernel/pump.js";
import { real } from "../kernel/real.js";
import { finish, leaveIfAsked } from "../sources/pages/navigation.js";
import { canonical } from "../state/canonical.js";
import { snapshot } from "./digests.js";
import { runFrame } from "./frame.js";
import { takeOver } from "./takeover.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Command, Evaluated, Run, TraceEvent } from "../protocol.js"
 */

/** @type {{event: number, until: number, screenshot: boolean, present: Run["present"], early: boolean, answered: boolean}} */
const place = persistent("replay", {
  event: 0,
  until: 0,
  screenshot: false,
  present: "nothing",
  early: false,
  answered: true,
});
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

/** A browser begins a real frame only once the last one has been sent to its window. */
function presented() {
  return new real.Promise((resolve) => real.requestAnimationFrame(() => real.requestAnimationFrame(resolve)));
}

/** Antialiased edges depend on which parts were repainted before. A new background, though never shown, repaints all. */
function repaintAll() {
  const [sheets, sheet] = [adoptedSheets(document), new CSSStyleSheet()];
  sheet.replaceSync(":root { background-image: linear-gradient(#0000, #0000) !important }");
  for (const adopted of [[...sheets, sheet], sheets]) {
    document.adoptedStyleSheets = adopted;
    void document.documentElement.offsetWidth;
  }
}

/** @param {TraceEvent[]} events @param {number} skipped  Events that earlier pages used. @returns {Steps} */
function* runFrames(events, skipped) {
  let reported = real.now();
  let rested = reported;
  while (clock.frame < place.until) {
    const leaving = leaveIfAsked();
    if (leaving) yield* leaving;
    while (events[place.event - skipped]?.frame === clock.frame + 1) yield* deliver(events[place.event++ - skipped]);
    yield* runFrame();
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
  if (place.screenshot) {
    yield* waitFor("images for the screenshot", real.Promise.all(phases.screenshot.map((ready) => ready())));
  }
  if (place.present === "everything") repaintAll();
  if (place.present === "everything" || (place.present === "webgl" && wasReported("traits", "webgl"))) {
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

/** Start fetching the trace while the page loads; the steps run once it has. @returns {Steps} */
export function replay() {
  const skipped = place.event;
  /** @type {TraceEvent[]} */
  let events = [];
  const fetched = ask(`events?from=${skipped}`).then((list) => {
    events = list;
  });
  return (function* () {
    yield fetched;
    /** @type {import("../kernel/link.js").Fields} */
    let answer = {};
    for (;;) {
      if (!place.answered) {
        yield* runFrames(events, skipped);
        place.answered = true;
        answer = { reached: snapshot() };
      }
      let command = /** @type {Command} */ ({ do: "wait" });
      yield (answer.reached && place.early ? flushEarly : flush)({ ...answer, paused: true }).then((next) => {
        command = next;
      });
      answer = {};
      if (command.do === "stop") return finish();
      if (command.do === "take over") return takeOver(command.events);
      if (command.do === "run") {
        const { to, screenshot, present, early = false } = command;
        Object.assign(place, { until: to, screenshot, present, early, answered: false });
      }
      if (command.do === "evaluate") {
        yield evaluate(command.expression).then((result) => {
          answer = { evaluated: result };
        });
      }
    }
  })();
}
