// Loses, delays and reorders requests and socket messages, in virtual time.
// A `network` fault decides each one's fault by chance and reports it; a fault in the trace strikes just one.
import { after, clock } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { persistent } from "../kernel/persistence.js";
import { real } from "../kernel/real.js";
import { addressOf } from "../sources/network/addresses.js";
import { FAILURE } from "../sources/network/api.js";
import { network } from "../sources/network/requests.js";
import { sockets } from "../sources/network/sockets.js";
import { chance, faults, hasBegun, lasting } from "./faults.js";

/** @import { FaultEntry } from "../protocol.js" */

// What is to be overtaken is held back for up to this long.
const HELD_MS = 2000;
const kept = persistent("network faults", { count: 0, struck: /** @type {number[]} */ ([]) });
const listed = faults.filter((fault) => fault.url !== undefined);
const conditions = lasting("network");

/** @param {string} url @param {string} [method]  None for a message. @returns {FaultEntry | undefined} */
function faultFor(url, method) {
  const at = listed.findIndex(
    (fault, index) => fault.url === url && fault.method === method && hasBegun(fault) && !kept.struck.includes(index),
  );
  if (at >= 0) kept.struck.push(at);
  const odds = conditions();
  if (at >= 0 || !odds) return listed[at];
  const [drop, delay, jitter, reorder, seed] = odds.values;
  const [loss, spread, overtaken, held, leg] = [0, 1, 2, 3, 4].map((use) => chance(seed, kept.count, use));
  kept.count++;
  const half = Math.round(Math.max(0, delay + jitter * (2 * spread - 1))) / 2;
  const values = [half, half];
  if (overtaken < reorder) values[leg < 0.5 ? 0 : 1] += Math.round(held * HELD_MS);
  const what = !method ? "message" : loss < drop / 2 || loss >= drop ? "request" : "answer";
  const key = /** @type {FaultEntry["key"]} */ (`${what}-${loss < drop ? "lost" : "delayed"}`);
  /** @type {FaultEntry & {frame: number}} */
  const fault = { frame: clock.frame + 1, type: "fault", key, method, url, values };
  report("injected_faults", fault);
  return fault;
}

/** @param {number} ms @returns {Promise<void>} */
const wait = (ms) => new real.Promise((resolve) => (ms ? after(ms, resolve) : resolve()));

function disturbRequests() {
  const { send } = network;
  network.send = async (request, ...rest) => {
    const fault = request.url.startsWith("http") && faultFor(addressOf(request.url), request.method);
    if (!fault) return send(request, ...rest);
    const [out, back] = fault.values;
    // Such a request outlives its page, which a timer would not.
    if (!request.keepalive) await wait(out);
    const answer = fault.key === "request-lost" ? FAILURE : await send(request, ...rest);
    await wait(request.keepalive ? out + back : back);
    return fault.key === "answer-lost" ? FAILURE : answer;
  };
}

function disturbMessages() {
  const { receive } = sockets;
  /** When the last message to each URL is due. @type {Map<string, number>} */
  const lastDue = new Map();
  sockets.receive = (entry) => {
    const last = lastDue.get(entry.url) ?? 0;
    const isMessage = !["open", "close", "error"].includes(entry.key);
    const fault = isMessage ? faultFor(entry.url) : undefined;
    if (fault?.key === "message-lost") return;
    // A connection closes only after its messages.
    const ms = isMessage ? (fault ? fault.values[0] + fault.values[1] : 0) : last - clock.now;
    if (ms <= 0) return receive(entry);
    lastDue.set(entry.url, Math.max(last, after(ms, () => receive(entry)).due));
  };
}

export function installNetworkFaults() {
  disturbRequests();
  disturbMessages();
}
