// Compiles the rules of the config, and reports one that the game has broken.
import { boot } from "../kernel/boot.js";
import { observer } from "../kernel/clock.js";
import { report } from "../kernel/link.js";
import { real } from "../kernel/real.js";
import { compile, stateNow } from "./expression.js";

/** @import { Violation } from "../protocol.js" */

const SHOWN_LENGTH = 300;

/**
 * Without a `state` in the config, that name is left to the page's own variable.
 * @param {string} name @param {string} expression @param {...string} others  Parameters after the state.
 */
export const compileRule = (name, expression, ...others) =>
  compile(name, expression, ...(boot.state ? ["state", ...others] : []));

/** @param {number} frame @param {Violation["kind"]} kind @param {string} name @param {string} message */
export function reportViolation(frame, kind, name, message) {
  report("violations", { frame, kind, name, message: message.toWellFormed() });
}

/** Read the page while time and the random stream stand still. @template T @param {() => T} read */
export function quietly(read) {
  const was = observer.reading;
  observer.reading = true;
  try {
    return read();
  } finally {
    observer.reading = was;
  }
}

/** A sentence for the end of a message. */
export function stateShown() {
  const { state } = quietly(stateNow);
  if (state === null) return "";
  const text = real.stringify(state);
  return ` The state was ${text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text}`;
}
