// The faults of a trace that strike frames and storage. `trace/faults.py` lists them all.

import { receivers } from "../input/deliver.js";
import { boot } from "../kernel/boot.js";
import { clock, stall } from "../kernel/clock.js";
import { mix } from "../kernel/hash.js";
import { override, wrap } from "../kernel/patch.js";
import { persistent } from "../kernel/persistence.js";
import { addStep } from "../kernel/phases.js";
import { real } from "../kernel/real.js";
import { contexts, loseContexts } from "../sources/graphics/context-loss.js";
import { storageGuard } from "../sources/storage/storage.js";

/** @import { FaultEntry } from "../protocol.js" */

export const faults = boot.hunt.faults.filter((line) => line.type === "fault");
/** From this frame on, no fault strikes. */
export const calmFrame = faults.find(({ key }) => key === "calm")?.frame ?? Infinity;

/** Those of frame 1 strike while the page loads, too. @param {FaultEntry} fault */
export const hasBegun = ({ frame = 1 }) => frame <= clock.frame + 1 && clock.frame + 1 < calmFrame;

/** For a fault that lasts: gives the latest to have begun. @param {FaultEntry["key"]} key */
export function lasting(key) {
  const found = faults.filter((fault) => fault.key === key);
  return () => found.findLast(hasBegun);
}

/** A number in [0, 1) that the words decide, so that no fault draws from the game's stream. @param {...number} words */
export const chance = (...words) => (mix(mix(words.reduce(mix, 0), 1), 2) >>> 0) / 2 ** 32;

function disturbFrames() {
  const [uneven, missing] = [lasting("uneven-frames"), lasting("no-frames")];
  const kept = persistent("faults", { late: 0, withheld: false });
  addStep("observe", "faults", () => {
    // A frame comes late, and the next makes up for it.
    const [most = 0, seed = 0] = uneven()?.values ?? [];
    const late = most * chance(seed, clock.frame);
    clock.lag += late - kept.late;
    kept.late = late;
    const gap = missing();
    const withheld = Boolean(gap && clock.frame < gap.frame + gap.values[0] - 1);
    if (withheld !== kept.withheld) clock.hidden = kept.withheld = withheld;
  });
  receivers.set("fault", ({ key, values }) => {
    if (key === "stall") stall(values[0]);
    if (key === "context-lost") loseContexts(values[0]);
  });
}

function disturbStorage() {
  const [full, failing] = [lasting("storage-full"), lasting("storage-failing")];
  const refuse = () => {
    if (failing()) throw new DOMException("Access to storage is denied.", "SecurityError");
  };
  const { check } = storageGuard;
  storageGuard.check = () => {
    check();
    refuse();
    if (full()) throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
  };
  /** @param {Function} native @returns {import("../kernel/patch.js").Method} */
  const guarded = (native) =>
    function (...args) {
      refuse();
      return native.apply(this, args);
    };
  for (const name of ["localStorage", "sessionStorage"]) override(self, name, guarded);
  wrap(IDBFactory.prototype, "open", guarded);
  for (const name of ["put", "add"]) {
    wrap(
      IDBObjectStore.prototype,
      name,
      (native) =>
        function (...args) {
          const request = native.apply(this, args);
          // A full disk shows as a transaction that aborts.
          if (full() || failing())
            real.Promise.resolve()
              .then(() => this.transaction.abort())
              .catch(alreadyOver);
          return request;
        },
    );
  }
}

function alreadyOver() {}

export function installFaults() {
  disturbFrames();
  if (faults.some(({ key }) => key === "context-lost")) contexts.all = new Set();
  if (faults.some(({ key }) => key.startsWith("storage"))) disturbStorage();
}
