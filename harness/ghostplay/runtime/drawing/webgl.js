// The drawing oracle for WebGL.

import { clock } from "../kernel/clock.js";
import { hashText } from "../kernel/hash.js";
import { reportOnce } from "../kernel/link.js";
import { wrap } from "../kernel/patch.js";
import { page } from "../sources/threads/workers.js";
import { noteBinding, rebind, rebindForQueries, targets } from "./bindings.js";
import { noteCall } from "./calls.js";
import { cleared, clearOncePerFrame, coverWithMarker, natives } from "./clearing.js";
import { makeStale, markIfStale } from "./markers.js";
import { rangeOf } from "./ranges.js";
import { noteReads, skips, surfaceOf } from "./surfaces.js";

const PAINTS = /^(clear$|clearBuffer|drawArrays|drawElements|drawRange|multiDraw|blitFramebuffer)/;
// These pass on what a framebuffer holds, or change where it holds it.
const REARRANGES = /^(framebuffer|renderbufferStorage|drawBuffers|generateMipmap|delete(Frame|Render)buffer)/;
const QUERIES = /^(constructor|get|is|check|clientWait|finish|flush|readPixels)/;
// Its answers come in real time.
const HIDDEN_EXTENSIONS = /parallel_shader_compile|disjoint_timer_query/;

const extensions = new WeakSet();
/** Contexts whose drawing also writes to buffers, where no marker can stand in for it. */
const feedingBack = new WeakSet();

/** Any texture may be a framebuffer's. @param {WebGL2RenderingContext} gl */
function markContext(gl) {
  markIfStale(gl);
  markIfStale(gl.canvas);
}

/** Make ready for a call that paints, or say that it is left out. @param {WebGL2RenderingContext} gl */
function leavesOut(gl) {
  const target = targets.get(gl) ?? null;
  const surface = surfaceOf(target ?? gl);
  if (skips(surface) && !feedingBack.has(gl)) {
    if (!surface.stale) leavePaintOut(surface, gl, target);
    return true;
  }
  markContext(gl);
  if (!target) clearOncePerFrame(gl, clock.frame);
  return false;
}

/** @param {import("./surfaces.js").Surface} surface @param {WebGL2RenderingContext} gl @param {object | null} target */
function leavePaintOut(surface, gl, target) {
  makeStale(surface, target ? gl : gl.canvas, () => coverWithMarker(gl, target));
}

/** What must happen before a call that does not paint. @param {string} name @returns {((gl: any, args: any[]) => unknown) | undefined} */
function preludeOf(name) {
  if (name === "bindFramebuffer") return noteBinding;
  if (name === "beginTransformFeedback") return (gl) => feedingBack.add(gl);
  if (name === "endTransformFeedback") return (gl) => feedingBack.delete(gl);
  if (/^copyTex/.test(name)) return markContext;
  if (/^tex(Sub)?Image/.test(name)) return (_, args) => args.forEach(markIfStale);
  if (!REARRANGES.test(name)) return undefined;
  return (gl, [first]) => {
    markIfStale(gl);
    // Deleting the bound framebuffer binds the canvas.
    if (first === targets.get(gl)) targets.delete(gl);
  };
}

/** @param {any} owner  A context's prototype, or an extension. @param {object} [context]  The extension's context. */
function hashMethods(owner, context) {
  const members = Object.getOwnPropertyDescriptors(context ? Object.getPrototypeOf(owner) : owner);
  natives.set(owner, members);
  for (const name of Object.keys(members)) {
    if (typeof members[name].value !== "function" || QUERIES.test(name)) continue;
    const code = hashText(name);
    const paints = PAINTS.test(name);
    const prelude = preludeOf(name);
    const ranged = rangeOf(name);
    wrap(
      owner,
      name,
      (native) =>
        function (...args) {
          rebind(context ?? this);
          noteCall(context ?? this, name, code, ranged ? ranged(args, context ?? this) : args);
          if (prelude) prelude(context ?? this, args);
          if (paints && leavesOut(context ?? this)) return;
          return native.apply(this, args);
        },
    );
  }
}

/** A worker's calls are hashed elsewhere, and none is left out. @param {any} owner @param {object} [context] */
function clearBeforePainting(owner, context) {
  const members = Object.getOwnPropertyDescriptors(context ? Object.getPrototypeOf(owner) : owner);
  natives.set(owner, members);
  for (const name of Object.keys(members)) {
    const prelude = PAINTS.test(name)
      ? (/** @type {WebGLRenderingContext} */ gl) => targets.get(gl) || clearOncePerFrame(gl, page.frame)
      : /^(bind|delete)Framebuffer/.test(name) && preludeOf(name);
    if (!prelude) continue;
    wrap(
      owner,
      name,
      (native) =>
        function (...args) {
          prelude(context ?? this, args);
          return native.apply(this, args);
        },
    );
  }
}

/** @param {any} prototype @param {typeof hashMethods} follow */
function tameExtensions(prototype, follow) {
  wrap(
    prototype,
    "getExtension",
    (native) =>
      function (name) {
        const extension = HIDDEN_EXTENSIONS.test(name) ? null : native.call(this, name);
        if (extension && !extensions.has(extension)) follow(extension, this);
        if (extension) extensions.add(extension);
        return extension;
      },
  );
  wrap(
    prototype,
    "getSupportedExtensions",
    (native) =>
      function () {
        return native.call(this)?.filter((/** @type {string} */ name) => !HIDDEN_EXTENSIONS.test(name));
      },
  );
}

/** @param {import("../kernel/boot.js").Realm} realm */
export function installWebgl(realm) {
  const follow = realm.document ? hashMethods : clearBeforePainting;
  let isFollowed = false;
  for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
    wrap(
      Canvas?.prototype,
      "getContext",
      (native) =>
        function (kind, attributes) {
          if (!/webgl/.test(kind)) return native.call(this, kind, attributes);
          // Wrapping several hundred methods is left until a page wants them.
          for (const Context of isFollowed ? [] : [realm.WebGLRenderingContext, realm.WebGL2RenderingContext]) {
            if (!Context) continue;
            follow(Context.prototype);
            rebindForQueries(Context.prototype);
            noteReads(Context.prototype, ["readPixels", "getBufferSubData", "getQueryParameter"]);
            tameExtensions(Context.prototype, follow);
          }
          isFollowed = true;
          // Without its buffer a screenshot may be blank. CI machines draw in software, which counts as a caveat.
          const context = native.call(this, kind, {
            ...attributes,
            preserveDrawingBuffer: true,
            failIfMajorPerformanceCaveat: false,
          });
          if (context) reportOnce("traits", "engine-bound");
          reportOnce("traits", context ? "webgl" : "webgl-refused");
          if (context && !attributes?.preserveDrawingBuffer && !cleared.has(context)) cleared.set(context, -1);
          return context;
        },
    );
  }
}
