// Reads what a player would hear, without the game noticing.
import { clock, observer } from "../../kernel/clock.js";

/**
 * Read the virtual audio clock, or a parameter, as it will be some seconds from now. It is no clock read of the game's.
 * @template T @param {number} seconds @param {() => T} read
 */
export function peek(seconds, read) {
  const { now } = clock;
  const { reading } = observer;
  clock.now += seconds * 1000;
  observer.reading = true;
  try {
    return read();
  } finally {
    clock.now = now;
    observer.reading = reading;
  }
}
