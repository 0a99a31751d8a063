// All that a page gets when it is loaded without the runtime: its starting storage, and a report of what fails.
// `bare.py` serves it. What has to be replaced gets a proxy, which still looks like native code.

import { describe, fileOf, hasLoaded, pathOf, workerError } from "../runtime/kernel/failures.js";
import { real } from "../runtime/kernel/real.js";

/**
 * @import { BareReport, BareSettings } from "../runtime/protocol.js"
 * @import { Database } from "../runtime/sources/storage/databases.js"
 */

const REPORT_MS = 100;
const realm = /** @type {typeof self & {__ghostplayBare: BareSettings}} */ (self);
const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const { storage, imports } = realm.__ghostplayBare;
script.remove();

/** @param {BareReport} seen */
function report(seen) {
  const request = { method: "POST", body: real.stringify(seen), keepalive: true };
  real.fetch(`${self.origin}/__ghostplay/reports`, request).catch(() => {});
}

/** @param {unknown} url */
function reportFailedLoad(url) {
  if (pathOf(url)) report({ failed: pathOf(url) });
}

/** @param {any} owner @param {string} name @param {ProxyHandler<any>} handler */
function intercept(owner, name, handler) {
  owner[name] = new Proxy(owner[name], handler);
}

/** @param {Event} event */
const elementFailed = (event) => reportFailedLoad(fileOf(event.target));

function hearErrors() {
  /** @param {ErrorEvent} event */
  const heard = (event) =>
    event.target === self ? report({ error: describe(event.error ?? event.message) }) : elementFailed(event);
  addEventListener("error", heard, true);
  addEventListener("unhandledrejection", (event) => report({ error: describe(event.reason) }));
  intercept(self, "Worker", {
    construct(Native, args, target) {
      const worker = Reflect.construct(Native, args, target);
      const url = new URL(args[0], document.baseURI);
      real.listen.call(worker, "error", (/** @type {any} */ { message }) => {
        report({ error: describe(workerError(message, url)) });
        if (!message) reportFailedLoad(url.href);
      });
      return worker;
    },
  });
}

function hearLoads() {
  // The window does not hear of an image that is outside the page.
  /** @type {any} */
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  /** @type {ProxyHandler<any>} */
  const listening = {
    apply(native, image, args) {
      real.listen.call(image, "error", elementFailed);
      return Reflect.apply(native, image, args);
    },
  };
  intercept(source, "set", listening);
  Object.defineProperty(HTMLImageElement.prototype, "src", source);
  intercept(HTMLImageElement.prototype, "setAttribute", listening);
  intercept(self, "fetch", {
    apply: (native, owner, args) =>
      Reflect.apply(native, owner, args).catch((/** @type {unknown} */ error) => {
        reportFailedLoad(URL.parse(args[0]?.url ?? args[0], document.baseURI)?.href);
        throw error;
      }),
  });
  // Nothing can hear an `import()` fail, so those in doubt are tried here.
  addEventListener("load", () => {
    for (const url of imports.map((path) => self.origin + path))
      hasLoaded(url).then((loaded) => loaded || reportFailedLoad(url));
  });
}

/** @param {NonNullable<BareSettings["storage"]>} storage */
function fillStorage(storage) {
  for (const [area, items] of /** @type {const} */ ([
    [localStorage, storage.local],
    [sessionStorage, storage.session],
  ])) {
    area.clear();
    for (const key in items) area.setItem(key, items[key]);
  }
  for (const { name, version = 1, stores = [] } of /** @type {Database[]} */ (storage.indexed_db ?? [])) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const { name, key_path: keyPath, auto_increment: autoIncrement, indexes = {}, records = [] } of stores) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
        for (const { key, value } of records) store.put(value, key ?? undefined);
      }
    };
    request.onsuccess = () => request.result.close();
  }
}

function countFrames() {
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
  report({ surroundings: { locale: navigator.language, timezone, touch: navigator.maxTouchPoints > 0 } });
  let frames = 0;
  const count = () => {
    frames++;
    real.requestAnimationFrame(count);
  };
  real.requestAnimationFrame(count);
  real.setInterval(() => {
    report({ frames });
    frames = 0;
  }, REPORT_MS);
}

hearErrors();
hearLoads();
// As in a replay without input, every dialog is dismissed and no window opens.
for (const [name, answer] of Object.entries({
  alert: undefined,
  print: undefined,
  confirm: false,
  prompt: null,
  open: null,
}))
  intercept(self, name, { apply: () => answer });
// No policy keeps a page from leaving for an outside host.
realm.navigation?.addEventListener("navigate", (event) => {
  if (event.destination.url.startsWith("http") && !pathOf(event.destination.url)) event.preventDefault();
});
if (storage) fillStorage(storage);
// The game's own page may be in a frame of ours, which has no reporter.
if (!self.frameElement || !(/** @type {typeof realm} */ (parent).__ghostplayBare)) countFrames();
