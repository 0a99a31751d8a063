// Reports to the server what the page saw, in numbered batches, so that none is lost or counted twice.

import { endpoint } from "./endpoint.js";
import { handedOver, persistent } from "./persistence.js";
import { real } from "./real.js";

/**
 * @import { Batch, Command } from "../protocol.js"
 * @typedef {Omit<Batch, "number">} Fields  `protocol/batch.py` explains them.
 * @typedef {Required<Omit<Batch, "resize">>} Filled
 * @typedef {{[Name in keyof Filled as Filled[Name] extends unknown[] ? Name : never]: Extract<Filled[Name], unknown[]>[number]}} Items
 *   What each list of a batch holds.
 * @typedef {{[List in keyof Items]: Items[List] extends string ? List : never}[keyof Items]} TextList
 */

const outbox = persistent("outbox", {
  number: 0,
  open: /** @type {Fields} */ ({}),
  unsure: /** @type {Batch[]} */ ([]),
});
const said = new Set();
// Chromium copies a text that is posted to its driver too, but not a blob.
const LONGEST_TEXT = 32 * 1024;

/** Add to a list in the next batch. @template {keyof Items} List @param {List} list @param {Items[List]} item */
export function report(list, item) {
  const items = /** @type {unknown[] | undefined} */ (outbox.open[list]);
  if (items) items.push(item);
  else Object.assign(outbox.open, { [list]: [item] });
}

/** Add this frame's item to a series of digests. @param {string} series @param {number} digest */
export function reportDigest(series, digest) {
  const items = outbox.open.digests?.[series];
  if (items) items.push(digest >>> 0);
  else outbox.open.digests = { ...outbox.open.digests, [series]: [digest >>> 0] };
}

/** Whether this page has reported it by `reportOnce`. @template {TextList} List @param {List} list @param {Items[List]} item */
export const wasReported = (list, item) => said.has(`${list} ${item}`);

/** @template {TextList} List @param {List} list @param {Items[List]} item */
export function reportOnce(list, item) {
  if (wasReported(list, item)) return;
  said.add(`${list} ${item}`);
  report(list, item);
}

/** Close the open batch, and hand over all that the server is not known to have. @param {Fields} [fields] */
export function seal(fields) {
  // The next number is the next page's by now.
  if (handedOver) return outbox.unsure;
  outbox.unsure.push({ ...outbox.open, ...fields, number: outbox.number++ });
  outbox.open = {};
  return outbox.unsure;
}

export const unsent = () => outbox.unsure;

/** @param {string} path @param {RequestInit} [init] */
export async function ask(path, init) {
  const response = await real.fetch(endpoint(path), init);
  if (!response.ok) throw new Error(`Ghostplay's server answered ${response.status}`);
  return JSON.parse(await real.responseText.call(response));
}

/** @param {Batch[]} batches @param {typeof ask} through @returns {Promise<Command>} */
async function transmit(batches, through) {
  const last = batches.at(-1)?.number ?? -1;
  const text = real.stringify(batches);
  const body = text.length > LONGEST_TEXT ? new real.Blob([text]) : text;
  const answer = await through("batches", { method: "POST", body });
  outbox.unsure = outbox.unsure.filter((batch) => batch.number > last);
  return answer;
}

/** Send what has been reported. With `paused` among the fields, the answer is the next command. @param {Fields} [fields] */
export const flush = (fields) => transmit(seal(fields), ask);

/** As `flush`, but the fields go first and alone, so that the server can act while the rest follows. @param {Fields} fields */
export function flushEarly(fields) {
  const rest = outbox.open;
  outbox.open = {};
  const answer = flush(fields);
  outbox.open = rest;
  real.setTimeout(post);
  return answer;
}

/** Whether the last attempt to `send` failed. */
export let isCutOff = false;

/** Send the closed batches. @param {typeof ask} [through] @returns {Promise<Command | undefined>} The answer, if one came. */
export async function send(through = ask) {
  const batches = [...outbox.unsure];
  try {
    // The batches pile up while the network is away, so an empty request finds out whether it is back.
    if (isCutOff) await transmit([], through);
    const answer = await transmit(batches, through);
    isCutOff = false;
    return answer;
  } catch {
    isCutOff = true;
    return undefined;
  }
}

/** Send without waiting. Whatever fails goes again with the next batch. @param {Fields} [fields] */
export function post(fields) {
  seal(fields);
  send();
}
