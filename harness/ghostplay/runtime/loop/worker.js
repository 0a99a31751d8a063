// Inside a worker: do what is due whenever the page gives a turn, and report back. `sources/threads/workers.js` is the other side.
import { boot } from "../kernel/boot.js";
import { advanceTo, clock, nextDue } from "../kernel/clock.js";
import { reportOnce, seal } from "../kernel/link.js";
import { hasPending, settle } from "../kernel/loads.js";
import { listen, pin, withhold, wrap } from "../kernel/patch.js";
import { real } from "../kernel/real.js";
import { forwardCalls } from "../sources/threads/calls.js";
import { land, ship } from "../sources/threads/ports.js";
import { isA, transferOf } from "../sources/threads/transfers.js";
import { page } from "../sources/threads/workers.js";
import { paint, wantsPaint } from "../sources/time/timers.js";
import { presented, showWorkers } from "./repaint.js";

/** @import { Reply, Turn, TurnReport } from "../sources/threads/workers.js" */

/** Threaded Wasm blocks by an instruction, which nothing can stand in for. @param {unknown} data */
const sharesWasmMemory = (data) =>
  [data, ...(Array.isArray(data) || isA("Object")(data) ? Object.values(Object(data)) : [])].some(
    (part) => part instanceof WebAssembly.Memory && isA("SharedArrayBuffer")(part.buffer),
  );

/** @returns {import("../kernel/boot.js").Steps} */
export function serveTurns() {
  const scope = self;
  /** @type {(report: TurnReport, transfer: Transferable[]) => void} */
  const post = /** @type {Function} */ (scope.postMessage).bind(scope);
  const frameMs = 1000 / boot.header.fps;
  /** @type {Turn[]} */
  const turns = [];
  /** @type {Reply[]} */
  const replies = [];
  let wake = () => {};
  let closed = false;
  let painted = clock.now;
  let isFree = false;
  function report(now = clock.now) {
    const due = Math.min(nextDue(), hasPending() || wantsPaint() ? now + frameMs : Infinity);
    const batches = seal().splice(0);
    const untamed = batches.flatMap((batch) => batch.untamed ?? []);
    const traits = batches.flatMap((batch) => batch.traits ?? []);
    const sent = replies.splice(0);
    const transfer = sent.flatMap((reply) => ("transfer" in reply ? reply.transfer : []));
    post({ replies: sent, due, closed, isFree, untamed, traits }, transfer);
  }
  /** A thread that blocks would wait for the page, while the page waits for the end of its turn. */
  function runFree() {
    if (isFree) return;
    isFree = true;
    reportOnce("untamed", "threads that share memory");
    report();
  }
  /** @param {Reply} reply */
  function carry(reply) {
    replies.push(reply);
    if (isFree) report();
  }
  const hearAnswer = forwardCalls((call) => carry({ call }));
  wrap(Atomics, "wait", (native) => (...args) => {
    runFree();
    return native(...args);
  });
  pin(scope, "name", boot.worker?.name);
  pin(scope, "postMessage", (/** @type {unknown} */ data, /** @type {unknown} */ transfer) =>
    ship(carry, { data, transfer: transferOf(transfer) }),
  );
  pin(scope, "close", () => {
    closed = true;
  });
  withhold(scope, ["message"], (event) => {
    turns.push(event.data);
    wake();
  });
  listen(scope, ["error"], (event) => {
    event.preventDefault();
    replies.push({ error: { message: event.message, lineno: event.lineno } });
  });
  return (function* () {
    while (!closed) {
      if (!turns.length) {
        yield new real.Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
      const { now, frame, message, answered, show } = /** @type {Turn} */ (turns.shift());
      if (show) {
        // In Chromium a worker's own worker has no frames, and refuses to wait for one.
        yield showWorkers()
          .then(presented)
          .catch(() => {});
        post({ replies: [], due: Infinity, closed, isFree, untamed: [] }, []);
        continue;
      }
      page.frame = frame;
      yield* advanceTo(now);
      if (now - painted >= frameMs / 2) {
        painted = now;
        yield* paint();
      }
      if (message && sharesWasmMemory(message.data)) runFree();
      if (message) land(scope, message, carry);
      if (answered) hearAnswer(answered);
      yield;
      clock.frame++;
      yield* settle();
      report(now);
    }
  })();
}
