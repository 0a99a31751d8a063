// Knows each object that drawing calls go to or take by what it is. The drawing digest only numbers them.
import { calls, hashValue, watcher } from "../../drawing/calls.js";
import { options } from "../../kernel/boot.js";
import { clock } from "../../kernel/clock.js";
import { hashText, mix } from "../../kernel/hash.js";
import { isLoading, pixelsOf } from "../../sources/loading/images.js";
import { playbackOf, positionOf } from "../../sources/media/media.js";
import { kindOf, originOfUrl } from "./files.js";
import { hashPixels, sizeOf } from "./pixels.js";

/**
 * @typedef {object} Source  A canvas shares one with its context.
 * @property {number} id
 * @property {boolean} isUnsteady  Whether it has taken pixels that come in real time, as a video's do.
 * @property {string | null} name  Set until the pixels of an image have been read into `images`.
 * @property {Set<string> | null} images  When pictures are taken, those that it last took: each one's hash and name.
 * @property {number} frame  The last frame in which calls went to it.
 * @property {boolean} isChanged  Whether any went to it since its pixels were read.
 */

/** This frame's digest. */
export const sources = { hash: 0 };
/** @type {WeakMap<object, Source>} */
export const known = new WeakMap();
let made = 0;

/** @param {number} id @param {Partial<Source>} [fields] @returns {Source} */
export function newSource(id, fields) {
  return { id, isUnsteady: false, name: null, images: null, frame: -1, isChanged: true, ...fields };
}

const NOTHING = newSource(0);
/** What the calls now go to. */
let target = NOTHING;

/** For what is known by its order of making. */
export const nextId = () => ++made;

/** Add to the digest, at this place among the calls. @param {number} word */
export function note(word) {
  sources.hash = mix(mix(sources.hash, calls.count), word);
}

/** Settings, points and colours are plain objects, which may change between uses. @param {unknown} value */
export function hashFields(value) {
  if (typeof value !== "object") return hashValue(value);
  const fields = /** @type {Record<string, unknown>} */ (value);
  let hash = 0;
  for (const key in fields)
    if (typeof fields[key] !== "object") hash = mix(mix(hash, hashText(key)), hashValue(fields[key]));
  return hash;
}

/** Where nothing tells what an image was made from, its pixels must. @param {object} image @param {import("./files.js").Origin} [origin] */
function sourceOfImage(image, origin) {
  return newSource(origin?.id ?? hashPixels(image) ?? 0, { name: origin?.name ?? "" });
}

/** @param {object} object @returns {Source} */
function identify(object) {
  const kind = kindOf(object);
  if (kind === "HTMLVideoElement") {
    const video = /** @type {HTMLVideoElement} */ (object);
    const { id = 0, name = "" } = originOfUrl(playbackOf(video).url) ?? {};
    const images = new Set([`${(id >>> 0).toString(36)} ${name || "a video"}`]);
    return newSource(mix(id, hashValue(positionOf(video))), { isUnsteady: true, images });
  }
  if (kind === "SVGImageElement") {
    const { href, baseURI } = /** @type {SVGImageElement} */ (object);
    return newSource(originOfUrl(new URL(href.baseVal, baseURI).href)?.id ?? 0);
  }
  if (kind === "ImageData") return newSource(/** @type {ImageData} */ (object).width);
  if (/^(Object|DOMPoint)/.test(kind)) return newSource(hashFields(object));
  let source = NOTHING;
  if (kind === "HTMLImageElement") {
    const image = /** @type {HTMLImageElement} */ (object);
    if (isLoading(image)) return NOTHING;
    const { src, srcset, currentSrc, parentElement } = image;
    // The browser may choose another of these at any time.
    if (srcset || parentElement?.localName === "picture") return sourceOfImage(object, originOfUrl(currentSrc));
    source = sourceOfImage(pixelsOf(image), originOfUrl(src));
  } else if (kind === "ImageBitmap" || kind === "VideoFrame") source = sourceOfImage(object);
  else if (kind.startsWith("WebGL")) source = newSource(0);
  if (source !== NOTHING) known.set(object, source);
  return source;
}

/** @param {object} object */
export function sourceOf(object) {
  const source = known.get(object) ?? identify(object);
  if (options.pictures && source.name !== null) {
    const hash = (hashPixels(pixelsOf(/** @type {HTMLImageElement} */ (object))) ?? source.id) >>> 0;
    source.images = new Set([`${hash.toString(36)} ${source.name || `an image of ${sizeOf(object).join("x")}`}`]);
    source.name = null;
  }
  return source;
}

/** @param {object} object */
function used(object) {
  const source = options.pictures ? undefined : known.get(object);
  if (source) {
    sources.hash = mix(sources.hash, source.id);
    return;
  }
  if (ArrayBuffer.isView(object)) return;
  if (Array.isArray(object)) {
    for (const item of object) if (typeof item === "object" && item) used(item);
    return;
  }
  const { id, isUnsteady, images } = sourceOf(object);
  sources.hash = mix(sources.hash, id);
  if (!options.pictures || target === NOTHING) return;
  target.isUnsteady ||= isUnsteady;
  if (!images) return;
  target.images ??= new Set();
  for (const image of images) target.images.add(image);
}

/** @param {object} object */
function turned(object) {
  target = known.get(object) ?? NOTHING;
  note(target.id);
  target.isChanged = true;
  if (target.frame !== clock.frame) target.images = null;
  target.frame = clock.frame;
}

/** @param {object} canvas */
function resized(canvas) {
  const source = known.get(canvas);
  if (!source || kindOf(canvas) === "ImageBitmap") return;
  note(sizeOf(canvas).reduce(mix, source.id));
  source.isChanged = true;
  source.images = null;
}

export function watchCalls() {
  Object.assign(watcher, { turned, used, resized });
}
