// Images and style sheets. Until its turn comes an image looks unloaded, even one that the browser has cached.
import { dom } from "../../kernel/dom.js";
import { reportFailedLoad } from "../../kernel/errors.js";
import { inTurn, whenDone } from "../../kernel/loads.js";
import { fire, listen, override, wrap } from "../../kernel/patch.js";
import { addStep } from "../../kernel/phases.js";
import { real } from "../../kernel/real.js";

/**
 * @typedef {object} Pending
 * @property {string} url
 * @property {(type: string) => void} end  Takes the browser's event, or "" for a load that it dropped.
 * @property {Promise<unknown> | null} delivered  Null once it is.
 * @property {Record<string, unknown> | null} meanwhile  What the image answers until then, unless it is there already.
 * @property {HTMLImageElement | undefined} twin  Our copy, while it stands in.
 */

const MAX_DATA_LENGTH = 50_000;
const MAX_DATA_URLS = 1000;
/** What takes an image's pixels, beside `drawImage`. */
const READERS = [
  ["CanvasRenderingContext2D", "createPattern"],
  ["OffscreenCanvasRenderingContext2D", "createPattern"],
  ...["texImage2D", "texSubImage2D"].map((name) => ["WebGLRenderingContext", name]),
  ...["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"].map((name) => ["WebGL2RenderingContext", name]),
];
const UNLOADED = { complete: false, naturalWidth: 0, naturalHeight: 0, width: 0, height: 0 };
/** Each element's latest load. @type {WeakMap<object, Pending>} */
const latest = new WeakMap();
/** Those for which the browser has yet to send an event. @type {Set<any>} */
const underWay = new Set();
/** How a load ended that the parser began, and that was over before we were told of its element. @type {WeakMap<object, string>} */
const endedEarly = new WeakMap();
/** A file that the page has had is there at once for its next image. These are our loaded copies. */
const had = new Map();
/** @type {any} */
const natives = Object.getOwnPropertyDescriptors(self.HTMLImageElement?.prototype ?? {});

/** @param {HTMLImageElement} image */
export const isLoading = (image) => Boolean(latest.get(image)?.meanwhile);

/** WebKit may load again a file that the page has had. Meanwhile our copy stands in. @param {HTMLImageElement} image */
export const pixelsOf = (image) => latest.get(image)?.twin ?? image;

/** An image of our own, whose events nobody hears. @param {string} url @param {string | null} [crossOrigin] */
export function copyOf(url, crossOrigin = null) {
  const image = Object.assign(new Image(), { crossOrigin });
  natives.src.set.call(image, url);
  return image;
}

/** Its key in `had`. A game may make ever new data URLs, so only so many of those are kept. @param {HTMLImageElement} element */
function fileOf({ localName, srcset, src, crossOrigin, ownerDocument }) {
  if (localName !== "img" || srcset || ownerDocument !== document) return null;
  const key = `${crossOrigin} ${src}`;
  const isSmallData = src.startsWith("data:") && src.length < MAX_DATA_LENGTH;
  return src.startsWith("http") || (isSmallData && (had.size < MAX_DATA_URLS || had.has(key))) ? key : null;
}

/** What the browser loads for an element, if it does. @param {any} element @returns {string} */
function sourceOf(element) {
  const { localName, type } = element;
  if (!element.ownerDocument.defaultView) return "";
  if (localName === "img") return element.getAttribute("srcset") || (element.getAttribute("src") ?? "").trim();
  if (!element.isConnected || element.disabled || (type && type !== "text/css")) return "";
  if (localName === "style") return /@import[^;]*/.exec(element.textContent)?.[0] ?? "";
  return (localName === "link" && element.relList.contains("stylesheet") && element.getAttribute("href")) || "";
}

/** @param {any} event */
function heard(event) {
  const { target, type } = event;
  if (!event.isTrusted || !(latest.has(target) || sourceOf(target))) return;
  event.stopImmediatePropagation();
  if (latest.has(target)) latest.get(target)?.end(type);
  else endedEarly.set(target, type);
}

/** @param {any} element @param {Pending["meanwhile"]} [meanwhile] */
function expect(element, meanwhile = UNLOADED) {
  const [url, file, before] = [sourceOf(element), fileOf(element), latest.get(element)];
  // The browser drops the load that this one replaces, and sends nothing for it.
  before?.end("");
  if (!before) for (const type of ["load", "error"]) real.listen.call(element, type, heard, true);
  const [twin, { src, crossOrigin }] = [had.get(file), element];
  /** @type {Pending} */
  const pending = { url, end() {}, delivered: null, meanwhile: !url || twin ? null : meanwhile, twin };
  latest.set(element, pending);
  underWay.add(element);
  let outcome = "";
  const ended = new real.Promise((resolve) => {
    pending.end = (type) => {
      outcome ||= type;
      underWay.delete(element);
      resolve(undefined);
    };
  });
  if (!before && endedEarly.has(element)) pending.end(endedEarly.get(element) ?? "");
  if (!url) pending.end(element.getAttribute("src") === "" ? "error" : "");
  /** @type {HTMLImageElement | undefined} */
  let copy;
  const copied = ended.then(() => {
    if (!file || twin || outcome !== "load") return;
    copy = copyOf(src, crossOrigin);
    return new real.Promise((resolve) => Object.assign(copy ?? {}, { onload: resolve, onerror: resolve }));
  });
  pending.delivered = new real.Promise((resolve) => {
    whenDone(url.slice(0, 200), copied, () => {
      resolve(outcome);
      if (latest.get(element) !== pending) return;
      Object.assign(pending, { delivered: null, meanwhile: null, twin: undefined });
      if (element.isConnected) dom.version++;
      if (copy?.naturalWidth && !had.has(file)) had.set(file, copy);
      if (outcome === "error" && url) reportFailedLoad(src ?? element.href);
      if (outcome) fire(element, outcome);
    });
  });
}

/** Change an image's source. It keeps its size until the new one is there. @param {any} image @param {() => void} change */
function replaceSource(image, change) {
  const sizes = latest.has(image) ? Object.keys(UNLOADED).map((name) => [name, image[name]]) : [];
  change();
  expect(image, { ...UNLOADED, ...Object.fromEntries(sizes), complete: false });
}

/** @param {any} element */
function arrived(element) {
  const url = sourceOf(element);
  if (url && url !== latest.get(element)?.url) expect(element);
}

/** No event comes for an element that has left its page, nor for a lazy one that is out of sight. */
function endWaitsInVain() {
  for (const element of underWay) {
    if (!sourceOf(element)) latest.get(element)?.end("");
    else if (element.loading === "lazy") element.loading = "eager";
  }
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installImages(realm) {
  const { prototype } = realm.HTMLImageElement;
  if (realm === self) {
    dom.arrivals.push(arrived);
    addStep("freeze", "images", () => underWay.size && endWaitsInVain());
  }
  listen(realm.document, ["load", "error"], heard);
  for (const name of ["src", "srcset"]) {
    override(
      prototype,
      name,
      null,
      (native) =>
        function (url) {
          replaceSource(this, () => native.call(this, url));
        },
    );
  }
  for (const method of ["setAttribute", "removeAttribute"]) {
    wrap(
      prototype,
      method,
      (native) =>
        function (name, value) {
          const change = () => native.call(this, name, value);
          if (/^src(set)?$/i.test(name) && (method === "setAttribute" || this.hasAttribute(name)))
            replaceSource(this, change);
          else change();
        },
    );
  }
  for (const name of Object.keys(UNLOADED)) {
    override(
      prototype,
      name,
      (native) =>
        function () {
          const meanwhile = latest.get(this)?.meanwhile;
          if (this.hasAttribute(name)) return native.call(this);
          return meanwhile ? meanwhile[name] : native.call(pixelsOf(this));
        },
    );
  }
  for (const [kind, name] of READERS) {
    wrap(
      /** @type {any} */ (realm)[kind]?.prototype,
      name,
      (native) =>
        function (...args) {
          if (!args.some(isLoading)) return native.apply(this, args.map(pixelsOf));
          return name === "createPattern" ? null : undefined;
        },
    );
  }
  wrap(
    prototype,
    "decode",
    (native) =>
      async function () {
        await latest.get(this)?.delivered;
        return inTurn("image.decode()", native.call(this));
      },
  );
}
