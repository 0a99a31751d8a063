// Performance entries. Only the game's own marks and measures exist: the browser's entries are all real timings.

import { clock } from "../../kernel/clock.js";
import { nextTask } from "../../kernel/loads.js";
import { invoke, override, pin, wrap } from "../../kernel/patch.js";
import { performanceNow, timeOrigin } from "./time.js";

/** The three ways to search a list. @param {() => any[]} all */
function searches(all) {
  /** @param {string} [name] @param {string} [type] */
  const getEntriesByName = (name, type) =>
    all()
      .filter((entry) => (name === undefined || entry.name === name) && (!type || entry.entryType === type))
      .sort((a, b) => a.startTime - b.startTime);
  return {
    getEntries: () => getEntriesByName(),
    getEntriesByType: (/** @type {string} */ type) => getEntriesByName(undefined, type),
    getEntriesByName,
  };
}

/** @param {Set<(entry: any) => void>} listeners @param {() => any[]} all */
function observerClass(listeners, all) {
  return class PerformanceObserver {
    static supportedEntryTypes = ["mark", "measure"];
    #types = new Set();
    /** @type {any[]} */
    #records = [];
    #hear;

    /** @param {Function} act */
    constructor(act) {
      const report = () => {
        const records = this.takeRecords();
        if (records.length)
          invoke(
            act,
            this,
            searches(() => records),
            this,
          );
      };
      this.#hear = (/** @type {any} */ entry) => {
        if (this.#types.has(entry.entryType) && this.#records.push(entry) === 1) nextTask(report);
      };
    }

    /** @param {PerformanceObserverInit} settings */
    observe({ type, entryTypes, buffered }) {
      this.#types = new Set(entryTypes ?? [...this.#types, type]);
      listeners.add(this.#hear);
      if (buffered) for (const entry of all()) if (entry.entryType === type) this.#hear(entry);
    }

    disconnect() {
      listeners.delete(this.#hear);
      this.#records = [];
    }

    takeRecords() {
      return this.#records.splice(0);
    }
  };
}

/** @param {any} realm */
export function installEntries(realm) {
  const { prototype } = realm.Performance;
  /** @type {any[]} */
  let entries = [];
  /** @type {Set<(entry: any) => void>} */
  const listeners = new Set();
  const search = searches(() => entries);

  /** @param {any} Kind @param {object} fields */
  function add(Kind, fields) {
    const entry = Object.create(Kind.prototype, Object.getOwnPropertyDescriptors({ ...fields, toJSON: () => fields }));
    entries.push(entry);
    for (const hear of listeners) hear(entry);
    return entry;
  }

  /** @param {string | number} mark */
  function timeOf(mark) {
    if (typeof mark === "number") return mark;
    const found = entries.findLast((entry) => entry.name === mark && entry.entryType === "mark");
    if (found || mark in (realm.PerformanceTiming?.prototype ?? {})) return found?.startTime ?? 0;
    throw new realm.DOMException(`The mark '${mark}' does not exist.`, "SyntaxError");
  }

  wrap(prototype, "mark", () => (name, given) => {
    const { startTime = performanceNow(), detail = null } = given ?? {};
    return add(realm.PerformanceMark, { name: String(name), entryType: "mark", startTime, duration: 0, detail });
  });
  wrap(prototype, "measure", () => (name, from, to) => {
    const given = typeof from === "object" && from ? from : { start: from ?? undefined, end: to };
    const [start, end] = [given.start, given.end].map((mark) => (mark === undefined ? mark : timeOf(mark)));
    const startTime = start ?? (given.duration === undefined ? 0 : end - given.duration);
    const duration = given.duration ?? (end ?? performanceNow()) - startTime;
    const detail = given.detail ?? null;
    return add(realm.PerformanceMeasure, { name: String(name), entryType: "measure", startTime, duration, detail });
  });
  for (const [name, method] of Object.entries(search)) wrap(prototype, name, () => method);
  for (const type of ["Mark", "Measure"]) {
    wrap(prototype, `clear${type}s`, () => (name) => {
      const cleared = new Set(search.getEntriesByName(name, type.toLowerCase()));
      entries = entries.filter((entry) => !cleared.has(entry));
    });
  }
  pin(
    realm,
    "PerformanceObserver",
    observerClass(listeners, () => entries),
  );
  if (!realm.document) return;

  const timing = realm.PerformanceTiming.prototype;
  const moments = Object.keys(timing).filter((name) => name !== "toJSON");
  const allAt = (/** @type {number} */ time) => Object.fromEntries(moments.map((name) => [name, time]));
  for (const name of moments) override(timing, name, () => () => Math.floor(timeOrigin));
  wrap(timing, "toJSON", () => () => allAt(Math.floor(timeOrigin)));
  const type = clock.frame ? "reload" : "navigate";
  add(Object, { ...allAt(0), name: "document", entryType: "navigation", startTime: 0, duration: 0, type });
}
