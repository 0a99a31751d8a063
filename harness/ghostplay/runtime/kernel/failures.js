// How errors and failed loads are named. A page without the runtime names them in the same way, in `server/bare.js`.
import { real } from "./real.js";

const MAX_LENGTH = 4000;

/** @param {unknown} text */
export const clean = (text) => String(text).replaceAll(location.origin, "").slice(0, MAX_LENGTH).toWellFormed();

/** @param {any} thrown */
export function describe(thrown) {
  const name = typeof thrown?.name === "string" ? thrown.name : typeof thrown;
  const message = thrown?.message ?? (typeof thrown === "object" ? JSON.stringify(Object.keys(thrown ?? {})) : thrown);
  return { name, message: clean(message) };
}

/** Nothing for what is not one of the game's own files. @param {unknown} url */
export function pathOf(url) {
  return typeof url === "string" && url.startsWith(`${self.origin}/`) ? new URL(url).pathname : undefined;
}

/** The file that an element's `error` event is about. Whether a sound or a video plays is left out. @param {any} element */
export function fileOf({ localName, currentSrc, src, href, rel }) {
  // A browser may refuse a prefetch or an icon for reasons of its own.
  if (localName === "link" && !/stylesheet|preload/i.test(rel)) return undefined;
  return /^(img|script|link)$/.test(localName) ? currentSrc || src || href : undefined;
}

/** A worker that does not start gives no message. @param {string | undefined} message @param {URL} url */
export function workerError(message, url) {
  const script = pathOf(url.href) ?? `a ${url.protocol} URL`;
  return { name: "WorkerError", message: message || `The worker from ${script} did not start.` };
}

/** @param {string} source */
const inline = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/** Whether a module's files all came. Its neighbour here throws first, so this does not run it. @param {string} url */
export function hasLoaded(url) {
  const imports = [inline("throw 0"), url].map((module) => `import ${real.stringify(module)};`);
  return import(inline(imports.join(""))).catch((thrown) => thrown === 0);
}
