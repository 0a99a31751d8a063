// Follows what makes or changes a source without being a drawing call: contexts, bitmaps, gradients and the like.
import { hashValue, noteTarget, watcher } from "../../drawing/calls.js";
import { hashText, mix } from "../../kernel/hash.js";
import { afterCall, wrap, wrapConstructor } from "../../kernel/patch.js";
import { noteContext } from "./drawing-buffers.js";
import { kindOf, originOfBlob } from "./files.js";
import { noteCanvas } from "./page.js";
import { sizeOf } from "./pixels.js";
import { hashFields, known, newSource, nextId, note, sourceOf } from "./sources.js";

/** @import { Source } from "./sources.js" */

/**
 * Hear of each thing that some methods make. They give null where they cannot.
 * @param {object | undefined} owner @param {string} names
 * @param {(self: object, made: object, args: object[]) => void} heard
 */
function afterMaking(owner, names, heard) {
  afterCall(
    owner,
    names,
    (/** @type {object} */ self, /** @type {object[]} */ args, made) => made && heard(self, made, args),
  );
}

/** @param {object} object */
function number(object) {
  known.set(object, newSource(nextId()));
  return object;
}

/** What holds the pixels that `from` has now. @param {object} from @param {unknown[]} settings @returns {Source | undefined} */
function snapshotOf(from, settings) {
  const kind = kindOf(from);
  /** @type {Source | undefined} */
  let source;
  if (kind === "Blob" || kind === "File") {
    const origin = originOfBlob(from);
    source = origin && newSource(origin.id, origin);
  } else if (kind === "ImageData") source = newSource(mix(hashValue(from), sourceOf(from).id), { name: "" });
  else if (/Element$|Canvas$|^ImageBitmap|^VideoFrame/.test(kind)) {
    const { id, isUnsteady, images } = sourceOf(from);
    source = newSource(kind.includes("Canvas") ? mix(id, nextId()) : id, { isUnsteady, images: new Set(images) });
  }
  if (!source) return undefined;
  source.id = settings.map(hashFields).reduce(mix, source.id);
  note(source.id);
  return source;
}

/** @param {object} copy @param {Source | undefined} source */
function remember(copy, source) {
  if (source) known.set(copy, source);
  return copy;
}

/** @param {import("../../kernel/boot.js").Realm} realm */
function traceContexts(realm) {
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
    afterMaking(Canvas?.prototype, "getContext", (canvas, context, [kind, attributes]) => {
      if (known.has(context)) return;
      const source = known.get(canvas) ?? newSource(nextId());
      known.set(canvas, source).set(context, source);
      note([hashText(String(kind)), hashFields(attributes), ...sizeOf(canvas)].reduce(mix, source.id));
      noteCanvas(canvas, canvas);
      if (kindOf(context).startsWith("WebGL")) noteContext(/** @type {WebGL2RenderingContext} */ (context));
    });
  }
  afterMaking(realm.HTMLCanvasElement.prototype, "transferControlToOffscreen", (canvas, offscreen) => {
    remember(offscreen, known.get(number(canvas)));
    noteCanvas(canvas, offscreen);
  });
  wrap(
    realm.ImageBitmapRenderingContext?.prototype,
    "transferFromImageBitmap",
    (native) =>
      function (...args) {
        noteTarget(this);
        if (args[0]) watcher.used(args[0]);
        native.apply(this, args);
      },
  );
}

/** @param {import("../../kernel/boot.js").Realm} realm */
function traceCopies(realm) {
  wrap(realm, "createImageBitmap", (native) => (...args) => {
    const source = snapshotOf(args[0], args.slice(1));
    return native.apply(realm, args).then((/** @type {object} */ bitmap) => remember(bitmap, source));
  });
  wrapConstructor(realm, "VideoFrame", (build, args) => remember(build(args), snapshotOf(args[0], args.slice(1))));
  afterMaking(realm.OffscreenCanvas?.prototype, "transferToImageBitmap", (canvas, bitmap) => {
    // The runtime's own canvases are not known, and it uses them only in frames that are painted.
    if (!known.has(canvas)) return;
    remember(bitmap, snapshotOf(canvas, []));
    watcher.resized(canvas);
  });
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    afterMaking(Context?.prototype, "createPattern", (_, pattern, [from, repetition]) => {
      const source = snapshotOf(from, [repetition]);
      // Two patterns of one image may be given different matrices.
      remember(pattern, source && { ...source, id: mix(source.id, nextId()) });
    });
    for (const shape of ["Linear", "Radial", "Conic"])
      afterMaking(Context?.prototype, `create${shape}Gradient`, (_, gradient) => number(gradient));
  }
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function traceMakers(realm) {
  traceContexts(realm);
  traceCopies(realm);
  wrapConstructor(realm, "Path2D", (build, args) => number(build(args)));
  for (const Context of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
    afterMaking(Context?.prototype, "createShader createProgram", (_, made) => number(made));
    afterMaking(Context?.prototype, "getUniformLocation", (_, place, [program, name]) =>
      remember(place, newSource(mix(sourceOf(program).id, hashText(String(name))))),
    );
  }
  afterCall(
    realm.HTMLImageElement.prototype,
    "setAttribute removeAttribute src srcset",
    (/** @type {object} */ image) => known.delete(image),
  );
}
