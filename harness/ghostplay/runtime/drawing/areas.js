// Knows which sources of `drawImage` have an area. One that has none throws, so its call cannot be left out.
import { override, wrap } from "../kernel/patch.js";
import { watcher } from "./calls.js";
import { closeGaps } from "./gaps2d.js";

const ImageElement = self.HTMLImageElement ?? class {};
const naturalWidth = Object.getOwnPropertyDescriptor(ImageElement.prototype, "naturalWidth")?.get;
/** Sources other than images that have been seen to have an area. */
const sized = new WeakSet();
/** The last of them to be used. @type {unknown} */
let lastSized = sized;

/** @param {unknown} source */
export const isImage = (source) => source instanceof ImageElement;

/** @param {unknown} image */
export const isUnbroken = (image) => naturalWidth?.call(image) > 0;

/** @param {any} source  Any image is given as false, since it may load another file. */
export function hasArea(source) {
  if (source === lastSized) return true;
  if (!sized.has(source)) {
    if (isImage(source) || source?.localName === "img" || !(source?.width && source.height)) return false;
    sized.add(source);
  }
  lastSized = source;
  return true;
}

/** Giving a canvas a size, even the one that it has, also wipes it. @param {object} source */
function resized(source) {
  sized.delete(source);
  lastSized = sized;
  closeGaps(source);
  watcher.resized(source);
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installAreas(realm) {
  /** @param {Function} native @returns {import("../kernel/patch.js").Method} */
  const resizing = (native) =>
    function (...args) {
      native.apply(this, args);
      resized(this);
    };
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas])
    for (const side of ["width", "height"]) override(Canvas?.prototype, side, null, resizing);
  wrap(realm.ImageBitmap?.prototype, "close", resizing);
  wrap(
    realm.HTMLCanvasElement?.prototype,
    "setAttribute",
    (native) =>
      function (...args) {
        native.apply(this, args);
        if (/^(width|height)$/i.test(args[0])) resized(this);
      },
  );
}
