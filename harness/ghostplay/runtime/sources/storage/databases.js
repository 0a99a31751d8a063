// IndexedDB and Cache Storage. Each run works under names of its own, so that it starts fresh on a used origin.
// A transaction lives only during the browser's own events, so these stay real and the clock stops for them.
import { boot } from "../../kernel/boot.js";
import { reportOnce } from "../../kernel/link.js";
import { hold, inTurn, soon } from "../../kernel/loads.js";
import { fire, listen, override, pin, wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { real } from "../../kernel/real.js";

/** @import { Realm } from "../../kernel/boot.js" */

const MARK = "ghostplay:";
const prefix = `${MARK}${boot.id}:`;
const made = persistent("databases", { seeded: Boolean(boot.worker) });
/** @param {string} name */
const isOurs = (name) => name.startsWith(prefix);
/** @param {string} name */
const shown = (name) => name.replace(prefix, "");

/** Stop the clock until one of the events, which the game then gets in its turn. @param {string} label @param {EventTarget} target @param {string[]} types */
function holdUntil(label, target, types) {
  /** @type {IDBVersionChangeEvent[]} */
  const heard = [];
  const announce = () => {
    const { type, bubbles, cancelable, oldVersion, newVersion } = /** @type {IDBVersionChangeEvent} */ (heard.shift());
    fire(target, type, { bubbles, cancelable, oldVersion, newVersion });
  };
  let isHolding = true;
  const ended = new real.Promise((resolve) => {
    listen(target, types, (event) => {
      if (!event.isTrusted || event.target !== target) return;
      event.stopImmediatePropagation();
      heard.push(event);
      if (event.type === "blocked") reportOnce("untamed", "an IndexedDB upgrade that an open connection blocks");
      if (!isHolding) soon(announce);
      isHolding = false;
      resolve(undefined);
    });
  });
  hold(label, ended);
  soon(announce);
}

/**
 * @typedef {{name: string, version?: number, stores?: Store[]}} Database  One of the starting storage's `indexed_db`.
 * @typedef {object} Store
 * @property {string} name
 * @property {string | string[]} [key_path]
 * @property {boolean} [auto_increment]
 * @property {Record<string, string | string[]>} [indexes]
 * @property {{key?: IDBValidKey, value: unknown}[]} [records]
 */

/** @param {IDBFactory} factory @param {Function} open */
function seed(factory, open) {
  for (const { name, version = 1, stores = [] } of made.seeded
    ? []
    : /** @type {Database[]} */ (boot.header.storage.indexed_db ?? [])) {
    const request = open.call(factory, prefix + name, version);
    request.onupgradeneeded = () => {
      for (const { name, key_path: keyPath, auto_increment: autoIncrement, indexes = {}, records = [] } of stores) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
        for (const { key, value } of records) store.put(value, key ?? undefined);
      }
    };
    request.onsuccess = () => request.result.close();
  }
  made.seeded = true;
}

/** @param {any} realm */
function tameIndexedDb(realm) {
  const factory = realm.IDBFactory.prototype;
  const { open, deleteDatabase, databases } = factory;
  let prepared = false;
  const prepare = () => {
    if (prepared) return;
    prepared = true;
    seed(realm.indexedDB, open);
    databases.call(realm.indexedDB).then((/** @type {{name: string}[]} */ all) => {
      for (const { name } of all)
        if (name.startsWith(MARK) && !isOurs(name)) deleteDatabase.call(realm.indexedDB, name);
    });
  };
  for (const verb of ["open", "deleteDatabase"]) {
    wrap(
      factory,
      verb,
      (native) =>
        function (name, ...rest) {
          prepare();
          const request = native.call(this, prefix + name, ...rest);
          holdUntil(`IndexedDB ${verb}(${name})`, request, ["success", "error", "blocked"]);
          return request;
        },
    );
  }
  wrap(
    factory,
    "databases",
    () =>
      function () {
        prepare();
        const listed = databases.call(this).then((/** @type {{name: string}[]} */ all) =>
          all
            .filter(({ name }) => isOurs(name))
            .map((found) => ({ ...found, name: shown(found.name) }))
            .sort((a, b) => (a.name < b.name ? -1 : 1)),
        );
        return inTurn("IndexedDB databases()", listed);
      },
  );
  override(
    realm.IDBDatabase.prototype,
    "name",
    (native) =>
      function () {
        return shown(native.call(this));
      },
  );
  // Transactions that overlap and write run strictly in order, so each is widened to be one.
  wrap(
    realm.IDBDatabase.prototype,
    "transaction",
    (native) =>
      function (stores, mode = "readonly", settings = {}) {
        const scope = new Set([...(typeof stores === "string" ? [stores] : stores), ...this.objectStoreNames]);
        const transaction = native.call(this, [...scope], "readwrite", { ...settings, durability: "relaxed" });
        pin(transaction, "mode", mode);
        holdUntil("an IndexedDB transaction", transaction, ["complete", "abort"]);
        return transaction;
      },
  );
  for (const name of ["add", "put", "delete", "clear"]) {
    wrap(
      realm.IDBObjectStore.prototype,
      name,
      (native) =>
        function (...args) {
          const { mode } = this.transaction;
          if (mode === "readonly") throw new realm.DOMException("The transaction is read-only.", "ReadOnlyError");
          return native.apply(this, args);
        },
    );
  }
}

/** @param {Realm} realm */
function tameCaches(realm) {
  const storage = realm.CacheStorage?.prototype;
  for (const name of ["open", "has", "delete"]) {
    wrap(
      storage,
      name,
      (native) =>
        function (cache) {
          return inTurn(`caches.${name}()`, native.call(this, prefix + cache));
        },
    );
  }
  wrap(
    storage,
    "keys",
    (native) =>
      function () {
        return inTurn(
          "caches.keys()",
          native.call(this).then((/** @type {string[]} */ all) => all.filter(isOurs).map(shown)),
        );
      },
  );
  wrap(
    storage,
    "match",
    () =>
      async function (request, settings) {
        for (const name of settings?.cacheName ? [settings.cacheName] : await this.keys()) {
          const found = await (await this.open(name)).match(request, settings);
          if (found) return found;
        }
      },
  );
}

/** @param {Realm} realm */
export function installDatabases(realm) {
  tameIndexedDb(realm);
  tameCaches(realm);
}
