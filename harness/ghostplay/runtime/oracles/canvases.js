// How canvases look. The series "sources" adds to the drawing digest all else that feeds a canvas's picture.
// The series "canvases" is the pixels of those that a player can see.
import { calls } from "../drawing/calls.js";
import { boot, options, recording } from "../kernel/boot.js";
import { hashText, mix } from "../kernel/hash.js";
import { reportDigest } from "../kernel/link.js";
import { defineOracle } from "../kernel/oracles.js";
import { addStep } from "../kernel/phases.js";
import { spoil, takeDamage } from "./canvases/damage.js";
import { hashDrawingBuffer } from "./canvases/drawing-buffers.js";
import { traceFiles } from "./canvases/files.js";
import { imagesOn, reportImages, traceTextures } from "./canvases/images.js";
import { traceMakers } from "./canvases/makers.js";
import { buffers, canvasesInPage, isVisible, watchPage } from "./canvases/page.js";
import { hashTiles, sizeOf, tilesFor } from "./canvases/pixels.js";
import { sourceOf, sources, watchCalls } from "./canvases/sources.js";
import { noteResizes, traceStamps } from "./canvases/stamps.js";
import { flat } from "./canvases/versions.js";
import { hearWorkers, tellOfDrawing, workers } from "./canvases/workers.js";

/** Each canvas's last reading. @type {WeakMap<object, {size: string, tiles: import("./canvases/tiles.js").Tiles, digest: number}>} */
const readings = new WeakMap();
/** All drawing so far. It stands in for pixels that cannot be read, which any earlier call may have a part in. */
let history = 0;

/** @param {object} buffer @param {import("./canvases/tiles.js").Tiles} tiles */
function readAgain(buffer, tiles) {
  noteResizes();
  const digest =
    hashDrawingBuffer(buffer, tiles) ??
    hashTiles(buffer, tiles, flat.has(buffer) ? takeDamage(buffer, tiles) : undefined);
  if (digest === null) spoil(buffer);
  return digest;
}

/** @param {Element} canvas */
function pictureOf(canvas) {
  const [source, buffer] = [sourceOf(canvas), buffers.get(canvas) ?? canvas];
  // An offscreen canvas that has been sent to a worker has no size here.
  if (buffer !== canvas && !sizeOf(buffer)[0]) return workers.hash;
  const size = sizeOf(buffer).join();
  let reading = readings.get(canvas);
  if (source.isChanged || reading?.size !== size) {
    const tiles = reading?.size === size ? reading.tiles : tilesFor(buffer);
    const pixels = source.isUnsteady ? null : readAgain(buffer, tiles);
    // An image is in the history by its address, which says nothing of its content.
    const digest = pixels ?? imagesOn(source).map(hashText).reduce(mix, history);
    reading = { size, tiles, digest };
    readings.set(canvas, reading);
    source.isChanged = false;
  }
  return reading.digest;
}

/** @param {import("../kernel/oracles.js").ReportFact} reportFact */
function takePicture(reportFact) {
  const visible = canvasesInPage().filter(isVisible);
  reportDigest("canvases", visible.map(pictureOf).filter(Boolean).reduce(mix, 0));
  reportImages(new Set(visible.map(sourceOf).flatMap(imagesOn)), reportFact);
}

/** Markup does not tell two canvases apart, so their order is among the sources. */
function takeSources() {
  let { hash } = sources;
  for (const canvas of canvasesInPage()) hash = mix(hash, sourceOf(canvas).id);
  reportDigest("sources", hash);
  sources.hash = 0;
  calls.target = null;
}

if (boot.worker && !recording && !options.hunting) tellOfDrawing();

defineOracle("canvases", (realm, reportFact) => {
  traceFiles(realm);
  traceMakers(realm);
  hearWorkers(realm);
  if (options.pictures) traceTextures(realm);
  // Where painting is left out, stamps would not reach the canvas.
  if (options.pictures && !Object.keys(options.skip).length) traceStamps(realm);
  if (realm !== self) return;
  watchCalls();
  watchPage();
  addStep("observe", "oracles", takeSources);
  if (!options.pictures) return;
  // Oracles are installed before the step that reports the frame's calls and forgets them.
  addStep("observe", "digests", () => {
    if (calls.hash || sources.hash) history = mix(mix(history, calls.hash), sources.hash);
  });
  addStep("observe", "oracles", () => takePicture(reportFact));
});
