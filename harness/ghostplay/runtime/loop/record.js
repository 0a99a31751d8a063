// Paces virtual frames to real time, whatever the display's rate, and lets real input in between them.

import { deliver } from "../input/deliver.js";
import { gate, log } from "../input/gate.js";
import { boot, setRecording } from "../kernel/boot.js";
import { clock } from "../kernel/clock.js";
import { delivered, delivery, sendBeforeClosing, startDelivery } from "../kernel/delivery.js";
import { report } from "../kernel/link.js";
import { isHeld, released } from "../kernel/loads.js";
import { listen } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { freeze, phases } from "../kernel/phases.js";
import { NEXT_TASK } from "../kernel/pump.js";
import { real } from "../kernel/real.js";
import { finish, ignoreLeaving, leaveIfAsked } from "../sources/pages/navigation.js";
import { runFrame } from "./frame.js";
import { replay } from "./replay.js";
import { takeover } from "./takeover.js";

/**
 * @import { Steps } from "../kernel/boot.js"
 * @import { Entry } from "../protocol.js"
 */

const FRAME_MS = 1000 / boot.header.fps;
// After a longer stall the lost time is dropped, as nobody can play through a burst of frames.
const CATCH_UP_MS = 250;
// A game that is behind still waits for the display this often, or the person would play blind.
const UNSEEN_MS = 50;
const UNLOAD_MS = 1000;

/** A reload may come between the wish to stop, the last frame and its arrival. */
const ending = persistent("ending", { wanted: false, reached: false });
let due = 0;
let rested = 0;

/** Mark the frame that is about to run for a screenshot. */
export function mark() {
  log({ type: "screenshot" });
}

export function stop() {
  ending.wanted = true;
}

/** Resolves at the display's next frame, or by a timer where none comes. */
function nextChance() {
  return new real.Promise((resolve) => {
    const wake = () => {
      real.clearTimeout(timer);
      real.cancelAnimationFrame(request);
      rested = real.now();
      freeze();
      resolve(undefined);
    };
    const request = real.requestAnimationFrame(wake);
    const timer = real.setTimeout(wake, 2 * FRAME_MS);
  });
}

// A frame may run early at the display's turn, but gets a turn of its own only once it is late. With one limit for
// both, a display of the same rate that happens to be near it would alternate between no frame and two.
const isNear = () => real.now() + FRAME_MS * 0.75 >= due;
const isLate = () => real.now() >= due;

/** @returns {Steps} */
function* takeInput() {
  for (let hasRested = false; ; ) {
    if (hasRested) {
      // The last look comes after the last chance for input, so that the frame sees nothing that the trace lacks.
      for (const poll of phases.poll) poll();
      if (isNear() && !gate.waiting.length) return;
    }
    while (gate.waiting.length) yield* deliver(log(/** @type {Entry} */ (gate.waiting.shift())));
    if (isHeld()) {
      yield* released();
      continue;
    }
    hasRested = true;
    gate.open = true;
    yield isLate() && (clock.hidden || real.now() - rested < UNSEEN_MS) ? NEXT_TASK : nextChance();
    gate.open = false;
  }
}

/** @returns {Steps} */
function* follow() {
  delivery.onStop = stop;
  // A reload must find the page between frames. The page may also stay, as it does for a download.
  gate.onUnload = () => {
    due = real.now() + UNLOAD_MS;
    sendBeforeClosing();
  };
  listen(self, ["pointerdown", "keydown"], () => {
    due = Math.min(due, real.now() + FRAME_MS);
  });
  report("traits", "started");
  const stopDelivery = startDelivery();
  due = real.now();
  while (!ending.reached) {
    yield* leaveIfAsked() ?? [];
    due = (clock.hidden ? due : Math.max(due, real.now() - CATCH_UP_MS)) + FRAME_MS;
    yield* takeInput();
    const isLast = ending.wanted;
    yield* runFrame();
    ending.reached = isLast;
  }
  ignoreLeaving();
  yield delivered({ ended: true });
  stopDelivery();
  finish();
}

/** Call this before the game's first script. @returns {Steps} */
export function record() {
  if (!takeover.ahead) return follow();
  setRecording(false);
  const replayed = replay();
  return (function* () {
    yield* replayed;
    if (!takeover.ahead) yield* follow();
  })();
}
