// What the server told this page. `session.py` writes it.

/**
 * @typedef {Window & typeof globalThis} Realm  A window or a worker's scope.
 * @typedef {{frame?: number, type: string, [field: string]: any}} Entry  One line of a trace; see `trace/schema.py`.
 * @typedef {Generator<Promise<unknown> | undefined, void, unknown>} Steps
 *   Work in steps. A bare `yield` lets promise callbacks drain; yielding a promise waits for it in real time.
 *
 * @typedef {object} Boot
 * @property {string} id  Names one run, across its reloads.
 * @property {string} token
 * @property {"record" | "replay"} mode
 * @property {any} header  The trace's first line.
 * @property {any} options  `Options` in `options.py`.
 * @property {string | null} state  The `state` expression.
 * @property {Record<string, string>} invariants  Expressions by name.
 * @property {number} frames  The trace's length.
 * @property {{faults: any[], check: any, chaos: any}} hunt  The trace's `fault` and `check`
 *   lines, and the config's tables.
 * @property {Record<string, string[]>} network  The config's lists, as regular expressions.
 * @property {boolean} keep_secrets
 * @property {Record<string, string>} first_cookies
 * @property {Entry[]} readings
 * @property {string[]} cookies  Set-Cookie lines from the game's server that scripts may see.
 * @property {{name: string, now: number, origin: number}} [worker]  Present inside a worker.
 */

/** @returns {Boot} */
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
