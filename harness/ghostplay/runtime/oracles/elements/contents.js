// Images and fonts by what they hold, so that their names do not count.
import { endpoint } from "../../kernel/endpoint.js";
import { hashText } from "../../kernel/hash.js";
import { isLoading, pixelsOf } from "../../sources/loading/images.js";
import { hashPixels } from "../canvases/pixels.js";
import { blobs, hashSteady, steady } from "./addresses.js";

// These are taken before they are tamed, as our own requests and drawing must not count as the game's.
const Request = self.XMLHttpRequest;
const { createObjectURL, revokeObjectURL } = URL;
const getContext = self.HTMLCanvasElement?.prototype.getContext;
const sizing = Object.getOwnPropertyDescriptors(self.HTMLCanvasElement?.prototype ?? {});
const drawing = Object.getOwnPropertyDescriptors(self.CanvasRenderingContext2D?.prototype ?? {});
const SAMPLE_PX = 24;
const SAMPLE_LETTERS = 24;

/** @type {Map<string, number>} */
const files = new Map();
/** @type {Map<string, number>} */
const images = new Map();
/** @type {WeakMap<Document, Map<string, number>>} */
let samples = new WeakMap();

/** By its pixels if the server can read them, and else by its bytes. @param {string} file  One character for each byte. */
function contentHash(file) {
  const bytes = new Uint8Array(file.length);
  for (let at = 0; at < file.length; at++) bytes[at] = file.charCodeAt(at);
  const request = new Request();
  request.open("POST", endpoint("pixels"), false);
  request.send(bytes);
  return Number(request.responseText) | 0 || hashText(file);
}

/** @param {string} url */
function download(url) {
  const blob = blobs.get(url)?.image;
  const address = blob ? createObjectURL(blob) : url;
  try {
    // Nothing tells when a background has loaded, and the frame cannot wait.
    const request = new Request();
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    return request.status < 400 ? contentHash(request.responseText) : 0;
  } catch {
    return hashSteady(url);
  } finally {
    if (blob) revokeObjectURL(address);
  }
}

/** A hash of a file's content. One of another origin is known by its address. @param {string} url */
export function fileHash(url) {
  let hash = files.get(url);
  if (hash === undefined) {
    const [address, part = ""] = url.startsWith("data:") ? [url] : url.split("#");
    const isOwn = /^(data|blob):/.test(url) || url.startsWith(`${location.origin}/`);
    hash = isOwn ? download(address) ^ hashText(part) : hashText(url);
    files.set(url, hash);
  }
  return hash;
}

/** A hash of an image's pixels, or of its file where it has no fixed ones. @param {HTMLImageElement} image */
export function imageHash(image) {
  if (isLoading(image)) return 0;
  const source = pixelsOf(image);
  const url = source.currentSrc || source.src;
  if (!url || !source.naturalWidth) return 0;
  let hash = images.get(url);
  if (hash === undefined) {
    // Another origin's pixels cannot be read.
    const pixels = /\.(svg|gif)($|[?#])|^data:image\/(svg|gif)/i.test(url) ? null : hashPixels(source);
    // A transparent image is still an image.
    hash = pixels === null ? fileHash(url) : pixels || 1;
    images.set(url, hash);
  }
  return hash;
}

/** @param {Document} owner @param {string} face  Style, weight, `%` and family. @param {string} text */
function sampleHash(owner, face, text) {
  const known = samples.get(owner) ?? new Map();
  samples.set(owner, known);
  let hash = known.get(face + text);
  if (hash === undefined) {
    // Only a canvas of the same document has its fonts.
    const canvas = owner.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
    sizing.width.set?.call(canvas, SAMPLE_PX * (text.length + 1));
    sizing.height.set?.call(canvas, 2 * SAMPLE_PX);
    const context = Reflect.apply(getContext, canvas, ["2d", { willReadFrequently: true }]);
    drawing.font.set?.call(context, face.replace("%", `${SAMPLE_PX}px`));
    Reflect.apply(/** @type {Function} */ (drawing.fillText.value), context, [text, SAMPLE_PX / 2, SAMPLE_PX * 1.4]);
    hash = hashPixels(canvas) ?? 0;
    known.set(face + text, hash);
  }
  return hash;
}

/** How a font draws a text. Words stay whole, as an icon font joins their letters. @param {Document} owner @param {string} face @param {string} text */
export function glyphsHash(owner, face, text) {
  let hash = hashText(text);
  for (const piece of text.match(PIECES) ?? []) hash = (hash + sampleHash(owner, face, piece)) | 0;
  return hash;
}
const PIECES = new RegExp(`[a-z_]{1,${SAMPLE_LETTERS}}|\\S`, "gu");

export function forgetGlyphs() {
  samples = new WeakMap();
}

/** What people call a file. @param {string} url */
export const nameOf = (url) =>
  /^(data|blob):/.test(url) ? `${url.slice(0, 4)} URL` : steady(url.split(/[?#]/)[0].split("/").pop() ?? "");
