// One HTTP request, for fetch and XHR alike. Files are loaded from today's build; an API answers from the trace.

import { noteCredentials } from "../../input/secrets.js";
import { boot, recording } from "../../kernel/boot.js";
import { reportFailedLoad } from "../../kernel/errors.js";
import { reportOnce } from "../../kernel/link.js";
import { inTurn } from "../../kernel/loads.js";
import { real } from "../../kernel/real.js";
import { askToCheck, hasWrongHash } from "../loading/integrity.js";
import { COOKIE_HEADER, cookiesFor, setCookie } from "../storage/cookies.js";
import { addressOf, isBlocked, isFile, isOwn, mayBeApi } from "./addresses.js";
import { callInTurn, callNow, callOf, FAILURE } from "./api.js";

/** @import { Answer } from "./api.js" */

const REAL_TIME_HEADERS = /^(age|date|etag|expires|server|x-ghostplay-.*)$/;

/** @param {Request} request @param {Record<string, any>} response @param {ArrayBuffer} body @returns {Answer} */
export function answerOf(request, { status, statusText, headers, url }, body) {
  const cookies = JSON.parse(headers.get("x-ghostplay-cookies") ?? "[]");
  const lasting = [...headers].filter(([name]) => !REAL_TIME_HEADERS.test(name));
  return { status, statusText, headers: lasting, cookies, url: url === request.url.split("#")[0] ? "" : url, body };
}

/** Our server keeps the game's cookies, and has one of its own that admits a browser. @param {Request} request @param {string} address */
function outgoing(request, address) {
  if (recording) noteCredentials(request);
  const cookies = isOwn(address) ? cookiesFor(request) : undefined;
  const integrity = isOwn(address) ? request.integrity : "";
  // What a page sends as it gives way to the next run must not change that run's server.
  const namesRun = isOwn(address) && !recording && !/^(GET|HEAD)$/.test(request.method);
  if (cookies === undefined && !integrity && !namesRun) return request;
  const sent = new Request(request, { credentials: "same-origin", mode: "cors", integrity: "" });
  if (cookies !== undefined) sent.headers.set(COOKIE_HEADER, cookies);
  if (namesRun) sent.headers.set("X-Ghostplay-Run", boot.id);
  askToCheck(sent, integrity);
  return sent;
}

/** Requests that change something on a server, and have not been answered. @type {Set<Promise<unknown>>} */
const writes = new Set();
const LAST_WRITES_MS = 2000;

/** What a page saves as it goes must reach the server before the next page asks for it. @returns {import("../../kernel/boot.js").Steps} */
export function* finishWrites() {
  if (!writes.size) return;
  yield new real.Promise((resolve) => {
    real.Promise.allSettled(writes).then(resolve);
    real.setTimeout(resolve, LAST_WRITES_MS);
  });
}

/** @param {Request} request @returns {Promise<Answer>} */
async function load(request) {
  const sent = real.fetch(request);
  if (request.method !== "GET") writes.add(sent);
  try {
    const response = await sent;
    const body = await real.responseBytes.call(response);
    return hasWrongHash(response) ? FAILURE : answerOf(request, response, body);
  } catch {
    return FAILURE;
  } finally {
    writes.delete(sent);
  }
}

/** Our server compares its own answers from run to run. Another host's it never sees. @param {Request} request @param {string} address @param {Answer} answer */
function noteLive({ method }, address, answer) {
  if (!recording && !isOwn(address) && mayBeApi(method, address) && !isFile(method, answer.headers))
    reportOnce("untamed", `live answers from ${address}`);
  return answer;
}

/** @param {Answer} answer */
function taken(answer) {
  answer.cookies.forEach(setCookie);
  return { ...answer, headers: answer.headers.filter(([name]) => name !== "last-modified") };
}

/** @param {Request} request @returns {Promise<Answer>} */
async function exchange(request) {
  const { method, url } = request;
  if (!url.startsWith("http")) return inTurn(`${method} ${url.slice(0, 5)}`, load(request));
  const address = addressOf(url);
  const label = `${method} ${address}`;
  if (isBlocked(address)) return inTurn(label, real.Promise.resolve(FAILURE), true);
  const call = callOf(method, address);
  const ask = () => load(outgoing(request, address)).then((answer) => noteLive(request, address, answer));
  const answer = await (call ? callInTurn(label, call, ask) : inTurn(label, ask(), true));
  if (!call && (answer.status < 0 || answer.status >= 400)) reportFailedLoad(url);
  return taken(answer);
}

/** As `network.send`, for a synchronous request. @param {Request} request @param {(request: Request) => Answer} loadNow */
export function sendNow(request, loadNow) {
  if (!request.url.startsWith("http")) return loadNow(request);
  const address = addressOf(request.url);
  if (isBlocked(address)) return FAILURE;
  const call = callOf(request.method, address);
  const ask = () => noteLive(request, address, loadNow(outgoing(request, address)));
  return taken(call ? callNow(call, ask) : ask());
}

/** Everything that the game requests goes through `send`, which `chaos` may replace. */
export const network = { send: exchange };
