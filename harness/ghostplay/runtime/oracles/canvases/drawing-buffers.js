// Reads a WebGL canvas from its own context, which spares the copies that a way through a 2D canvas takes.
import { nativeCalls } from "../../drawing/clearing.js";
import { digestOf, hashStrip, TILE } from "./tiles.js";

const [RGB8, RGBA8] = [0x8051, 0x8058];

/** By canvas. @type {WeakMap<object, WebGL2RenderingContext>} */
const contexts = new WeakMap();
let whole = new Int32Array(0);
let strip = new Int32Array(0);

/** Without premultiplied alpha, a transparent pixel has a colour that nobody sees. @param {WebGL2RenderingContext} gl */
export function noteContext(gl) {
  if (gl.getContextAttributes()?.premultipliedAlpha) contexts.set(gl.canvas, gl);
}

/** The game's settings are put back afterwards. @param {WebGL2RenderingContext} gl @param {number} width @param {number} height */
function readWhole(gl, width, height) {
  const call = nativeCalls(gl);
  const isSecond = "READ_FRAMEBUFFER" in gl;
  const slot = gl.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING);
  const buffer = isSecond && gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING);
  const names = [gl.PACK_ALIGNMENT, ...(isSecond ? [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS] : [])];
  const packing = names.map((name) => gl.getParameter(name));
  if (framebuffer) call("bindFramebuffer", slot, null);
  const isShut = isSecond && gl.getParameter(gl.READ_BUFFER) === gl.NONE;
  if (isShut) call("readBuffer", gl.BACK);
  if (buffer) call("bindBuffer", gl.PIXEL_PACK_BUFFER, null);
  for (const [at, name] of names.entries()) call("pixelStorei", name, at ? 0 : 4);
  if (whole.length < width * height) whole = new Int32Array(width * height);
  call(
    "readPixels",
    0,
    0,
    width,
    height,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    new Uint8Array(whole.buffer, 0, width * height * 4),
  );
  for (const [at, name] of names.entries()) call("pixelStorei", name, packing[at]);
  if (buffer) call("bindBuffer", gl.PIXEL_PACK_BUFFER, buffer);
  if (isShut) call("readBuffer", gl.NONE);
  if (framebuffer) call("bindFramebuffer", slot, framebuffer);
}

/** @param {object} canvas @param {import("./tiles.js").Tiles} tiles @returns {number | undefined} Nothing if it cannot be read so. */
export function hashDrawingBuffer(canvas, tiles) {
  const gl = contexts.get(canvas);
  const { width, height, columns, rows } = tiles;
  if (!gl || gl.isContextLost() || gl.drawingBufferWidth !== width || gl.drawingBufferHeight !== height)
    return undefined;
  const { drawingBufferColorSpace = "srgb", drawingBufferFormat = RGBA8 } = /** @type {any} */ (gl);
  if (drawingBufferColorSpace !== "srgb" || ![RGB8, RGBA8].includes(drawingBufferFormat)) return undefined;
  readWhole(gl, width, height);
  if (strip.length < width * TILE) strip = new Int32Array(width * TILE);
  for (let row = 0; row < rows; row++) {
    const lines = Math.min(TILE, height - row * TILE);
    // WebGL counts lines from the bottom.
    for (let line = 0, end = (height - row * TILE) * width; line < lines; line++, end -= width)
      strip.set(whole.subarray(end - width, end), line * width);
    hashStrip(tiles, { row, first: 0, end: columns }, strip.subarray(0, lines * width));
  }
  return digestOf(tiles);
}
