// Which framebuffer each WebGL context draws into.
// As it shows a canvas whose buffer is preserved, WebKitGTK attaches that buffer to whichever framebuffer is bound. So
// the game's own is unbound just before each real frame, and bound again before the game's next call.
import { isWebKit } from "../kernel/engine.js";
import { reportOnce } from "../kernel/link.js";
import { wrap } from "../kernel/patch.js";
import { real } from "../kernel/real.js";
import { nativeCalls } from "./clearing.js";

/** @typedef {WebGL2RenderingContext} Context */

const READ_FRAMEBUFFER = 0x8ca8;
const QUERIES = ["getParameter", "checkFramebufferStatus", "getFramebufferAttachmentParameter", "readPixels"];

/** @type {WeakMap<object, object | null>} */
export const targets = new WeakMap();
/** @type {Set<Context>} */
const awaitingFrame = new Set();
/** @type {Set<Context>} */
const unbound = new Set();

/** @param {Context} gl @param {object | null | undefined} target */
const bind = (gl, target) => nativeCalls(gl)("bindFramebuffer", gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER, target);

/** @param {Context} gl */
function unbindAtNextFrame(gl) {
  if (awaitingFrame.has(gl)) return;
  awaitingFrame.add(gl);
  real.requestAnimationFrame(() => {
    awaitingFrame.delete(gl);
    if (!targets.get(gl) || gl.isContextLost()) return;
    reportOnce("traits", "newly-painted");
    bind(gl, null);
    unbound.add(gl);
  });
}

/** Call before each use of a context. @param {Context} gl */
export function rebind(gl) {
  if (!unbound.size || !unbound.delete(gl)) return;
  bind(gl, targets.get(gl));
  unbindAtNextFrame(gl);
}

/** @param {Context} gl @param {any[]} args  Those of `bindFramebuffer`. */
export function noteBinding(gl, [slot, target]) {
  if (slot === READ_FRAMEBUFFER) return;
  targets.set(gl, target);
  if (isWebKit && target) unbindAtNextFrame(gl);
}

/** @param {object} prototype */
export function rebindForQueries(prototype) {
  for (const name of isWebKit ? QUERIES : []) {
    wrap(
      prototype,
      name,
      (native) =>
        function (...args) {
          rebind(this);
          return native.apply(this, args);
        },
    );
  }
}
