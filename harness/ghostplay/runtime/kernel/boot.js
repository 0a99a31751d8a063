// What the server told this page. `protocol/boot.py` explains the fields.

/**
 * @import { Boot } from "../protocol.js"
 * @typedef {Window & typeof globalThis} Realm  A window or a worker's scope.
 * @typedef {Realm & Record<string, any>} OpenRealm  The same, for members that are looked up by name or are not standard.
 * @typedef {Generator<Promise<unknown> | undefined, void, unknown>} Steps
 *   Work in steps. A bare `yield` lets promise callbacks drain; yielding a promise waits for it in real time.
 * @typedef {{name: string, now: number, origin: number}} WorkerStart  What a page adds for a worker that it starts.
 */

/** @returns {Boot & {worker?: WorkerStart}} */
function readBoot() {
  if (typeof document === "undefined") return JSON.parse(self.name);
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  script.remove();
  return JSON.parse(script.dataset.boot ?? "");
}

export const boot = readBoot();
export const options = boot.options;
/** In a take-over it is true while the sources install, false while the old trace runs, and then true for good. */
export let recording = boot.mode === "record";

/** @param {boolean} value */
export function setRecording(value) {
  recording = value;
}
