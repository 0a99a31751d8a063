// Inside a worker: do what is due whenever the page gives a turn, and report back. `sources/threads/workers.js` is the other side.
import { boot } from "../kernel/boot.js";
import { advanceTo, clock, nextDue } from "../kernel/clock.js";
import { seal } from "../kernel/link.js";
import { hasPending, settle } from "../kernel/loads.js";
import { listen, pin, withhold } from "../kernel/patch.js";
import { real } from "../kernel/real.js";
import { detach, receive } from "../sources/threads/workers.js";
import { paint, wantsPaint } from "../sources/time/timers.js";

/** @import { Reply, Turn, TurnReport } from "../sources/threads/workers.js" */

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
  pin(scope, "name", boot.worker?.name);
  pin(
    scope,
    "postMessage",
    (/** @type {unknown} */ data, /** @type {unknown} */ transfer) => void replies.push(detach(data, transfer)),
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
      const { now, message } = /** @type {Turn} */ (turns.shift());
      yield* advanceTo(now);
      if (now - painted >= frameMs / 2) {
        painted = now;
        yield* paint();
      }
      if (message) receive(scope, message);
      yield;
      clock.frame++;
      yield* settle();
      const due = Math.min(nextDue(), hasPending() || wantsPaint() ? now + frameMs : Infinity);
      const untamed = seal()
        .splice(0)
        .flatMap((batch) => batch.untamed ?? []);
      const sent = replies.splice(0);
      post(
        { replies: sent, due, closed, untamed },
        sent.flatMap((reply) => ("transfer" in reply ? reply.transfer : [])),
      );
    }
  })();
}
