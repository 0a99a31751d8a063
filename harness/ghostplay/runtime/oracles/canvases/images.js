// Reports when each image begins and ceases to be drawn. `compare/canvas_changes.py` makes words of that.
import { clock } from "../../kernel/clock.js";
import { afterCall } from "../../kernel/patch.js";
import { persistent } from "../../kernel/persistence.js";
import { known, sourceOf } from "./sources.js";

/** @import { Source } from "./sources.js" */

// A game may change images faster than is worth storing. It gets this many facts, and one more for each frame.
const SPARE_FACTS = 1000;
const FACTS_TO_RESUME = 120;

const told = persistent("canvas images", { images: /** @type {string[]} */ ([]), count: 0, isPaused: false });
/** A context's active texture unit, and what is bound to each. @type {WeakMap<Source, {active: unknown, bound: Map<unknown, Source>}>} */
const units = new WeakMap();

/** @param {object} context */
function unitsOf(context) {
  const source = sourceOf(context);
  const found = units.get(source) ?? { active: WebGLRenderingContext.TEXTURE0, bound: new Map() };
  units.set(source, found);
  return found;
}

/** A texture stands for the images that were uploaded to it. @param {import("../../kernel/boot.js").Realm} realm */
export function traceTextures(realm) {
  /** @typedef {(gl: object, args: object[]) => void} Heard */
  /** @type {Heard} */
  const activate = (gl, [unit]) => Object.assign(unitsOf(gl), { active: unit });
  /** @type {Heard} */
  const bind = (gl, [, texture]) => {
    const { active, bound } = unitsOf(gl);
    if (texture) bound.set(active, sourceOf(texture));
    else bound.delete(active);
  };
  /** @type {Heard} */
  const upload = (gl, args) => {
    const { active, bound } = unitsOf(gl);
    const texture = bound.get(active);
    if (texture) texture.images = new Set(known.get(args[args.length - 1])?.images);
  };
  for (const Context of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
    afterCall(Context?.prototype, "activeTexture", activate);
    afterCall(Context?.prototype, "bindTexture", bind);
    afterCall(Context?.prototype, "texImage2D texSubImage2D", upload);
  }
}

/** Engines leave a texture bound from frame to frame. @param {Source} canvas */
export function imagesOn(canvas) {
  return [canvas, ...(units.get(canvas)?.bound.values() ?? [])].flatMap(({ images }) => [...(images ?? [])]);
}

/** @param {Set<string>} images  Those that are drawn now. @param {import("../../kernel/oracles.js").ReportFact} reportFact */
export function reportImages(images, reportFact) {
  const before = new Set(told.images);
  const changes = [
    ...told.images.filter((image) => !images.has(image)).map((image) => `-${image}`),
    ...[...images].filter((image) => !before.has(image)).map((image) => `+${image}`),
  ];
  const isPaused = told.count + changes.length + (told.isPaused ? FACTS_TO_RESUME : 0) > SPARE_FACTS + clock.frame;
  if (isPaused !== told.isPaused) reportFact("", isPaused ? "paused" : "resumed");
  told.isPaused = isPaused;
  if (isPaused) return;
  for (const change of changes.sort()) {
    const gap = change.indexOf(" ");
    reportFact(change.slice(gap + 1), change.slice(0, gap));
  }
  told.images = [...images];
  told.count += changes.length;
}
