// A WebGL context that the game loses and restores, or that a fault does. Its events come in their turn.
import { after } from "../../kernel/clock.js";
import { reportOnce } from "../../kernel/link.js";
import { whenDone } from "../../kernel/loads.js";
import { afterCall, fire, wrap } from "../../kernel/patch.js";
import { real } from "../../kernel/real.js";

/** @typedef {{lose: () => void, restore: () => void}} Control */

/** @type {WeakMap<object, Control>} */
const controls = new WeakMap();
const extensions = new WeakSet();
/** Listed only in a run that has such a fault. @type {{all: Set<Control> | null}} */
export const contexts = { all: null };

/** @param {WebGLRenderingContext} gl @param {string} type @param {(isPrevented: boolean) => void} told */
function tellInTurn({ canvas }, type, told) {
  const heard = new real.Promise((resolve) => {
    /** @param {Event} event */
    const hear = (event) => {
      event.stopImmediatePropagation();
      // The game has its say later.
      event.preventDefault();
      resolve(undefined);
    };
    real.listen.call(canvas, type, hear, { capture: true, once: true });
  });
  whenDone(type, heard, () => told(!fire(canvas, type, { cancelable: true }, WebGLContextEvent)));
}

/** @param {WebGLRenderingContext} gl @param {Function} getExtension  The browser's own. @returns {Control} */
function controlOf(gl, getExtension) {
  const known = controls.get(gl);
  if (known) return known;
  const extension = getExtension.call(gl, "WEBGL_lose_context");
  const { loseContext, restoreContext } = Object.getPrototypeOf(extension);
  let mayRestore = false;
  const control = {
    lose() {
      if (gl.isContextLost()) return;
      reportOnce("traits", "newly-tamed");
      tellInTurn(gl, "webglcontextlost", (isPrevented) => {
        mayRestore = isPrevented;
      });
      loseContext.call(extension);
    },
    restore() {
      if (!mayRestore) return;
      mayRestore = false;
      tellInTurn(gl, "webglcontextrestored", () => {});
      // Browsers refuse this until their own event is over.
      real.setTimeout(() => restoreContext.call(extension));
    },
  };
  controls.set(gl, control);
  return control;
}

/** As when the graphics card is reset. @param {number} ms */
export function loseContexts(ms) {
  for (const { lose, restore } of contexts.all ?? []) {
    lose();
    after(ms, restore);
  }
}

/** @param {import("../../kernel/boot.js").Realm} realm */
export function installContextLoss(realm) {
  for (const Context of [realm.WebGLRenderingContext, realm.WebGL2RenderingContext].filter(Boolean)) {
    const { getExtension } = Context.prototype;
    afterCall(
      Context.prototype,
      "getExtension",
      (/** @type {WebGLRenderingContext} */ gl, _, /** @type {WEBGL_lose_context | null} */ extension) => {
        if (!extension?.loseContext || extensions.has(extension)) return;
        extensions.add(extension);
        const { lose, restore } = controlOf(gl, getExtension);
        wrap(extension, "loseContext", () => () => lose());
        wrap(extension, "restoreContext", () => () => restore());
      },
    );
    for (const Canvas of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) {
      afterCall(Canvas?.prototype, "getContext", (_canvas, _args, gl) => {
        if (contexts.all && gl instanceof Context && !gl.isContextLost()) contexts.all.add(controlOf(gl, getExtension));
      });
    }
  }
}
