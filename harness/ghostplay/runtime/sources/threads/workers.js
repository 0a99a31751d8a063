// Workers, from the page's side. Each has this runtime too, and works only while the page waits for it.
import { boot } from "../../kernel/boot.js";
import { after, clock } from "../../kernel/clock.js";
import { reportFailedLoad, reportThrown } from "../../kernel/errors.js";
import { workerError } from "../../kernel/failures.js";
import { reportOnce } from "../../kernel/link.js";
import { soon, whenDone } from "../../kernel/loads.js";
import { fire, listen, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";
import { makeCall } from "./calls.js";
import { land, ship } from "./ports.js";
import { isA, transferOf } from "./transfers.js";

/** @import { Realm } from "../../kernel/boot.js" */

/**
 * @import { Parcel } from "./ports.js"
 * @typedef {NonNullable<import("../../protocol.js").Batch["traits"]>[number]} Trait
 * @typedef {{now: number, frame: number, message?: Parcel, answered?: import("./calls.js").Answered, show?: boolean}} Turn
 *   What the page posts to a worker. One that asks it to `show` its canvases runs none of the game's code.
 * @typedef {Parcel | {error: {message: string, lineno: number}} | {call: import("./calls.js").Call}} Reply
 * @typedef {{replies: Reply[], due: number, closed: boolean, isFree: boolean, untamed: string[], traits?: Trait[]}} TurnReport
 *   What the worker posts back.
 *
 * @typedef {object} Link
 * @property {URL} url
 * @property {(turn: Turn, transfer: Transferable[]) => void} post
 * @property {((answer: TurnReport | null) => void)[]} waiting  One for each turn that the worker has yet to report on.
 * @property {{run: unknown} | null} timer
 * @property {boolean} closed  It takes no more turns. This may be learnt in real time, so the game must not see it.
 * @property {boolean} isFree  It may block on shared memory, so nobody waits for its turns.
 * @property {boolean} dead  The game has ended it, and hears no more from it.
 */

/** @type {WeakMap<object, Link>} */
const links = new WeakMap();
/** Those that have been sent a canvas. @type {Set<Link>} */
const painters = new Set();
/** A game may revoke a worker's URL before our script in front of it has loaded it. @type {Map<string, Blob>} */
const blobs = new Map();
const { createObjectURL } = URL;
let started = 0;
/** Inside a worker, whose own clock counts turns: the page's frame in which this turn was given. */
export const page = { frame: 0 };
const moment = () => ({ now: clock.now, frame: boot.worker ? page.frame : clock.frame });

/** @param {Worker} worker @returns {import("./ports.js").Carry} */
const towards = (worker) => (parcel) => turn(worker, parcel);

/** @param {Worker} worker @param {Link} link @param {TurnReport | undefined} answer @returns {import("../../kernel/boot.js").Steps} */
function* hear(worker, link, answer) {
  if (!answer || link.dead) return;
  for (const name of answer.untamed) reportOnce("untamed", name);
  for (const trait of answer.traits ?? []) reportOnce("traits", trait);
  if (link.timer) link.timer.run = null;
  if (answer.due < Infinity) link.timer = after(Math.max(0, answer.due - clock.now), () => turn(worker));
  for (const reply of answer.replies) {
    if (link.dead) return;
    if ("call" in reply) {
      reportOnce("traits", "newly-tamed");
      makeCall(reply.call).then((answered) => turn(worker, undefined, answered));
    } else if (!("error" in reply)) land(worker, reply, towards(worker));
    else if (fire(worker, "error", { ...reply.error, cancelable: true }, ErrorEvent))
      reportThrown("error", workerError(reply.error.message, link.url), "");
    yield;
  }
}

/** Let the worker run up to now, with a message or without. @param {Worker} worker @param {Parcel} [message] @param {Turn["answered"]} [answered] */
function turn(worker, message, answered) {
  const link = /** @type {Link} */ (links.get(worker));
  if (link.closed) return;
  if (message?.transfer.some(isA("OffscreenCanvas"))) painters.add(link);
  link.post({ ...moment(), message, answered }, message?.transfer ?? []);
  if (link.isFree) return;
  /** @type {TurnReport | undefined} */
  let answer;
  const done = new real.Promise((resolve) => link.waiting.push(resolve)).then((given) => {
    answer = given;
  });
  whenDone("a worker", done, () => hear(worker, link, answer), true);
}

export const hasPainters = () => painters.size > 0;

/** Resolves once the workers have ended the turns that they were given, and have sent off what they painted. */
export function paintersShown() {
  /** @param {Link} link */
  const shown = (link) =>
    new real.Promise((resolve) => {
      link.waiting.push(resolve);
      link.post({ ...moment(), show: true }, []);
    });
  return real.Promise.all([...painters].filter((link) => !link.closed && !link.isFree).map(shown));
}

/** @param {Link} link */
function stopWaiting(link) {
  for (const resolve of link.waiting.splice(0)) resolve(null);
}

/** A script that loads the runtime and then the game's. @param {URL} url @param {boolean} isModule */
function withRuntime(url, isModule) {
  const kind = isModule ? "module" : "classic";
  if (url.protocol.startsWith("http")) {
    // A packed copy has a file for what the server would answer.
    const end = boot.home ? `.${kind}.js${url.search}` : `${url.search}${url.search ? "&" : "?"}__ghostplay=${kind}`;
    return url.origin + url.pathname + end;
  }
  const blob = blobs.get(url.href);
  const scripts = [
    `${self.origin}${boot.home ?? "/"}__ghostplay/runtime.js`,
    blob ? createObjectURL(new Blob([blob], { type: "text/javascript" })) : url.href,
  ].map((href) => real.stringify(href));
  const source = isModule ? scripts.map((href) => `import ${href};`).join("") : `importScripts(${scripts});`;
  return createObjectURL(new Blob([source], { type: "text/javascript" }));
}

/** @param {Realm} realm */
export function installWorkers(realm) {
  if (!realm.Worker) return;
  const { postMessage } = realm.Worker.prototype;
  wrap(realm.URL, "createObjectURL", (native) => (object) => {
    const url = native(object);
    if (object instanceof realm.Blob) blobs.set(url, object);
    return url;
  });
  wrap(realm.URL, "revokeObjectURL", (native) => (url) => {
    blobs.delete(url);
    native(url);
  });
  wrapConstructor(realm, "Worker", (build, [url, settings]) => {
    const header = { ...boot.header, storage: {}, seed: (boot.header.seed * 31 + ++started) % 2 ** 32 };
    const inside = { name: settings?.name ?? "", now: clock.now, origin: clock.now };
    const name = real.stringify({ ...boot, header, readings: [], worker: inside });
    const href = new URL(url, realm.document?.baseURI ?? realm.location.href);
    // Engines find out whether `type` is read by asking for a worker that cannot exist.
    const isProbe = href.protocol === "blob:" && href.origin === "null";
    const worker = build([isProbe ? url : withRuntime(href, settings?.type === "module"), { ...settings, name }]);
    /** @type {Link} */
    const link = {
      url: href,
      post: postMessage.bind(worker),
      waiting: [],
      timer: null,
      closed: isProbe,
      isFree: false,
      dead: isProbe,
    };
    links.set(worker, link);
    listen(worker, ["message", "error"], (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      if (isProbe) return;
      // The runtime in the worker reports its own errors, so this one means that it never started.
      const answer = event.type === "message" ? event.data : { untamed: [], replies: [{ error: {} }], closed: true };
      if (event.type === "error") reportFailedLoad(href.href);
      const resolve = link.waiting.shift();
      if (resolve) resolve(answer);
      else if (answer.isFree) soon(() => hear(worker, link, answer));
      link.closed ||= answer.closed;
      link.isFree ||= answer.isFree;
      if (link.closed || link.isFree) stopWaiting(link);
    });
    turn(worker);
    return worker;
  });
  wrap(
    realm.Worker.prototype,
    "postMessage",
    () =>
      function (data, transfer) {
        ship(towards(this), { data, transfer: transferOf(transfer) });
      },
  );
  wrap(
    realm.Worker.prototype,
    "terminate",
    (native) =>
      function () {
        const link = /** @type {Link} */ (links.get(this));
        link.dead = link.closed = true;
        stopWaiting(link);
        native.call(this);
      },
  );
}
