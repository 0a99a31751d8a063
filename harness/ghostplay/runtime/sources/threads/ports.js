// MessageChannel. A port that goes to another thread keeps a name, under which its messages travel with a worker's own.
import { boot } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { nextTask } from "../../kernel/loads.js";
import { fire, override, wrap, wrapConstructor } from "../../kernel/patch.js";
import { copied, detach, isPort, transferOf } from "./transfers.js";

/**
 * @import { Message } from "./transfers.js"
 * @typedef {Message & {to?: string, names: (string[] | undefined)[]}} Parcel
 *   A message between threads, `to` a port or else to the thread itself. `names` has those of each port in it and its peer.
 * @typedef {(parcel: Parcel) => void} Carry  Takes a parcel to one other thread.
 * @typedef {{name?: string, peer?: End, port?: MessagePort, carry?: Carry, started?: boolean, inbox: Message[]}} End
 *   It has a `port` while it is in this thread, and otherwise knows which way it went.
 */

/** @type {WeakMap<object, End>} */
const ends = new WeakMap();
/** @type {Map<string, End>} */
const named = new Map();

/** Each thread has a seed of its own. @param {End} end */
function nameOf(end) {
  end.name ??= `${boot.header.seed}.${named.size}`;
  named.set(end.name, end);
  return end.name;
}

/** @param {string} name @param {Carry} carry  The way to it, should it be new here. */
function endNamed(name, carry) {
  const end = named.get(name) ?? { name, carry, inbox: [] };
  nameOf(end);
  return end;
}

/** @param {EventTarget} target @param {Message} message */
const receive = (target, { data, transfer }) =>
  void fire(target, "message", { data, ports: transfer.filter(isPort) }, MessageEvent);

/** @param {End} end */
function drain({ port, started, inbox }) {
  if (port && started) for (const message of inbox.splice(0)) nextTask(() => receive(port, message));
}

/** @param {End | undefined} end @param {Message} message */
function send(end, message) {
  if (end?.carry) ship(end.carry, message, end.name);
  if (!end?.port) return;
  end.inbox.push(message);
  drain(end);
}

/** Send a message to another thread. What waits at its ports follows it. @param {Carry} carry @param {Message} message @param {string} [to] */
export function ship(carry, message, to) {
  const ports = message.transfer.filter(isPort);
  const [leaving, detached] = [ports.map((port) => ends.get(port)), detach(message)];
  if (!leaving.every(Boolean)) reportOnce("untamed", "a MessagePort from another origin");
  const names = leaving.map((end) => end && [end, ...(end.peer ? [end.peer] : [])].map(nameOf));
  for (const port of ports) ends.delete(port);
  for (const end of leaving) if (end) Object.assign(end, { carry, port: undefined });
  carry({ ...detached, names, to });
  for (const end of leaving) for (const waiting of end?.inbox.splice(0) ?? []) send(end, waiting);
}

/** Take a parcel from another thread. @param {EventTarget} target @param {Parcel} parcel @param {Carry} back */
export function land(target, { data, transfer, names, to }, back) {
  for (const [at, port] of transfer.filter(isPort).entries()) {
    const [end, peer] = names[at]?.map((name) => endNamed(name, back)) ?? [];
    if (end) ends.set(port, Object.assign(end, { port, peer, carry: undefined, started: false }));
  }
  if (to) send(named.get(to), { data, transfer });
  else receive(target, { data, transfer });
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installPorts(realm) {
  const { prototype } = realm.MessagePort;
  wrapConstructor(realm, "MessageChannel", (build, args) => {
    const channel = build(args);
    /** @type {End[]} */
    const pair = [channel.port1, channel.port2].map((port) => ({ port, inbox: [] }));
    for (const [at, end] of pair.entries()) ends.set(Object(end.port), Object.assign(end, { peer: pair[1 - at] }));
    return channel;
  });
  wrap(
    prototype,
    "postMessage",
    (native) =>
      function (data, given) {
        const [end, transfer] = [ends.get(this), transferOf(given)];
        if (!end) return native.call(this, data, given);
        send(end.peer, end.peer?.carry ? { data, transfer } : copied(realm, { data, transfer }));
      },
  );
  /** @param {Function} native @returns {import("../../kernel/patch.js").Method} */
  const starting = (native) =>
    function (...args) {
      native.apply(this, args);
      const end = ends.get(this);
      if (end) drain(Object.assign(end, { started: true }));
    };
  wrap(prototype, "start", starting);
  override(prototype, "onmessage", null, starting);
  wrap(
    prototype,
    "close",
    (native) =>
      function () {
        Object.assign(ends.get(this) ?? {}, { port: undefined, peer: undefined });
        native.call(this);
      },
  );
}
