// Reads the game's `state` expression.
import { boot } from "../kernel/boot.js";
import { reportOnce } from "../kernel/link.js";
import { persistent } from "../kernel/persistence.js";
import { canonical, digestOf, TooLarge, walked } from "./canonical.js";

/**
 * Compile one of the user's expressions in the page's global scope. Call this while the runtime starts: the page's
 * own Content-Security-Policy, which may forbid it, applies only after that.
 * @param {string} name @param {string} expression @param {...string} parameters @returns {(...args: any[]) => any}
 */
export function compile(name, expression, ...parameters) {
  try {
    return /** @type {any} */ (new Function(...parameters, `return (${expression.replace(/;\s*$/, "")}\n)`));
  } catch (error) {
    throw new Error(`${name} is not a JavaScript expression: ${error}`);
  }
}

/** @type {(() => unknown) | null} */
let read = null;
let complaint = "";

export function compileState() {
  read = boot.state ? compile("`state`", boot.state) : null;
}

/** Undefined while the game has not started. @template T @param {(value: unknown) => T} use @returns {T | undefined} */
export function withState(use) {
  if (!read) return undefined;
  try {
    const value = read();
    if (value instanceof Promise) throw new Error("it gives a promise");
    if (value === undefined) throw new Error("it gives undefined");
    return use(value);
  } catch (error) {
    if (error instanceof TooLarge) throw new Error(`\`state\` is too large: ${error.message}. Choose a smaller part.`);
    complaint = String(error);
    return undefined;
  }
}

/** The state's first digest in this run, and whether any later one differed. */
const seen = persistent("state", { first: /** @type {number | null} */ (null), changed: false });

/** What `state` gave for the last digest. @type {unknown} */
export let digested;

/** @param {unknown} value */
function digestKept(value) {
  const digest = digestOf(value);
  digested = value;
  return digest;
}

export function stateDigest() {
  digested = undefined;
  const digest = withState(digestKept);
  if (digest === undefined) return 0;
  if (seen.first === null) reportOnce("traits", "state");
  seen.first ??= digest;
  if (!seen.changed && digest !== seen.first) {
    seen.changed = true;
    reportOnce("traits", "state-changed");
  }
  if (walked.isNewerForm) reportOnce("traits", "newer-state-form");
  return digest;
}

export function stateNow() {
  complaint = "";
  return { state: withState(canonical) ?? null, complaint };
}
