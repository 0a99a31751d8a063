// Makes a stand-in class look like the browser's own, for games that list its members or copy their descriptors.
import { addHandlers } from "./patch.js";

/** What a class gets for a member that it does not implement. @param {string} name @param {PropertyDescriptor} native */
function placeholder(name, native) {
  if (typeof native.value === "function") return { ...native, value() {} };
  if (!native.get) return native;
  return {
    configurable: true,
    get() {},
    /** @param {unknown} value */
    set(value) {
      Object.defineProperty(this, name, { value, enumerable: true, configurable: true, writable: true });
    },
  };
}

/** @param {any} owner  A class or its prototype. @param {object} model  The browser's. */
function copyMembers(owner, model) {
  for (const name of Object.keys(model)) {
    const native = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(model, name));
    if (!Object.hasOwn(owner, name)) {
      if (name.startsWith("on") && native.set) addHandlers(owner, [name.slice(2)]);
      else Object.defineProperty(owner, name, placeholder(name, native));
    }
    Object.defineProperty(owner, name, { enumerable: true });
    if (typeof native.value === "function") copySignature(owner[name], native.value);
  }
  // A class's own version of an inherited method would hide that from `for...in`.
  for (const name in Object.getPrototypeOf(model))
    if (Object.hasOwn(owner, name)) Object.defineProperty(owner, name, { enumerable: true });
}

/** @param {Function} ours @param {Function} native */
function copySignature(ours, { name, length }) {
  Object.defineProperties(ours, { name: { value: name }, length: { value: length } });
}

/** Give a class the members, constants and event handlers of the browser's. @param {Function} Class @param {Function} Native */
export function imitate(Class, Native) {
  copySignature(Class, Native);
  copyMembers(Class, Native);
  copyMembers(Class.prototype, Native.prototype);
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Native.name, configurable: true });
}
