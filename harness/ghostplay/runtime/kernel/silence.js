// On a target that is not a node, Chromium calls listeners in the order added, capturing or not. So to keep an event
// from the game there, our listener must be added before the game's.
import { override, pin, withhold } from "./patch.js";

/**
 * Keeps the browser's own events of some types from the game, on each target that `applies` to.
 * @param {string[]} types @param {(target: any) => boolean} [applies]
 */
export function silencer(types, applies = () => true) {
  const silenced = new WeakSet();
  /** @param {EventTarget} target */
  function silence(target) {
    if (silenced.has(target) || !applies(target)) return;
    silenced.add(target);
    withhold(target, types);
  }
  /** Silence each instance just before the game first listens to it. @param {EventTarget | undefined} prototype */
  function getAhead(prototype) {
    if (!prototype) return;
    /** @type {(native: Function) => import("./patch.js").Method} */
    const first = (native) =>
      function (...args) {
        silence(this);
        return native.apply(this, args);
      };
    for (const type of types) override(prototype, `on${type}`, null, first);
    pin(prototype, "addEventListener", first(prototype.addEventListener));
  }
  return { silence, getAhead };
}
