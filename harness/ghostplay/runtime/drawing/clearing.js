// The runtime's own clearing of WebGL buffers, which the game's settings neither affect nor show.

import { reportOnce } from "../kernel/link.js";
import { MARKER_COLOURS } from "./markers.js";

/** @typedef {(name: string, ...args: unknown[]) => any} Call */

const ALL_BUFFERS = 0x4500;
const STRIPES = 8;
/** The browser's own methods, by context prototype. @type {WeakMap<object, Record<string, any>>} */
export const natives = new WeakMap();
/** For contexts that the browser would clear after showing them, the frame of the last clearing. */
export const cleared = new WeakMap();

/** Calls made through this are neither hashed nor left out. @param {WebGLRenderingContext} gl @returns {Call} */
export function nativeCalls(gl) {
  const members = /** @type {Record<string, any>} */ (natives.get(Object.getPrototypeOf(gl)));
  return (name, ...args) => members[name].value.apply(gl, args);
}

/** Run `clear` with colour and depth writable, and put back what clearing needs. @param {WebGLRenderingContext} gl @param {(call: Call) => void} clear */
function unhindered(gl, clear) {
  if (gl.isContextLost()) return;
  const call = nativeCalls(gl);
  const scissored = gl.isEnabled(gl.SCISSOR_TEST);
  const color = gl.getParameter(gl.COLOR_CLEAR_VALUE);
  const colorMask = gl.getParameter(gl.COLOR_WRITEMASK);
  const depth = gl.getParameter(gl.DEPTH_CLEAR_VALUE);
  const depthMask = gl.getParameter(gl.DEPTH_WRITEMASK);
  call("colorMask", true, true, true, true);
  call("depthMask", true);
  clear(call);
  call("clearColor", ...color);
  call("colorMask", ...colorMask);
  call("clearDepth", depth);
  call("depthMask", depthMask);
  call(scissored ? "enable" : "disable", gl.SCISSOR_TEST);
}

/**
 * The browser clears at real frames, which do not line up with virtual ones. So it is told to keep the buffer, and
 * that clearing is done here.
 * @param {WebGLRenderingContext} gl @param {number} frame
 */
export function clearOncePerFrame(gl, frame) {
  const last = cleared.get(gl);
  if (last === undefined || last === frame) return;
  cleared.set(gl, frame);
  unhindered(gl, (call) => {
    call("disable", gl.SCISSOR_TEST);
    call("clearColor", 0, 0, 0, 0);
    call("clearDepth", 1);
    call("clear", ALL_BUFFERS);
  });
}

/** `clear` refuses a framebuffer that holds integers. @param {WebGL2RenderingContext} gl */
function holdsIntegers(gl) {
  const count = gl.DRAW_FRAMEBUFFER ? gl.getParameter(gl.MAX_COLOR_ATTACHMENTS) : 0;
  return Array.from({ length: count }, (_, at) => gl.COLOR_ATTACHMENT0 + at).some((place) => {
    const ask = (/** @type {number} */ name) => gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, place, name);
    if (!ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) return false;
    return [gl.INT, gl.UNSIGNED_INT].includes(ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE));
  });
}

/** A framebuffer does not tell its size, so the first stripe is all of it. @param {WebGL2RenderingContext} gl @param {Call} call */
function clearInStripes(gl, call) {
  const box = gl.getParameter(gl.SCISSOR_BOX);
  const stencil = gl.getParameter(gl.STENCIL_CLEAR_VALUE);
  const stencilMask = gl.getParameter(gl.STENCIL_WRITEMASK);
  const discards = gl.RASTERIZER_DISCARD && gl.isEnabled(gl.RASTERIZER_DISCARD);
  const [, , width, height] = gl.getParameter(gl.VIEWPORT);
  const step = Math.ceil(height / STRIPES);
  if (discards) call("disable", gl.RASTERIZER_DISCARD);
  call("stencilMaskSeparate", gl.FRONT, 0xff);
  // This depth hides whatever is drawn next.
  call("clearDepth", [gl.GREATER, gl.GEQUAL].includes(gl.getParameter(gl.DEPTH_FUNC)) ? 1 : 0);
  for (let at = 0; at < STRIPES; at++) {
    call(at ? "enable" : "disable", gl.SCISSOR_TEST);
    call("scissor", 0, at * step, width, step);
    const [red, green, blue, alpha] = MARKER_COLOURS[at % MARKER_COLOURS.length].map((channel) => channel / 255);
    call("clearColor", red * alpha, green * alpha, blue * alpha, alpha);
    call("clearStencil", at % 2 ? 1 : 0xaa);
    call("clear", ALL_BUFFERS);
  }
  call("scissor", ...box);
  call("clearStencil", stencil);
  call("stencilMaskSeparate", gl.FRONT, stencilMask);
  if (discards) call("enable", gl.RASTERIZER_DISCARD);
}

/** Cover colour, depth and stencil with the marker. @param {WebGL2RenderingContext} gl @param {object | null} framebuffer */
export function coverWithMarker(gl, framebuffer) {
  const [slot, bound] = [gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER, gl.getParameter(gl.FRAMEBUFFER_BINDING)];
  unhindered(gl, (call) => {
    call("bindFramebuffer", slot, framebuffer);
    // With no marker to vouch for the screenshots, the replay has to be repeated in full.
    if (framebuffer && holdsIntegers(gl)) reportOnce("traits", "read-skipped-paint");
    else if (gl.checkFramebufferStatus(slot) === gl.FRAMEBUFFER_COMPLETE) clearInStripes(gl, call);
    call("bindFramebuffer", slot, bound);
  });
}
