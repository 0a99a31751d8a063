// A worker's calls to an API are made by the page, so that they are recorded, replayed and compared as its own are.
import { inTurn } from "../../kernel/loads.js";
import { real } from "../../kernel/real.js";
import { addressOf, mayBeApi } from "../network/addresses.js";
import { network } from "../network/requests.js";

/**
 * @import { Answer } from "../network/api.js"
 * @typedef {{id: number, url: string, init: RequestInit}} Call
 * @typedef {{id: number, answer: Answer}} Answered
 */

const { arrayBuffer } = Request.prototype;

/** Call this inside a worker. @param {(call: Call) => void} tell @returns {(answered: Answered) => void} */
export function forwardCalls(tell) {
  /** @type {((answer: Answer) => void)[]} */
  const waiting = [];
  const { send } = network;
  network.send = async (request) => {
    const { url, method, headers, credentials, mode, redirect } = request;
    if (!url.startsWith("http") || !mayBeApi(method, addressOf(url))) return send(request);
    const bytes = await inTurn(`the body of ${method} ${addressOf(url)}`, arrayBuffer.call(request));
    const init = { method, headers: [...headers], credentials, mode, redirect, body: bytes.byteLength ? bytes : null };
    return new real.Promise((resolve) => tell({ id: waiting.push(resolve) - 1, url, init }));
  };
  return ({ id, answer }) => {
    waiting[id](answer);
    delete waiting[id];
  };
}

/** @param {Call} call @returns {Promise<Answered>} */
export const makeCall = ({ id, url, init }) => network.send(new Request(url, init)).then((answer) => ({ id, answer }));
