// Starts the runtime, before any of the game's scripts. `server/bundle.py` joins these modules into one script.

import { installHunt } from "./hunt/install.js";
import { installTrusted } from "./input/trusted.js";
import { boot, options, recording } from "./kernel/boot.js";
import { advanceTo, clock } from "./kernel/clock.js";
import { post } from "./kernel/link.js";
import { hasPending, loads, settle } from "./kernel/loads.js";
import { fire, listen, pin } from "./kernel/patch.js";
import { drive } from "./kernel/pump.js";
import { real } from "./kernel/real.js";
import { installControls } from "./loop/controls.js";
import { installDigests } from "./loop/digests.js";
import { record } from "./loop/record.js";
import { installRepaint } from "./loop/repaint.js";
import { replay } from "./loop/replay.js";
import { stepped } from "./loop/stepped.js";
import { serveTurns } from "./loop/worker.js";
import { tame } from "./realms.js";
import { compileState } from "./state/expression.js";

/** @import { Steps } from "./kernel/boot.js" */

const WAITING_MS = 1000;

/** @param {any} error */
function failed(error) {
  post({ failure: error?.message || String(error) });
}

/** The game hears `load` only after all that it began while loading. @param {Promise<unknown>} loaded @param {Steps} run @returns {Steps} */
function* afterLoad(loaded, run) {
  loads.awaited = "the page to load";
  yield loaded;
  loads.awaited = "";
  // Timers of no delay, such as jQuery's for `ready`, come before `load` in a page that has anything to load.
  if (hasPending()) yield* advanceTo(clock.now);
  yield* settle();
  fire(self, "load");
  yield;
  fire(self, "pageshow", { persisted: false });
  yield;
  yield* settle();
  yield* run;
}

function startPage() {
  const loaded = new real.Promise((resolve) => {
    listen(self, ["load"], (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      resolve(undefined);
    });
  });
  // Playwright's own waiting, in a script that plays, takes its timers from here and so leaves the game's alone.
  if (recording) pin(self, "__pwClock", { builtins: { ...real, performance: { now: real.now }, Intl, AbortSignal } });
  tame(self);
  compileState();
  installDigests();
  installHunt();
  installRepaint();
  if (recording) installControls();
  if (options.trusted) installTrusted();
  real.setInterval(() => loads.awaited && post({ waiting: loads.awaited }), WAITING_MS);
  drive(afterLoad(loaded, options.stepped ? stepped() : recording ? record() : replay()), failed);
}

if (boot.worker) {
  tame(self);
  drive(serveTurns(), real.reportError);
} else {
  try {
    startPage();
  } catch (error) {
    failed(error);
  }
}
