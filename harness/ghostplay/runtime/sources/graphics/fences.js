// WebGL 2's fences and queries, which a graphics card answers in real time.
import { clock } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { whenDone } from "../../kernel/loads.js";
import { afterCall, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** The time at which each fence was made. It has passed at any later one. @type {WeakMap<object, number>} */
const fences = new WeakMap();
/** Queries that the game may not yet see the result of, each with its latest use. @type {WeakMap<object, object>} */
const pending = new WeakMap();

/** A read that follows waits for the real fence by itself. @param {object} sync */
const hasPassed = (sync) => clock.now > Number(fences.get(sync));

/** @param {WebGL2RenderingContext} prototype */
function tameFences(prototype) {
  afterCall(prototype, "fenceSync", (_gl, _args, /** @type {WebGLSync | null} */ sync) => {
    reportOnce("traits", "newly-tamed");
    if (sync) fences.set(sync, clock.now);
  });
  wrap(
    prototype,
    "clientWaitSync",
    (native) =>
      function (sync, ...rest) {
        const answer = native.call(this, sync, ...rest);
        if (answer === this.WAIT_FAILED) return answer;
        return hasPassed(sync) ? this.ALREADY_SIGNALED : this.TIMEOUT_EXPIRED;
      },
  );
  wrap(
    prototype,
    "getSyncParameter",
    (native) =>
      function (sync, name) {
        const answer = native.call(this, sync, name);
        if (name !== this.SYNC_STATUS || !answer) return answer;
        return hasPassed(sync) ? this.SIGNALED : this.UNSIGNALED;
      },
  );
}

/** @param {WebGL2RenderingContext} prototype */
function tameQueries(prototype) {
  const { flush, getQueryParameter, QUERY_RESULT_AVAILABLE } = prototype;
  /** @param {WebGL2RenderingContext} gl @param {WebGLQuery} query */
  function awaitResult(gl, query) {
    const use = {};
    pending.set(query, use);
    reportOnce("traits", "newly-tamed");
    flush.call(gl);
    const answered = new real.Promise(function ask(resolve) {
      const isOver = pending.get(query) !== use || !gl.isQuery(query);
      if (isOver || getQueryParameter.call(gl, query, QUERY_RESULT_AVAILABLE) !== false) resolve(undefined);
      else real.setTimeout(() => ask(resolve));
    });
    whenDone("a WebGL query", answered, () => void (pending.get(query) === use && pending.delete(query)));
  }
  wrap(
    prototype,
    "endQuery",
    (native) =>
      function (target) {
        const query = this.getQuery(target, this.CURRENT_QUERY);
        native.call(this, target);
        if (query) awaitResult(this, query);
      },
  );
  wrap(
    prototype,
    "getQueryParameter",
    (native) =>
      function (query, name) {
        if (!pending.has(query)) return native.call(this, query, name);
        return name === QUERY_RESULT_AVAILABLE ? false : 0;
      },
  );
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installFences(realm) {
  if (!realm.WebGL2RenderingContext) return;
  tameFences(realm.WebGL2RenderingContext.prototype);
  tameQueries(realm.WebGL2RenderingContext.prototype);
}
