// localStorage and sessionStorage, kept in the page: fresh for each run, with keys in one order on every engine.

import { iframes, shownFrames } from "../../input/targets.js";
import { boot } from "../../kernel/boot.js";
import { noteEffect } from "../../kernel/effects.js";
import { soon } from "../../kernel/loads.js";
import { fire, override } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";

const QUOTA = 5_000_000;
const { local = {}, session = {} } = boot.header.storage;

/** Asked before each write; it may throw. */
export const storageGuard = { check() {} };
/** Grows with each write or removal. */
export let storageVersion = 0;

/** @param {string} name @param {Record<string, string>} initial */
function area(name, initial) {
  const kept = persistent(name, { items: Object.entries(initial) });
  const items = new Map(kept.items);
  Object.defineProperty(kept, "items", { get: () => [...items] });
  return items;
}

/** @type {WeakMap<object, Map<string, string>>} */
const contents = new WeakMap();
export const areas = { localStorage: area("local", local), sessionStorage: area("session", session) };

/** The window that each storage belongs to. @type {WeakMap<object, any>} */
const owners = new WeakMap();

/** The game's other windows hear of a change. @param {object} storage @param {string | null} key @param {string | null} oldValue @param {string | null} newValue */
function announce(storage, key, oldValue, newValue) {
  storageVersion++;
  noteEffect("storage", key ?? "");
  if (!iframes.size || (key !== null && oldValue === newValue)) return;
  const owner = owners.get(storage);
  const name = contents.get(storage) === areas.localStorage ? "localStorage" : "sessionStorage";
  for (const realm of [self, ...shownFrames()]) {
    const fields = { key, oldValue, newValue, url: owner.location.href, storageArea: realm[name] };
    if (realm !== owner) soon(() => void fire(realm, "storage", fields));
  }
}

/** @param {object} storage */
const itemsOf = (storage) => /** @type {Map<string, string>} */ (contents.get(storage));

/** @param {object} storage @param {string} key */
function remove(storage, key) {
  announce(storage, key, itemsOf(storage).get(key) ?? null, null);
  itemsOf(storage).delete(key);
}

/** @param {object} storage @param {string} key @param {string} value */
function write(storage, key, value) {
  const items = itemsOf(storage);
  storageGuard.check();
  let size = key.length + value.length;
  for (const [other, text] of items) if (other !== key) size += other.length + text.length;
  if (size > QUOTA) throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
  announce(storage, key, items.get(key) ?? null, value);
  items.set(key, value);
}

/** @param {object} prototype @param {Map<string, string>} items */
function storageOver(prototype, items) {
  /** @param {string | symbol} key @returns {key is string} */
  const isItem = (key) => typeof key === "string" && items.has(key) && !(key in prototype);
  /** @type {object} */
  const storage = new Proxy(Object.create(prototype), {
    get: (target, key, receiver) => (isItem(key) ? items.get(key) : Reflect.get(target, key, receiver)),
    set(_, key, value) {
      write(storage, String(key), String(value));
      return true;
    },
    has: (target, key) => isItem(key) || key in target,
    deleteProperty(_, key) {
      remove(storage, String(key));
      return true;
    },
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      isItem(key) ? { value: items.get(key), writable: true, enumerable: true, configurable: true } : undefined,
  });
  contents.set(storage, items);
  return storage;
}

/** @type {Record<string, (storage: object, ...args: any[]) => unknown>} */
const METHODS = {
  getItem: (storage, key) => itemsOf(storage).get(String(key)) ?? null,
  setItem: (storage, key, value) => write(storage, String(key), String(value)),
  removeItem: (storage, key) => remove(storage, String(key)),
  clear(storage) {
    if (itemsOf(storage).size) announce(storage, null, null, null);
    itemsOf(storage).clear();
  },
  key: (storage, index) => [...itemsOf(storage).keys()][index] ?? null,
};

/** @param {any} realm */
export function installStorage(realm) {
  // A class of our own, since the browser's must go on serving the hand-over between pages.
  const Storage = class Storage {
    get length() {
      return contents.get(this)?.size;
    }
    get [Symbol.toStringTag]() {
      return "Storage";
    }
  };
  for (const [name, method] of Object.entries(METHODS)) {
    Object.defineProperty(Storage.prototype, name, {
      writable: true,
      configurable: true,
      value(/** @type {unknown[]} */ ...args) {
        return method(this, ...args);
      },
    });
  }
  realm.Storage = Storage;
  for (const [name, items] of Object.entries(areas)) {
    const storage = storageOver(Storage.prototype, items);
    owners.set(storage, realm);
    override(realm, name, () => () => storage);
  }
}
