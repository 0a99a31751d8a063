// The page's side of `shelf.js`.

/**
 * @import { Batch, Header } from "../../runtime/protocol.js"
 * @typedef {{id: string, header: Header, isPlayed: boolean, isSent: boolean}} Entry  One play on the shelf.
 * @typedef {Required<Pick<Batch, "number" | "events" | "states" | "random_calls" | "untamed">>} Part
 */

/** Call this before the runtime starts. @param {string} beside  The URL of any of our files. */
export function openShelf(beside) {
  const worker = new Worker(new URL("shelf.js", beside));
  const [post, { Promise: RealPromise }] = [worker.postMessage.bind(worker), self];
  /** @type {Map<number, ((value: any) => void)[]>} */
  const waiting = new Map();
  let asked = 0;
  worker.onmessage = ({ data: [number, isDone, answer] }) => {
    waiting.get(number)?.[isDone ? 0 : 1](answer);
    waiting.delete(number);
  };
  /** @param {"begin" | "add" | "list" | "read"} job @param {unknown} [given] @returns {Promise<any>} */
  return (job, given) =>
    new RealPromise((...ends) => {
      waiting.set(++asked, ends);
      post([asked, job, given]);
    });
}
