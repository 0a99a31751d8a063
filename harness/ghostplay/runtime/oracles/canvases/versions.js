// Tells whether an image or a canvas still has the pixels with which it was last drawn.
import { unique } from "./damage.js";
import { isOpaque, sizeOf } from "./pixels.js";
import { known } from "./sources.js";

/**
 * @typedef {object} Version  The pixels that it has for a time.
 * @property {number} id
 * @property {string | undefined} url
 * @property {boolean} wasAsked  Whether it is opaque.
 * @property {boolean} [isOpaque]
 */

// A vector image may have another size on a canvas than its own, and other edges at each size.
const RASTER = /^data:image\/(png|jpeg|webp)|^http[^?#]*\.(png|jpe?g|webp|avif|bmp)($|[?#])/i;

/** The canvases that have a 2D context, and of whose every change `stamps.js` hears. */
export const flat = new WeakSet();
/** By canvas, or by an image's source. @type {WeakMap<object, Version>} */
const versions = new WeakMap();

/** @param {object} canvas */
export const outdate = (canvas) => versions.delete(canvas);

/** @param {HTMLImageElement} image  Or anything else that can be drawn. @returns {Version | undefined} Nothing if it may change unheard. */
export function versionOf(image) {
  const isFlat = flat.has(image);
  // A bitmap and a video's frame can be closed, but not changed.
  const key = isFlat ? image : (image.complete || "close" in image) && known.get(image);
  if (!key) return undefined;
  const url = isFlat ? undefined : image.currentSrc;
  let version = versions.get(key);
  if (!version || version.url !== url) {
    if (url !== undefined && !RASTER.test(url)) return undefined;
    version = { id: unique(), url, wasAsked: false };
    versions.set(key, version);
  }
  return version;
}

/** False where that is not known. @param {object} image @param {Version | undefined} version @param {number[]} part  Empty for all of it. */
export function isOpaqueIn(image, version, part) {
  // A version that is drawn only once is not worth reading.
  if (!version?.wasAsked) {
    if (version) version.wasAsked = true;
    return false;
  }
  if (version.isOpaque === false) return false;
  const [width, height] = sizeOf(image);
  const [x = 0, y = 0, across = width, down = height] = part;
  if (!(x >= 0 && y >= 0 && across > 0 && down > 0 && x + across <= width && y + down <= height)) return false;
  version.isOpaque ??= isOpaque(image);
  return version.isOpaque;
}
