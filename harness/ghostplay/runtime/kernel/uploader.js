// Posts a recording's batches from a worker, since one request of the page's own takes most of a millisecond.
import { endpoint } from "./endpoint.js";
import { ask } from "./link.js";
import { real } from "./real.js";

const SOURCE = `
  postMessage(null);
  onmessage = ({ data: [url, init] }) =>
    fetch(url, init).then((response) => response.json()).then((answer) => postMessage(answer), () => postMessage(undefined));`;

/** Call this before the sources are tamed. @returns {typeof ask} The same, with the work done elsewhere. */
export function startUploader() {
  const worker = new Worker(URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" })));
  const post = worker.postMessage.bind(worker);
  /** @type {((answer: unknown) => void) | undefined} */
  let answered;
  // Saving must not depend on it: until it has started, while it owes an answer and once it has failed, the page asks.
  let works = false;
  worker.onmessage = ({ data }) => {
    works = !answered || data !== undefined;
    answered?.(data);
    answered = undefined;
  };
  return async (path, { signal, ...init } = {}) => {
    if (!works || answered) return ask(path, { ...init, signal });
    const answer = await new real.Promise((resolve) => {
      answered = resolve;
      if (signal) real.listen.call(signal, "abort", () => resolve(undefined));
      post([endpoint(path), init]);
    });
    return answer ?? ask(path, { ...init, signal });
  };
}
