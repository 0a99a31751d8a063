// postMessage, MessageChannel and BroadcastChannel within the page.
import { dom } from "../../kernel/dom.js";
import { reportOnce } from "../../kernel/link.js";
import { nextTask } from "../../kernel/loads.js";
import { fire, override, wrap, wrapConstructor } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @import { Realm } from "../../kernel/boot.js" */

/** @typedef {{peer: any, started: boolean, inbox: object[]}} End */

/** Ports whose both ends are in this page. @type {WeakMap<object, End>} */
const ends = new WeakMap();
/** @type {Set<BroadcastChannel>} */
const channels = new Set();

/** The last argument of a `postMessage`, in either of its forms. @param {any} given @returns {any[]} */
export const transferOf = (given) => [
  ...(given?.transfer ?? (given?.[Symbol.iterator] && typeof given !== "string" ? given : [])),
];

/** Unlike `instanceof`, this holds for another frame's objects. @param {string} name @returns {(value: unknown) => boolean} */
export const isA = (name) => (value) => Object.prototype.toString.call(value) === `[object ${name}]`;
export const isPort = isA("MessagePort");

/** A port that goes to a worker carries its messages in real time from then on. @param {object} port */
export function giveUp(port) {
  ends.delete(ends.get(port)?.peer);
  ends.delete(port);
  reportOnce("untamed", "a MessagePort shared with a worker");
}

/** Ports stay the objects that they are, so that their ends remain paired. @param {Realm} realm @param {unknown} data @param {any[]} transfer */
function copied(realm, data, transfer) {
  const ports = transfer.filter(isPort);
  const clone = realm === self ? real.structuredClone : realm.structuredClone;
  try {
    return { data: clone(data, { transfer: transfer.filter((item) => !isPort(item)) }), ports };
  } catch (error) {
    if (!ports.length) throw error;
    return { data, ports };
  }
}

/** @param {any} port */
function drain(port) {
  const end = ends.get(port);
  for (const fields of end?.started ? end.inbox.splice(0) : [])
    nextTask(() => void fire(port, "message", { ...fields }, MessageEvent));
}

/** @param {Realm} realm */
function tamePorts(realm) {
  const { prototype } = realm.MessagePort;
  wrapConstructor(realm, "MessageChannel", (build, args) => {
    const channel = build(args);
    ends.set(channel.port1, { peer: channel.port2, started: false, inbox: [] });
    ends.set(channel.port2, { peer: channel.port1, started: false, inbox: [] });
    return channel;
  });
  wrap(
    prototype,
    "postMessage",
    (native) =>
      function (data, transfer) {
        const end = ends.get(this);
        if (!end) return native.call(this, data, transfer);
        ends.get(end.peer)?.inbox.push(copied(realm, data, transferOf(transfer)));
        drain(end.peer);
      },
  );
  /** @param {Function} native @returns {import("../../kernel/patch.js").Method} */
  const starting = (native) =>
    function (...args) {
      native.apply(this, args);
      Object.assign(ends.get(this) ?? {}, { started: true });
      drain(this);
    };
  wrap(prototype, "start", starting);
  override(prototype, "onmessage", null, starting);
  wrap(
    prototype,
    "close",
    (native) =>
      function () {
        const end = ends.get(this);
        if (end) Object.assign(ends.get(end.peer) ?? {}, { peer: {} });
        if (end) end.peer = {};
        native.call(this);
      },
  );
}

/** @param {Realm} realm */
function tameBroadcasts(realm) {
  wrapConstructor(realm, "BroadcastChannel", (build, args) => {
    const channel = build(args);
    channels.add(channel);
    if (!realm.document) reportOnce("untamed", "a BroadcastChannel in a worker");
    return channel;
  });
  wrap(
    realm.BroadcastChannel?.prototype,
    "postMessage",
    () =>
      function (data) {
        for (const other of channels) {
          if (other === this || other.name !== this.name) continue;
          const fields = { ...copied(realm, data, []), origin: realm.origin };
          nextTask(() => void (channels.has(other) && fire(other, "message", fields, MessageEvent)));
        }
      },
  );
  wrap(
    realm.BroadcastChannel?.prototype,
    "close",
    (native) =>
      function () {
        channels.delete(this);
        native.call(this);
      },
  );
}

/** The window that is posting. A replaced function cannot ask, so it is found by the page that the call's stack names. @param {any} target */
function sender(target) {
  const others = dom.roots
    .map((root) => /** @type {Document} */ (root).defaultView)
    .filter((view) => view && view !== target);
  if (!others.length) return target;
  const stack =
    String(new Error().stack)
      .split("\n")
      .find((line) => /\/\//.test(line) && !line.includes("/__ghostplay/")) ?? "";
  /** @param {Window} view */
  const runsIt = ({ document }) =>
    stack.includes(`${document.URL.replace(/#.*/, "")}:`) ||
    Array.from(document.scripts).some(({ src }) => src && stack.includes(src));
  return [target, ...others].find(runsIt) ?? (target === self ? others[0] : self);
}

/** @param {Realm} realm */
export function installMessages(realm) {
  tamePorts(realm);
  tameBroadcasts(realm);
  if (!realm.document) return;
  wrap(realm, "postMessage", () => (data, origin, transfer) => {
    const fields = {
      ...copied(realm, data, transferOf(transfer ?? origin)),
      origin: self.origin,
      source: sender(realm),
    };
    const wanted = typeof origin === "string" ? origin : (origin?.targetOrigin ?? "/");
    if (wanted.length === 1 || new URL(wanted).origin === self.origin)
      nextTask(() => void fire(realm, "message", fields, realm.MessageEvent));
  });
}
