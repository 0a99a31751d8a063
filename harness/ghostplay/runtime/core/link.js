// Tells the server what the page saw, in numbered batches, so that none is lost or counted twice.
import { boot } from "./boot.js";
import { carried } from "./carry.js";
import { real } from "./real.js";

/** The fields are those of `Batch` in `observation.py`. @typedef {Record<string, any>} Batch */

const outbox = carried("outbox", { number: 0, open: /** @type {Batch} */ ({}), unsure: /** @type {Batch[]} */ ([]) });
const said = new Set();

/** Add to a list in the next batch. @param {string} list @param {unknown} item */
export function tell(list, item) {
  outbox.open[list] ??= [];
  outbox.open[list].push(item);
}

/** Whether this page has told it once. @param {string} list @param {string} item */
export const wasTold = (list, item) => said.has(`${list} ${item}`);

/** @param {string} list @param {string} item */
export function tellOnce(list, item) {
  if (wasTold(list, item)) return;
  said.add(`${list} ${item}`);
  tell(list, item);
}

/** Close the open batch, and hand over all that the server is not known to have. @param {Batch} [fields] */
export function seal(fields) {
  outbox.unsure.push({ ...outbox.open, ...fields, number: outbox.number++ });
  outbox.open = {};
  return outbox.unsure;
}

/** @param {string} path */
export const endpoint = (path) => `${location.origin}/__ghostplay/${boot.token}/${boot.id}/${path}`;

/** @param {string} path @param {RequestInit} [init] */
export async function ask(path, init) {
  const response = await real.fetch(endpoint(path), init);
  if (!response.ok) throw new Error(`Ghostplay's server answered ${response.status}`);
  return JSON.parse(await real.responseText.call(response));
}

/**
 * Send what has been told. With `paused` among the fields, the answer is the next command.
 * @param {Batch} [fields] @param {typeof ask} [send]
 */
export async function flush(fields, send = ask) {
  const body = real.stringify(seal(fields));
  const sent = outbox.number;
  const answer = await send("batches", { method: "POST", body });
  outbox.unsure = outbox.unsure.filter((batch) => batch.number >= sent);
  return answer;
}

/** Send without waiting. Whatever fails goes again with the next batch. @param {Batch} [fields] */
export function post(fields) {
  flush(fields).catch(() => {});
}
