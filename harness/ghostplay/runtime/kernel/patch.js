// Replacing the browser's members, and standing between its events and the game.
import { real } from "./real.js";

/** @typedef {(this: any, ...args: any[]) => any} Method  It stands in for the browser's, so the game may pass it anything. */

/**
 * Replace a method or constructor, where the engine has it.
 * @param {any} owner @param {string} name @param {(native: any) => Method} make
 */
export function wrap(owner, name, make) {
  const native = owner?.[name];
  if (typeof native !== "function") return;
  owner[name] = Object.defineProperties(make(native), { name: { value: name }, length: { value: native.length } });
}

/**
 * Replace a constructor, keeping its prototype and statics.
 * @param {any} owner @param {string} name @param {(build: (args: any[]) => any, args: any[]) => any} construct
 */
export function wrapConstructor(owner, name, construct) {
  const native = owner?.[name];
  if (!native) return;
  owner[name] = new Proxy(native, {
    construct: (_, args, target) => construct((given) => Reflect.construct(native, given, target), args),
  });
  if (native.prototype.constructor === native) native.prototype.constructor = owner[name];
}

/** A member, and the object that has it. @param {any} owner @param {string | symbol} name */
function lookUp(owner, name) {
  for (let holder = owner; holder; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    if (descriptor) return { holder, descriptor };
  }
}

/**
 * Replace an accessor, or add it. Each maker is given the native half.
 * @param {object | undefined} owner @param {string | symbol} name
 * @param {((native: any) => Method) | null} makeGet @param {(native: any) => Method} [makeSet]
 */
export function override(owner, name, makeGet, makeSet) {
  if (!owner) return;
  const { get, set, enumerable } = lookUp(owner, name)?.descriptor ?? {};
  Object.defineProperty(owner, name, {
    get: makeGet ? makeGet(get) : get,
    set: makeSet ? makeSet(set) : set,
    enumerable,
    configurable: true,
  });
}

/**
 * Hear of each call of some methods and setters that did not throw, where the engine has them.
 * @template Target @template {unknown[]} Args @template Result
 * @param {object | undefined} owner @param {string} names  With spaces between them.
 * @param {(target: Target, args: Args, result: Result, name: string) => unknown} heard
 */
export function afterCall(owner, names, heard) {
  for (const name of names.split(" ")) {
    /** @type {(native: Function) => Method} */
    const telling = (native) =>
      function (...args) {
        const result = native.apply(this, args);
        heard(this, /** @type {Args} */ (args), result, name);
        return result;
      };
    const member = lookUp(owner, name)?.descriptor;
    if (member?.set) override(owner, name, null, telling);
    else if (member?.value) wrap(owner, name, telling);
  }
}

/** The values that objects give in place of their accessors' own. @type {WeakMap<object, Map<string | symbol, unknown>>} */
const pinned = new WeakMap();
/** The accessors of each prototype that look there first. @type {WeakMap<object, Set<string | symbol>>} */
const pinnable = new WeakMap();

/** @param {object} prototype @param {string | symbol} name */
function makePinnable(prototype, name) {
  const names = pinnable.get(prototype) ?? new Set();
  if (names.has(name)) return;
  pinnable.set(prototype, names.add(name));
  override(
    prototype,
    name,
    (native) =>
      function () {
        const values = pinned.get(this);
        return values?.has(name) ? values.get(name) : native.call(this);
      },
    (native) =>
      native &&
      function (value) {
        const values = pinned.get(this);
        if (values?.has(name)) values.set(name, value);
        else native.call(this, value);
      },
  );
}

/**
 * Give a property one value. It stays as enumerable as it was, and an inherited accessor stays on its prototype.
 * @param {any} owner @param {string | symbol} name @param {unknown} value
 */
export function pin(owner, name, value) {
  const { holder, descriptor } = lookUp(owner, name) ?? {};
  if (holder !== owner && descriptor?.get && descriptor.configurable) {
    makePinnable(holder, name);
    pinned.set(owner, (pinned.get(owner) ?? new Map()).set(name, value));
  } else {
    Object.defineProperty(owner, name, {
      value,
      enumerable: descriptor?.enumerable,
      configurable: true,
      writable: true,
    });
  }
}

/**
 * Hear events before the game does.
 * @param {EventTarget} target @param {string[]} types @param {(event: any) => void} listener
 */
export function listen(target, types, listener) {
  addListeners(target, types, listener);
  const { window: realm = /** @type {any} */ (target).defaultView } = /** @type {any} */ (target);
  if (!realm) return;
  if (!listeners.has(realm.Object)) listeners.set(realm.Object, []);
  listeners.get(realm.Object)?.push({ onWindow: realm === target, types, listener });
}

/** Those on each window and its document, by its `Object`: an iframe's window stays the same from page to page. @type {WeakMap<object, {onWindow: boolean, types: string[], listener: EventListener}[]>} */
const listeners = new WeakMap();

/** @param {EventTarget} target @param {string[]} types @param {EventListener} listener */
function addListeners(target, types, listener) {
  for (const type of types)
    real.listen.call(target, type, listener, { capture: true, passive: /^touch|wheel/.test(type) });
}

/** For a window whose document is new, or has been opened anew. @param {import("./boot.js").Realm} realm */
export function listenAgain(realm) {
  for (const { onWindow, types, listener } of listeners.get(realm.Object) ?? [])
    addListeners(onWindow ? realm : realm.document, types, listener);
}

/**
 * Keep the browser's own events from the game, which is told at a fixed moment instead.
 * @param {EventTarget} target @param {string[]} types @param {(event: any) => void} [heard]
 */
export function withhold(target, types, heard) {
  listen(target, types, (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    heard?.(event);
  });
}

/**
 * Dispatch an event with the given fields.
 * @param {EventTarget} target @param {string} type @param {EventInit & Record<string, unknown>} [fields]
 * @param {new (type: string, init: EventInit) => Event} [Kind]
 */
export function fire(target, type, fields = {}, Kind = Event) {
  const { bubbles, cancelable, ...rest } = fields;
  const event = new Kind(type, { bubbles, cancelable });
  for (const name of Object.keys(rest)) pin(event, name, rest[name]);
  return target.dispatchEvent(event);
}

/** Give a stand-in class the `onload` style of listening. @param {object} prototype @param {string[]} types */
export function addHandlers(prototype, types) {
  for (const type of types) {
    const handlers = new WeakMap();
    Object.defineProperty(prototype, `on${type}`, {
      enumerable: true,
      configurable: true,
      get() {
        return handlers.get(this) ?? null;
      },
      /** @this {EventTarget} */
      set(handler) {
        if (!handlers.has(this))
          this.addEventListener(type, (/** @type {Event} */ e) => handlers.get(this)?.call(this, e));
        handlers.set(this, handler);
      },
    });
  }
}

/** Call the game's code as the browser would. @param {Function} callback @param {unknown} self @param {...unknown} args */
export function invoke(callback, self, ...args) {
  try {
    callback.apply(self, args);
  } catch (error) {
    real.reportError(error);
  }
}
