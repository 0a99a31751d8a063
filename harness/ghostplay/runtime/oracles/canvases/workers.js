// What a worker paints reaches the page in real time, so its pixels cannot be read. It sends a digest of its calls.
import { calls, noteCall } from "../../drawing/calls.js";
import { rangeOf } from "../../drawing/ranges.js";
import { hashText, mix } from "../../kernel/hash.js";
import { soon } from "../../kernel/loads.js";
import { afterCall, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { note } from "./sources.js";

/** A digest of all that workers have drawn. */
export const workers = { hash: 0 };
let isOwed = false;

function tellSoon() {
  if (isOwed) return;
  isOwed = true;
  soon(() => {
    isOwed = false;
    self.postMessage({ __ghostplayDrawn: calls.hash });
  });
}

/** @param {object} prototype */
function hashCalls(prototype) {
  for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!set && (!value || /^(constructor|get|is)/.test(name))) continue;
    const [code, ranged] = [hashText(name), rangeOf(name)];
    afterCall(prototype, name, (/** @type {WebGL2RenderingContext} */ target, args) => {
      noteCall(target, name, code, ranged?.(args, target) ?? args);
      tellSoon();
    });
  }
}

/** Call this inside a worker. It also hides from that worker what its own workers tell. */
export function tellOfDrawing() {
  const hashed = new Set();
  hearWorkers(self);
  wrap(
    self.OffscreenCanvas?.prototype,
    "getContext",
    (native) =>
      function (...args) {
        const context = native.apply(this, args);
        for (const prototype of context ? [OffscreenCanvas.prototype, Object.getPrototypeOf(context)] : []) {
          if (!hashed.has(prototype)) hashCalls(prototype);
          hashed.add(prototype);
        }
        return context;
      },
  );
}

/** @param {Event} event */
function heard(event) {
  const drawn = /** @type {MessageEvent} */ (event).data?.__ghostplayDrawn;
  if (drawn === undefined) return;
  event.stopImmediatePropagation();
  note(drawn);
  workers.hash = mix(workers.hash, drawn);
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function hearWorkers(realm) {
  wrapConstructor(realm, "Worker", (build, args) => {
    const worker = build(args);
    real.listen.call(worker, "message", heard, true);
    return worker;
  });
}
