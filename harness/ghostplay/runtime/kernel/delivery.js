// Gets a recording's batches to the server, however long the network is away. They stay in the page until then.
import { boot, options, recording } from "./boot.js";
import { endpoint } from "./endpoint.js";
import { ask, report, seal, send, unsent } from "./link.js";
import { real } from "./real.js";
import { startUploader } from "./uploader.js";

// A request may hang for minutes on a network that has gone, so it is given up after a time that grows with each try.
const FIRST_TIMEOUT_MS = 1000;
const MOST_TIMEOUT_MS = 16_000;
const SLOWEST_CHARACTERS_PER_MS = 20;

const uploader = recording && !boot.worker && !boot.home ? startUploader() : ask;
const { AbortController } = self;
let timeout = FIRST_TIMEOUT_MS;
let isBusy = false;
/** Those who wait for all batches to arrive. @type {(() => void)[]} */
const waiting = [];

export const delivery = {
  /** Called when the server has answered or failed to. @type {(() => void)[]} */
  watchers: [],
  /** Called when the server wants the play to end. */
  onStop() {},
};

/** @param {string} path @param {RequestInit} [init] */
async function askInTime(path, init) {
  const giveUp = new AbortController();
  const timer = real.setTimeout(
    () => {
      timeout = Math.min(2 * timeout, MOST_TIMEOUT_MS);
      giveUp.abort();
    },
    timeout + String(init?.body).length / SLOWEST_CHARACTERS_PER_MS,
  );
  try {
    return await uploader(path, { ...init, signal: giveUp.signal });
  } finally {
    real.clearTimeout(timer);
  }
}

/** One request at a time, so that a slow network is not given the same batches many times over. */
async function deliver() {
  if (isBusy) return;
  isBusy = true;
  const answer = await send(askInTime);
  isBusy = false;
  if (answer?.do === "stop") delivery.onStop();
  for (const watch of delivery.watchers) watch();
  if (!answer || !waiting.length) return;
  if (unsent().length) deliver();
  else for (const resolve of waiting.splice(0)) resolve();
}

/** @returns {() => void} Stops it. */
export function startDelivery() {
  const save = () => {
    if (!waiting.length) seal();
    deliver();
  };
  const timer = real.setInterval(save, options.save_ms);
  save();
  return () => real.clearInterval(timer);
}

/** Resolves once all that has been reported has arrived. @param {import("./link.js").Fields} [fields] @returns {Promise<void>} */
export function delivered(fields) {
  seal(fields);
  return new real.Promise((resolve) => {
    waiting.push(resolve);
    deliver();
  });
}

/** The page may be about to close. If so, the trait tells the server that it has the whole play. */
export function sendBeforeClosing() {
  report("traits", "leaving");
  const batches = seal();
  // A beacon holds 64 KB. What is larger may still get out in an ordinary request, while the page closes.
  if (!real.sendBeacon(endpoint("batches"), real.stringify(batches))) send();
}
