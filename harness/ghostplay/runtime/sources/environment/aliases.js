// Older names of events. A browser calls their listeners for its own events only, and only where the target has no
// listener under the newer name.
import { wrap } from "../../kernel/patch.js";

const NEWER = new Map([
  ["mousewheel", "wheel"],
  ["webkitAnimationStart", "animationstart"],
  ["webkitAnimationIteration", "animationiteration"],
  ["webkitAnimationEnd", "animationend"],
  ["webkitTransitionEnd", "transitionend"],
]);
const ALIASED = new Set(NEWER.values());

/** The newer names that each target has been listened to under. @type {WeakMap<object, Set<string>>} */
const modern = new WeakMap();
/** @type {WeakMap<object, EventListener>} */
const standIns = new WeakMap();

/** @param {any} listener @returns {EventListener} */
function standInFor(listener) {
  const standIn =
    standIns.get(listener) ??
    /** @this {EventTarget} @param {Event} event */ function (event) {
      if (!modern.get(this)?.has(event.type))
        listener.handleEvent ? listener.handleEvent(event) : listener.call(this, event);
    };
  standIns.set(listener, standIn);
  return standIn;
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installAliases(realm) {
  for (const name of ["addEventListener", "removeEventListener"]) {
    wrap(
      realm.EventTarget.prototype,
      name,
      (native) =>
        function (type, listener, settings) {
          const target = this ?? realm;
          const newer = listener && NEWER.get(type);
          if (newer) return native.call(target, newer, standInFor(listener), settings);
          if (name === "addEventListener" && ALIASED.has(type))
            modern.set(target, (modern.get(target) ?? new Set()).add(type));
          return native.call(target, type, listener, settings);
        },
    );
  }
}
