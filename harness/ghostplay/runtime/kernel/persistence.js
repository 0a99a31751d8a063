// What outlives a reload: the clock, the random stream, storage and our place in the trace.
import { boot } from "./boot.js";
import { endpoint } from "./endpoint.js";
import { pack, unpack } from "./packing.js";
import { real } from "./real.js";
import { hostStash, isNameInUse, outerWindow, stash, unstash } from "./stash.js";

/** @typedef {{page: number, name: string, parts: Record<string, unknown>}} HandOver */

const COOKIE = "ghostplay-page";
// A page that is going may send this much in all.
const BEACON_BYTES = 64 * 1024;

/** Names one page of this run. @param {number | string} page */
const stampOf = (page) => `${boot.id}-${page}.`;

/** A run that began again from its first frame would never end. Where the server has nothing, it ends the run. @param {string} page */
function fromServer(page) {
  const request = new XMLHttpRequest();
  request.open("GET", endpoint(`hand-over/${page}`), false);
  try {
    request.send();
    if (request.status !== 200) throw new Error("Ghostplay could not carry the run on from the last page.");
  } catch (error) {
    self.stop();
    throw error;
  }
  return JSON.parse(request.responseText);
}

/** @returns {HandOver | undefined} */
function receive() {
  // Only a cookie outlives every move: one between pages with different COOP headers loses storage and name.
  const last = new RegExp(`${COOKIE}=${boot.id}-(\\d+)`).exec(document.cookie)?.[1];
  const text = last ? (unstash(stampOf(last)) ?? fromServer(last)) : unstash(boot.id);
  const received = text ? unpack(text) : undefined;
  if (isNameInUse()) outerWindow.name = received?.name ?? "";
  if (hostStash) hostStash.text = undefined;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API cannot be waited for here
  document.cookie = `${COOKIE}=${stampOf((received?.page ?? 0) + 1)}; path=/; samesite=lax`;
  return received;
}

const previous = boot.worker ? undefined : receive();
const page = (previous?.page ?? 0) + 1;

/** @type {Record<string, unknown>} */
const parts = {};

/** Once this is true, the next page learns of no further change. */
export let handedOver = false;

/**
 * A JSON value that the next page of this run receives as it then stands.
 * @template {object} T @param {string} name @param {T} initial @returns {T}
 */
export function persistent(name, initial) {
  parts[name] = previous?.parts[name] ?? initial;
  return /** @type {T} */ (parts[name]);
}

function leaveInBrowser() {
  const text = pack({ page, name: outerWindow.name, parts });
  stash(stampOf(page), text);
  handedOver = true;
  return text;
}

/** Call this before leaving the page. The server gets a copy, in case the browser loses its own. */
export async function handOver() {
  const text = leaveInBrowser();
  if (hostStash) return;
  await real.fetch(endpoint(`hand-over/${page}`), { method: "POST", body: real.stringify(text) }).catch(() => {});
}

/** The same for a page that is going already. */
export function handOverAtOnce() {
  const text = leaveInBrowser();
  if (!hostStash && text.length < BEACON_BYTES) real.sendBeacon(endpoint(`hand-over/${page}`), real.stringify(text));
}
