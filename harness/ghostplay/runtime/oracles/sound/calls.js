// Overhears the game's calls without changing them.
import { clock, observer } from "../../kernel/clock.js";
import { override, wrap } from "../../kernel/patch.js";

/**
 * Tell `heard` of each call that did not throw.
 * @template {object} T @template {unknown[]} Args
 * @param {T} prototype @param {string} name @param {(target: T, ...args: Args) => void} heard
 */
export function afterCall(prototype, name, heard) {
  wrap(
    prototype,
    name,
    (native) =>
      /** @this {T} */
      function (...args) {
        const result = native.apply(this, args);
        heard(this, .../** @type {Args} */ (args));
        return result;
      },
  );
}

/** @template {object} T @param {T} prototype @param {string} name @param {(target: T) => void} heard */
export function afterSet(prototype, name, heard) {
  override(
    prototype,
    name,
    null,
    (native) =>
      /** @this {T} */
      function (value) {
        native.call(this, value);
        heard(this);
      },
  );
}

/**
 * Read the virtual audio clock, or a parameter, as it will be some seconds from now. It is no clock read of the game's.
 * @template T @param {number} seconds @param {() => T} read
 */
export function peek(seconds, read) {
  const [now, reading] = [clock.now, observer.reading];
  clock.now += seconds * 1000;
  observer.reading = true;
  try {
    return read();
  } finally {
    clock.now = now;
    observer.reading = reading;
  }
}
