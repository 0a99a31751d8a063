// Follows the records of IndexedDB. A write counts once its transaction is complete.
import { boot } from "../../kernel/boot.js";
import { wrap } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { real } from "../../kernel/real.js";
import { outline, plain } from "./values.js";

/**
 * @import { Realm } from "../../kernel/boot.js"
 * @typedef {(subject: string, outlines: unknown[]) => void} Save  With no outline, the subject is gone.
 */

/** @param {string} database @param {string} [store] */
const placeOf = (database, store) => `indexedDB.${database}.${store === undefined ? "" : `${store}.`}`;
/** @param {string} place @param {unknown} key */
const subjectOf = (place, key) => place + (typeof key === "string" ? key : real.stringify(plain(key)));

/** The key of each record, by its subject. @type {Record<string, IDBValidKey>} */
const keys = persistent("record keys", {});
const seeding = persistent("seeded records", { isDone: false });

/** @param {Save} save */
function noteSeeds(save) {
  const seeds = /** @type {import("../../sources/storage/databases.js").Database[]} */ (
    boot.header.storage.indexed_db ?? []
  );
  for (const { name, stores = [] } of seeding.isDone ? [] : seeds) {
    for (const { name: store, key_path: keyPath, records = [] } of stores) {
      for (const [index, record] of records.entries()) {
        const key = record.key ?? Object(record.value)[String(keyPath)] ?? index + 1;
        keys[subjectOf(placeOf(name, store), key)] = key;
        save(subjectOf(placeOf(name, store), key), [outline(plain(record.value))]);
      }
    }
  }
  seeding.isDone = true;
}

/** @param {EventTarget} target @param {string} type @param {() => void} act */
const once = (target, type, act) => real.listen.call(target, type, act, { capture: true, once: true });

/** @param {Realm} realm @param {Save} save */
export function followRecords(realm, save) {
  noteSeeds(save);
  /** The runtime seeds a database in real time, in an upgrade that is not among these. @type {WeakSet<object>} */
  const upgrades = new WeakSet();

  /** @param {IDBObjectStore} store @param {(place: string) => void} act */
  function whenComplete({ transaction, name }, act) {
    if (transaction.mode === "versionchange" && !upgrades.has(transaction)) return;
    once(transaction, "complete", () => act(placeOf(transaction.db.name, name)));
  }

  /** @param {string} place @param {unknown} [query]  A key or a range. Without one, all go. */
  function remove(place, query) {
    const range = query instanceof realm.IDBKeyRange ? query : undefined;
    const subjects = query === undefined || range ? Object.keys(keys) : [subjectOf(place, query)];
    for (const subject of subjects) {
      if (!subject.startsWith(place) || (range && !range.includes(keys[subject]))) continue;
      delete keys[subject];
      save(subject, []);
    }
  }

  /** @param {IDBObjectStore} store @param {IDBRequest<IDBValidKey>} request @param {unknown} value */
  function write(store, request, value) {
    const saved = outline(plain(value));
    whenComplete(store, (place) => {
      if (request.error) return;
      const { result: key } = request;
      // Only such keys outlive a reload as they are.
      keys[subjectOf(place, key)] = typeof key === "object" && !Array.isArray(key) ? "" : key;
      save(subjectOf(place, key), [saved]);
    });
  }

  /** @template T @param {{prototype: T}} Class @param {string} name @param {(owner: T, request: IDBRequest, first: unknown) => void} act */
  function after(Class, name, act) {
    wrap(
      Class.prototype,
      name,
      (native) =>
        function (...args) {
          const request = native.apply(this, args);
          act(this, request, args[0]);
          return request;
        },
    );
  }

  /** @param {IDBCursor} cursor */
  const storeOf = ({ source }) => ("objectStore" in source ? source.objectStore : source);
  const { IDBCursor, IDBDatabase, IDBFactory, IDBObjectStore } = realm;
  after(IDBFactory, "open", (_, request) => {
    once(request, "upgradeneeded", () => upgrades.add(request.transaction ?? {}));
  });
  after(IDBFactory, "deleteDatabase", (_, request, name) => {
    once(request, "success", () => remove(placeOf(String(name))));
  });
  after(IDBDatabase, "deleteObjectStore", (database, _, name) => remove(placeOf(database.name, String(name))));
  for (const verb of ["add", "put"]) after(IDBObjectStore, verb, write);
  after(IDBObjectStore, "delete", (store, _, query) => whenComplete(store, (place) => remove(place, query)));
  after(IDBObjectStore, "clear", (store) => whenComplete(store, remove));
  after(IDBCursor, "update", (cursor, request, value) => write(storeOf(cursor), request, value));
  after(IDBCursor, "delete", (cursor) => {
    const key = cursor.primaryKey;
    whenComplete(storeOf(cursor), (place) => remove(place, key));
  });
}
