// Posts a recording's batches from a worker, since one request of the page's own takes most of a millisecond.
import { ask, endpoint } from "./link.js";
import { real } from "./real.js";

const SOURCE = `
  postMessage([]);
  onmessage = ({ data: [id, url, init] }) =>
    fetch(url, init).then((response) => response.json()).then((answer) => postMessage([id, answer]), () => postMessage([id]));`;

/** Call this before the sources are tamed. @returns {typeof ask} The same, with the work done elsewhere. */
export function hireCourier() {
  const worker = new Worker(URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" })));
  const post = worker.postMessage.bind(worker);
  /** @type {Map<number, (answer: unknown) => void>} */
  const waiting = new Map();
  let count = 0;
  // Saving must not depend on it: until it has started, while it owes an answer and once it has failed, the page asks.
  let works = false;
  worker.onmessage = ({ data: [id, answer] }) => {
    works = id === undefined || answer !== undefined;
    waiting.get(id)?.(answer);
    waiting.delete(id);
  };
  return (path, init) =>
    works && !waiting.size
      ? new real.Promise((resolve) => {
          waiting.set(++count, (answer) => resolve(answer ?? ask(path, init)));
          post([count, endpoint(path), init]);
        })
      : ask(path, init);
}
