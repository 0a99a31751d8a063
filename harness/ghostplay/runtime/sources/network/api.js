// Calls to an API. The trace keeps their answers, by method, address and count.
// An answer comes in its turn, like any load. For a `late` one the game went on meanwhile, and some never came.

import { receivers } from "../../input/deliver.js";
import { arrive, log } from "../../input/gate.js";
import { reportSecrets } from "../../input/secrets.js";
import { boot, recording } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { inTurn } from "../../kernel/loads.js";
import { namesInTrace } from "../../kernel/masks.js";
import { persistent } from "../../kernel/persistence.js";
import { real } from "../../kernel/real.js";
import { isFile, isListed, isOwn, mayBeApi } from "./addresses.js";
import { pack, unpack } from "./bodies.js";

/** @import { Entries, ResponseEntry } from "../../protocol.js" */

/**
 * @typedef {object} Answer
 * @property {number} status  0 for an opaque answer, and -1 for a failure.
 * @property {string} statusText
 * @property {[string, string][]} headers
 * @property {string[]} cookies  Set-Cookie lines that scripts may see.
 * @property {string} url  Where a redirect led, if one did.
 * @property {ArrayBuffer} body
 * @typedef {{method: string, url: string, nth: number}} Call
 */

/** @type {Answer} */
export const FAILURE = { status: -1, statusText: "", headers: [], cookies: [], url: "", body: new ArrayBuffer(0) };
// How long a player's game stands still for an answer. A long poll would never let it move.
const TIMEOUT_MS = 2000;
const TRANSPORT =
  /^(access-control-.*|cache-control|connection|content-(encoding|length)|keep-alive|transfer-encoding|vary)$/;

/** @param {{method: string, url: string, nth?: number}} call */
const keyOf = ({ method, url, nth = 0 }) => `${method} ${url} ${nth}`;
/** @template {keyof Entries} Type @param {Type} type */
const linesOf = (type) => /** @type {Entries[Type][]} */ (boot.readings.filter((entry) => entry.type === type));
const responses = new Map(linesOf("response").map((entry) => [keyOf(entry), entry]));
const requested = new Set(linesOf("request").map(keyOf));
/** @param {string} key */
const isLate = (key) => (responses.has(key) ? responses.get(key)?.late : requested.has(key));
const answered = new Set(linesOf("response").flatMap(({ url, status }) => (status === undefined ? [] : url)));
const inTrace = namesInTrace([...linesOf("request"), ...linesOf("response")].map(({ url }) => url));

/** How many calls each method and address has had. @type {Record<string, number>} */
const counts = persistent("requests", {});
/** Addresses that have once kept the game waiting. @type {Record<string, boolean>} */
const slow = persistent("slow", {});
/** @type {Map<string, () => void>} */
const waiting = new Map();
/** Answers that came before today's build asked. @type {Set<string>} */
const early = new Set();

receivers.set("response", (entry) => {
  const key = keyOf(entry);
  waiting.get(key)?.();
  if (!waiting.delete(key) && entry.late) early.add(key);
});

/** @param {Call} call @returns {Promise<void>} */
const arrival = (call) =>
  new real.Promise((resolve) => (early.delete(keyOf(call)) ? resolve() : waiting.set(keyOf(call), resolve)));

/** Nothing for a request that is never recorded. @param {string} method @param {string} address @returns {Call | undefined} */
export function callOf(method, address) {
  if (boot.worker || !mayBeApi(method, address)) return undefined;
  const url = inTrace(address);
  const nth = counts[`${method} ${url}`] ?? 0;
  counts[`${method} ${url}`] = nth + 1;
  return { method, url, nth };
}

/** The line for an answer, and the answer as a replay will give it. A file's line has no status. @param {Call} call @param {Answer} answer @returns {[ResponseEntry, Answer]} */
function kept(call, answer) {
  reportSecrets();
  if (!isListed(call.url) && isFile(call.method, answer.headers)) return [{ type: "response", ...call }, answer];
  const { status, statusText: value, cookies, url } = answer;
  const headers = answer.headers.filter(([name]) => !TRANSPORT.test(name));
  const fields = {
    status,
    value,
    headers: Object.fromEntries(headers),
    related: url.replace(self.origin, "") || undefined,
  };
  return [
    { type: "response", ...call, ...fields, cookies: cookies.length ? cookies : undefined, ...pack(answer.body) },
    { ...answer, headers },
  ];
}

/** What the trace says of a call. Nothing means that the server is to be asked. @param {Call} call @returns {Answer | undefined} */
function recalled(call) {
  const entry = responses.get(keyOf(call));
  if (!entry && (answered.has(call.url) || isListed(call.url))) {
    const text = `The trace has no answer to every ${call.method} ${call.url}, so the later ones failed. If the game is meant to make them, record it again.`;
    reportOnce("notes", text);
    return FAILURE;
  }
  if (entry?.status === undefined) return undefined;
  const { status, value: statusText = "", headers = {}, cookies = [], related } = entry;
  const url = related ? new URL(related, self.origin).href : "";
  return { status, statusText, headers: Object.entries(headers), cookies, url, body: unpack(entry) };
}

/** For a synchronous request. @param {Call} call @param {() => Answer} load */
export function callNow(call, load) {
  if (!recording) return recalled(call) ?? load();
  const [entry, answer] = kept(call, load());
  log(entry);
  return answer;
}

/** @param {string} label @param {Call} call @param {Promise<Answer>} work */
async function recordCall(label, call, work) {
  reportSecrets();
  log({ type: "request", ...call });
  const timeout = isOwn(call.url) && !slow[call.url] ? TIMEOUT_MS : 0;
  /** @type {Promise<Answer | undefined>} */
  const chance = new real.Promise((resolve) => {
    work.then(resolve);
    real.setTimeout(resolve, timeout);
  });
  const inTime = await inTurn(label, chance, true);
  if (inTime) return callNow(call, () => inTime);
  slow[call.url] = true;
  const [entry, answer] = kept(call, await work);
  arrive({ ...entry, late: true });
  await arrival(call);
  return entry.status === undefined ? inTurn(label, work, true) : answer;
}

/** @param {string} label @param {Call} call @param {() => Promise<Answer>} load @returns {Promise<Answer>} */
export async function callInTurn(label, call, load) {
  if (recording) return recordCall(label, call, load());
  const late = isLate(keyOf(call));
  if (late) {
    await inTurn(label, real.Promise.resolve(), true);
    await arrival(call);
  }
  const known = recalled(call);
  return late && known ? known : inTurn(label, known ? real.Promise.resolve(known) : load(), true);
}
