// WebKit forgets some of its objects once no script holds them, and makes a new one when it is next asked. Whatever
// the runtime had noted about the old one would be lost, at a moment that only the garbage collector knows.
import { wrap } from "./patch.js";

/** @type {WeakMap<object, Set<object>>} */
const parts = new WeakMap();
/** The settings that are kept of each context, for each `save()` that is open. @type {WeakMap<object, Record<string, unknown>[]>} */
const styles = new WeakMap();

/** Hold `part` for as long as the game could get it from `owner`. @param {object} owner @param {object} part */
export function keepWith(owner, part) {
  parts.set(owner, (parts.get(owner) ?? new Set()).add(part));
}

/** Hold a setting, such as a gradient, until another takes its place. @param {object} context @param {string} name @param {unknown} style */
export function keepStyle(context, name, style) {
  const levels = styles.get(context);
  if (levels) levels[levels.length - 1][name] = style;
  else styles.set(context, [{ [name]: style }]);
}

/** @param {object} context @param {string} name */
export const keptStyle = (context, name) => styles.get(context)?.findLast((level) => name in level)?.[name];

/** @param {object} context @param {boolean} isSave  Else it is a `restore()`. */
export function stackStyles(context, isSave) {
  const levels = styles.get(context);
  if (isSave) levels?.push({});
  else if (levels && levels.length > 1) levels.pop();
}

/** @param {import("./boot.js").Realm} realm */
export function installHandles(realm) {
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
    wrap(
      Canvas?.prototype,
      "getContext",
      (native) =>
        function (...args) {
          const context = native.apply(this, args);
          if (context) keepWith(this, context);
          if (context) keepWith(context, this);
          return context;
        },
    );
  }
}
