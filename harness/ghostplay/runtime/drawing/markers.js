// A surface whose painting was left out is stale. Before anything can see it, it is covered with a marker, which lasts
// wherever that painting would have lasted. A screenshot without the marker therefore owes nothing to what was left out.
import { options } from "../kernel/boot.js";
import { wrap, wrapConstructor } from "../kernel/patch.js";
import { addStep } from "../kernel/phases.js";

/** @import { Surface } from "./surfaces.js" */

/** Each channel is near both of its ends somewhere, and so shows through any blending that old paint would. */
export const MARKER_COLOURS = [
  [251, 3, 199, 255],
  [5, 249, 61, 255],
  [247, 181, 7, 150],
  [9, 97, 253, 90],
];
// No screenshot is judged in a hunt, nor in the frame in which the viewer and devices show the game to a person.
const isJudged = !options.hunting && self === self.top;

/** How to cover each stale surface, by the canvas or context through which it can be seen. @type {Map<unknown, Map<Surface, () => void>>} */
const covers = new Map();

/** @param {Surface} surface @param {object} holder  Its canvas, or a framebuffer's context. @param {() => void} cover */
export function makeStale(surface, holder, cover) {
  surface.stale = true;
  if (isJudged) covers.set(holder, (covers.get(holder) ?? new Map()).set(surface, cover));
}

/** The holder has been wiped, and with it all that was left out. @param {unknown} holder */
export function makeFresh(holder) {
  for (const surface of covers.get(holder)?.keys() ?? []) surface.stale = false;
  covers.delete(holder);
}

/** Call before anything paints on the holder or takes its pixels. @param {unknown} holder */
export function markIfStale(holder) {
  const pending = covers.get(holder);
  if (!pending) return;
  makeFresh(holder);
  for (const cover of pending.values()) cover();
}

addStep("screenshot", "markers", async () => {
  for (const holder of covers.keys()) markIfStale(holder);
});

/** Watch what takes a canvas's pixels, beside `drawImage` and WebGL. @param {any} realm */
export function installMarkers(realm) {
  for (const [owner, name] of [
    [realm, "createImageBitmap"],
    [realm.OffscreenCanvas?.prototype, "transferToImageBitmap"],
    [realm.CanvasRenderingContext2D?.prototype, "createPattern"],
    [realm.OffscreenCanvasRenderingContext2D?.prototype, "createPattern"],
  ]) {
    wrap(
      owner,
      name,
      (native) =>
        function (...args) {
          markIfStale(args[0] ?? this);
          return native.apply(this, args);
        },
    );
  }
  wrapConstructor(realm, "VideoFrame", (build, args) => {
    markIfStale(args[0]);
    return build(args);
  });
}
